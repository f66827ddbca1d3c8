import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0021_task_kinds"),
    ]

    operations = [
        migrations.RemoveConstraint(model_name="seat", name="one_seat_per_person"),
        migrations.RenameModel(old_name="Seat", new_name="Participant"),
        migrations.AlterField(
            model_name="participant",
            name="batch",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="participants",
                to="annotations.batch",
            ),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(fields=("batch", "user"), name="one_participant_per_person"),
        ),
    ]
