"""Gives a model and some fields plainer names and descriptions. No table changes."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def move_content_types(apps: Any, _: Any) -> None:
    types = apps.get_model("contenttypes", "ContentType").objects
    types.filter(app_label="active_learning", model="spandoubt").update(model="likelyspanerror")


class Migration(migrations.Migration):
    dependencies = [("active_learning", "0006_names_move_out"), ("contenttypes", "0002_remove_content_type_name")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel(
                    old_name="SpanDoubt",
                    new_name="LikelySpanError",
                ),
                migrations.AlterModelTable(
                    name="likelyspanerror",
                    table="active_learning_spandoubt",
                ),
                migrations.RenameField(
                    model_name="likelyspanerror",
                    old_name="witness",
                    new_name="evidence",
                ),
                migrations.RenameField(
                    model_name="audit",
                    old_name="looks",
                    new_name="rounds",
                ),
                migrations.RenameField(
                    model_name="audit",
                    old_name="looks_started",
                    new_name="rounds_started",
                ),
                migrations.AlterField(
                    model_name="likelyspanerror",
                    name="project",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="likely_span_errors",
                        to="annotations.project",
                    ),
                ),
                migrations.AlterField(
                    model_name="likelyspanerror",
                    name="proposed",
                    field=models.JSONField(
                        help_text="Start, end and label id; null where there should be no span.", null=True
                    ),
                ),
                migrations.AlterField(
                    model_name="likelyspanerror",
                    name="evidence",
                    field=models.CharField(db_column="witness", max_length=10),
                ),
                migrations.AlterField(
                    model_name="likelyspanerror",
                    name="dismissed",
                    field=models.BooleanField(
                        default=False, help_text="Someone found the label right, so it is not listed again."
                    ),
                ),
                migrations.AlterField(
                    model_name="audit",
                    name="question",
                    field=models.TextField(help_text="The features and positive labels when it was prepared."),
                ),
                migrations.AlterField(
                    model_name="audit",
                    name="labelled",
                    field=models.JSONField(
                        help_text="Two lists of pages labelled beforehand: unflagged, then flagged."
                    ),
                ),
                migrations.AlterField(
                    model_name="audit",
                    name="rounds",
                    field=models.JSONField(
                        db_column="looks",
                        default=list,
                        help_text="For each round, how many pages of each stratum are audited by its end.",
                    ),
                ),
                migrations.AlterField(
                    model_name="audit",
                    name="rounds_started",
                    field=models.PositiveIntegerField(db_column="looks_started", default=0),
                ),
                migrations.AlterField(
                    model_name="entityplan",
                    name="ready_labels",
                    field=models.JSONField(help_text="The ready tagger's labels, once it has been fetched.", null=True),
                ),
                migrations.AlterField(
                    model_name="entitymodel",
                    name="warm_from",
                    field=models.PositiveIntegerField(
                        help_text="The number of the model whose weights it began with.", null=True
                    ),
                ),
                migrations.AlterField(
                    model_name="entitymodel",
                    name="label_ids",
                    field=models.JSONField(help_text="The labels' ids, by their names at the time of training."),
                ),
                migrations.AlterField(
                    model_name="entitymodel",
                    name="training_digest",
                    field=models.CharField(
                        help_text="A hash of its data, to avoid training on it twice.", max_length=64
                    ),
                ),
                migrations.AlterField(
                    model_name="samplingplan",
                    name="terms",
                    field=models.CharField(
                        default="poem poetry", help_text="The words that two strategies look for.", max_length=500
                    ),
                ),
                migrations.AlterField(
                    model_name="samplingplan",
                    name="unseen_books_only",
                    field=models.BooleanField(
                        default=False, help_text="The model draws only from books not yet drawn from."
                    ),
                ),
                migrations.AlterField(
                    model_name="modelversion",
                    name="question",
                    field=models.TextField(help_text="Its features and positive labels. It is retired if they change."),
                ),
                migrations.AlterField(
                    model_name="modelversion",
                    name="training_digest",
                    field=models.CharField(
                        help_text="A hash of its data, to avoid training on it twice.", max_length=64
                    ),
                ),
            ]
        ),
        migrations.RunPython(move_content_types, migrations.RunPython.noop),
    ]
