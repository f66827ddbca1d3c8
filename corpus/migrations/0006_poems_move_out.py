"""The models of poems now belong to `poems`. No table changes."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("corpus", "0005_former_poems"), ("poems", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel(
                    name="FormerPoem",
                ),
                migrations.DeleteModel(
                    name="PoemPart",
                ),
                migrations.DeleteModel(
                    name="Poem",
                ),
                migrations.DeleteModel(
                    name="Finding",
                ),
            ]
        ),
    ]
