from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpus", "0009_languages")]

    operations = [
        migrations.AddField(
            model_name="book",
            name="credit",
            field=models.TextField(
                blank=True, default="", help_text="The words in which its holder asks to be credited."
            ),
        ),
        migrations.AddField(
            model_name="book",
            name="rights",
            field=models.TextField(
                blank=True, default="", help_text="Its licence or rights statement, often an address."
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="printed_number",
            field=models.CharField(blank=True, default="", help_text="Such as 43 or xii.", max_length=40),
        ),
    ]
