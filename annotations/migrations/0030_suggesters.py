from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0029_authority_list"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="suggestiontally",
            name="one_tally_per_source",
        ),
        migrations.AddField(
            model_name="suggestiontally",
            name="suggester",
            field=models.PositiveBigIntegerField(default=0, help_text="Its id, or 0 for a built-in source."),
        ),
        migrations.AlterField(
            model_name="suggestiontally",
            name="source",
            field=models.CharField(
                choices=[("names", "Names"), ("model", "Model"), ("ready", "Ready"), ("suggester", "Suggester")],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="suggestions_served",
            field=models.JSONField(default=list, help_text="Each one's start, end, label, source and any suggester."),
        ),
        migrations.AddConstraint(
            model_name="suggestiontally",
            constraint=models.UniqueConstraint(fields=("task", "source", "suggester"), name="one_tally_per_suggester"),
        ),
    ]
