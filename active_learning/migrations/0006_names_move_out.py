"""The models of the index of names now belong to `entities`. No table changes."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("active_learning", "0005_drop_entity_plan_splits"), ("entities", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel(
                    name="Mention",
                ),
                migrations.DeleteModel(
                    name="TaggedBook",
                ),
            ]
        ),
    ]
