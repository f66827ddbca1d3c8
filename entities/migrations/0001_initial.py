"""Takes over the models of the index of names from `active_learning`. No table changes."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def move_content_types(apps: Any, _: Any) -> None:
    types = apps.get_model("contenttypes", "ContentType").objects
    types.filter(app_label="active_learning", model__in=["taggedbook", "mention"]).update(app_label="entities")


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("active_learning", "0005_drop_entity_plan_splits"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="TaggedBook",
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
                                related_name="tagged_books",
                                to="annotations.project",
                            ),
                        ),
                        (
                            "book",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.book"
                            ),
                        ),
                        (
                            "model",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="active_learning.entitymodel",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "active_learning_taggedbook",
                        "constraints": [
                            models.UniqueConstraint(fields=("project", "book"), name="one_tagging_per_book")
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Mention",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "tagged",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="mentions",
                                to="entities.taggedbook",
                            ),
                        ),
                        (
                            "page",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.page"
                            ),
                        ),
                        ("start", models.PositiveIntegerField()),
                        ("end", models.PositiveIntegerField()),
                        (
                            "label",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotations.label"
                            ),
                        ),
                        ("words", models.CharField(db_index=True, max_length=200)),
                        ("is_name", models.BooleanField()),
                        ("chance", models.FloatField()),
                    ],
                    options={
                        "db_table": "active_learning_mention",
                    },
                ),
            ]
        ),
        migrations.RunPython(move_content_types, migrations.RunPython.noop),
    ]
