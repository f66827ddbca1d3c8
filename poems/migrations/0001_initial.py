"""Takes over the models of poems from `corpus`. No table changes."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def move_content_types(apps: Any, _: Any) -> None:
    types = apps.get_model("contenttypes", "ContentType").objects
    types.filter(app_label="corpus", model__in=["finding", "poem", "poempart", "formerpoem"]).update(app_label="poems")


class Migration(migrations.Migration):
    initial = True

    dependencies = [("corpus", "0005_former_poems"), ("contenttypes", "0002_remove_content_type_name")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Finding",
                    fields=[
                        (
                            "book",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                primary_key=True,
                                related_name="finding",
                                serialize=False,
                                to="corpus.book",
                            ),
                        ),
                        (
                            "model",
                            models.CharField(help_text="The finder's name, as people are shown it.", max_length=200),
                        ),
                        (
                            "clustered",
                            models.BooleanField(
                                default=False, help_text="Its poems have been compared with all the others."
                            ),
                        ),
                    ],
                    options={
                        "db_table": "corpus_finding",
                    },
                ),
                migrations.CreateModel(
                    name="Poem",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "book",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="poems",
                                to="corpus.book",
                            ),
                        ),
                        ("number", models.PositiveIntegerField(help_text="Its place among the book's poems, from 1.")),
                        ("title", models.TextField(blank=True)),
                        ("text", models.TextField()),
                        ("score", models.FloatField()),
                        (
                            "embedded",
                            models.BooleanField(help_text="Under half the lines of each of its pages are verse."),
                        ),
                        (
                            "reprint",
                            models.BigIntegerField(
                                db_index=True, help_text="Shared by the printings of one poem.", null=True
                            ),
                        ),
                    ],
                    options={
                        "db_table": "corpus_poem",
                        "constraints": [models.UniqueConstraint(fields=("book", "number"), name="one_poem_per_number")],
                    },
                ),
                migrations.CreateModel(
                    name="PoemPart",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "poem",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="poems.poem"
                            ),
                        ),
                        (
                            "page",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE, related_name="poem_parts", to="corpus.page"
                            ),
                        ),
                        ("lines", models.JSONField(help_text="Line numbers on the page, from 0.")),
                        ("title_lines", models.JSONField()),
                    ],
                    options={
                        "db_table": "corpus_poempart",
                        "ordering": ["pk"],
                    },
                ),
                migrations.CreateModel(
                    name="FormerPoem",
                    fields=[
                        (
                            "id",
                            models.BigIntegerField(
                                help_text="The id that it had as a poem.", primary_key=True, serialize=False
                            ),
                        ),
                        (
                            "page",
                            models.ForeignKey(
                                help_text="The page on which it began.",
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="corpus.page",
                            ),
                        ),
                        ("lines", models.JSONField(help_text="Line numbers on that page, from 0.")),
                        (
                            "line_count",
                            models.PositiveIntegerField(help_text="The number of its lines, on all its pages."),
                        ),
                        ("title", models.TextField(blank=True)),
                        ("text", models.TextField()),
                        (
                            "successor",
                            models.ForeignKey(
                                help_text="The poem that has most of its lines.",
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="+",
                                to="poems.poem",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "corpus_formerpoem",
                    },
                ),
            ]
        ),
        migrations.RunPython(move_content_types, migrations.RunPython.noop),
    ]
