from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0013_numbers_of_stored_pages"),
    ]

    operations = [
        migrations.AddField(
            model_name="page",
            name="canvas_label",
            field=models.CharField(blank=True, default="", help_text="Such as p. 43 or Frontispiece.", max_length=255),
        ),
    ]
