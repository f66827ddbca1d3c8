from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("active_learning", "0004_one_table_of_splits")]

    operations = [
        migrations.RemoveField(model_name="entityplan", name="splits"),
        migrations.RemoveField(model_name="mention", name="folded"),
    ]
