from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0010_credit_and_printed_numbers"),
    ]

    operations = [
        migrations.AddField(
            model_name="book",
            name="manifest",
            field=models.TextField(
                blank=True, default="", help_text="The address of the IIIF manifest that it came from."
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="canvas",
            field=models.TextField(
                blank=True, default="", help_text="The id of its IIIF canvas, whose size the page has."
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="remote_image",
            field=models.JSONField(help_text="The fields of a RemoteImage, if a library has its image.", null=True),
        ),
        migrations.AlterField(
            model_name="book",
            name="scan_count",
            field=models.PositiveIntegerField(help_text="Pages whose image is in storage, or at a IIIF library."),
        ),
    ]
