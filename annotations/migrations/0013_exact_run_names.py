from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0012_drafts_and_undo"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="rankerrun",
            name="one_run_per_name",
        ),
        migrations.AddConstraint(
            model_name="rankerrun",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_run_per_name"),
        ),
    ]
