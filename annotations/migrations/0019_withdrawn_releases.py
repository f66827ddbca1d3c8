from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotations", "0018_held_out_books_as_splits")]

    operations = [
        migrations.RemoveField(model_name="project", name="held_out"),
        migrations.AddField(model_name="release", name="withdrawn_at", field=models.DateTimeField(null=True)),
        migrations.AlterField(
            model_name="release",
            name="moment",
            field=models.JSONField(help_text="What fixes the project as it was when this was asked for."),
        ),
        migrations.RemoveConstraint(model_name="project", name="one_project_per_name"),
        migrations.AddConstraint(
            model_name="project",
            constraint=models.UniqueConstraint(fields=("name",), name="one_project_per_name"),
        ),
        migrations.RemoveConstraint(model_name="release", name="one_release_per_name"),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_release_per_name"),
        ),
    ]
