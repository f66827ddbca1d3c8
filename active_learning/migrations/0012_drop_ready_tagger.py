from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("active_learning", "0011_ready_taggers_become_suggesters")]

    operations = [
        migrations.RemoveConstraint(
            model_name="prediction",
            name="one_prediction_per_tagger",
        ),
        migrations.RemoveField(
            model_name="entityplan",
            name="ready_labels",
        ),
        migrations.RemoveField(
            model_name="entityplan",
            name="ready_tagger",
        ),
        migrations.RemoveField(
            model_name="entityplan",
            name="suggest",
        ),
        migrations.RemoveField(
            model_name="entityplan",
            name="suggest_on_overlap",
        ),
        migrations.RemoveField(
            model_name="prediction",
            name="source",
        ),
        migrations.AlterField(
            model_name="prediction",
            name="version",
            field=models.CharField(help_text="The model's number.", max_length=255),
        ),
        migrations.AddConstraint(
            model_name="prediction",
            constraint=models.UniqueConstraint(fields=("project", "version", "page"), name="one_prediction_per_model"),
        ),
    ]
