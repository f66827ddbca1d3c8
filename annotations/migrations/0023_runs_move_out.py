"""The models of rankers' runs now belong to `retrieval`. No table changes."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("annotations", "0022_participants"), ("retrieval", "0003_runs_and_resources")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel(
                    name="RunResults",
                ),
                migrations.DeleteModel(
                    name="RankerRun",
                ),
            ]
        ),
    ]
