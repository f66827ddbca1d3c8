from typing import Any

from django.db import migrations, models


def count_planned_answers(apps: Any, _: object) -> None:
    """A batch may have lost pages already. Each of those had one answer at least, and each overlapped page two."""
    for batch in apps.get_model("annotations", "Batch").objects.exclude(source="practice"):
        tasks = batch.tasks.filter(trial=0, surplus=False).exclude(state="released")
        places = [(draw, None) for draw in tasks.values_list("draw", flat=True)]
        places += batch.openings.filter(trial=0).values_list("draw", "slot")
        lost_pages = batch.pages - len(set(places))
        batch.answers = max(len(places) + lost_pages, batch.pages + batch.overlapped)
        batch.save(update_fields=["answers"])


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0008_invitation_makers"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="batch",
            name="one_batch_per_name",
        ),
        migrations.AddConstraint(
            model_name="batch",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_batch_per_name"),
        ),
        migrations.AddField(
            model_name="batch",
            name="answers",
            field=models.PositiveIntegerField(default=0, help_text="That its plan has, known answers aside."),
        ),
        migrations.RunPython(count_planned_answers, migrations.RunPython.noop),
    ]
