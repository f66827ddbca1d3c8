"""Takes over the models of rankers' runs from `annotations`, and renames Aid. No table changes."""

from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


def move_content_types(apps: Any, _: Any) -> None:
    types = apps.get_model("contenttypes", "ContentType").objects
    types.filter(app_label="annotations", model__in=["rankerrun", "runresults"]).update(app_label="retrieval")
    types.filter(app_label="retrieval", model="aid").update(model="searchresource")


class Migration(migrations.Migration):
    dependencies = [
        ("retrieval", "0002_undoable_imports"),
        ("annotations", "0022_participants"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="RankerRun",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "project",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="runs",
                                to="annotations.project",
                            ),
                        ),
                        ("name", models.CharField(max_length=100)),
                        ("method", models.JSONField(help_text="How it searches; null if it was uploaded.", null=True)),
                        (
                            "depth",
                            models.PositiveIntegerField(help_text="How many of each query's results are judged."),
                        ),
                        ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                    ],
                    options={
                        "db_table": "annotations_rankerrun",
                        "ordering": ["pk"],
                        "constraints": [models.UniqueConstraint(fields=("project", "name"), name="one_run_per_name")],
                    },
                ),
                migrations.CreateModel(
                    name="RunResults",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "run",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="results",
                                to="retrieval.rankerrun",
                            ),
                        ),
                        (
                            "topic",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotations.topic"
                            ),
                        ),
                        ("names", models.JSONField(help_text="The passages' names, best first.")),
                        ("count", models.PositiveIntegerField()),
                    ],
                    options={
                        "db_table": "annotations_runresults",
                        "constraints": [
                            models.UniqueConstraint(fields=("run", "topic"), name="one_result_list_per_topic")
                        ],
                    },
                ),
                migrations.RenameModel(
                    old_name="Aid",
                    new_name="SearchResource",
                ),
                migrations.AlterModelTable(
                    name="searchresource",
                    table="retrieval_aid",
                ),
                migrations.AlterField(
                    model_name="searchresource",
                    name="collection",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="search_resources",
                        to="corpus.collection",
                    ),
                ),
                migrations.AlterField(
                    model_name="searchresource",
                    name="kind",
                    field=models.CharField(help_text="lexicon or tagged-poems.", max_length=20),
                ),
                migrations.AlterField(
                    model_name="searchresource",
                    name="name",
                    field=models.CharField(help_text="The name of the uploaded file.", max_length=1000),
                ),
                migrations.AlterField(
                    model_name="searchresource",
                    name="table",
                    field=models.CharField(help_text="The term table's name in storage.", max_length=100),
                ),
                migrations.AlterField(
                    model_name="searchresource",
                    name="source",
                    field=models.ForeignKey(
                        help_text="The collection that queries are expanded from.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="corpus.collection",
                    ),
                ),
                migrations.AlterField(
                    model_name="storedindex",
                    name="format_version",
                    field=models.PositiveSmallIntegerField(default=0, help_text="0 until the index is first built."),
                ),
                migrations.AlterField(
                    model_name="storedindex",
                    name="segments",
                    field=models.JSONField(default=list, help_text="The segments' folders, oldest first."),
                ),
                migrations.AlterField(
                    model_name="storedindex",
                    name="encoder",
                    field=models.CharField(
                        blank=True, help_text="The sentence model that made its vectors.", max_length=500
                    ),
                ),
            ]
        ),
        migrations.RunPython(move_content_types, migrations.RunPython.noop),
    ]
