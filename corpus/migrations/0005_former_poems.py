import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0004_exact_collection_names"),
    ]

    operations = [
        migrations.CreateModel(
            name="FormerPoem",
            fields=[
                ("id", models.BigIntegerField(help_text="That it had as a poem.", primary_key=True, serialize=False)),
                ("lines", models.JSONField(help_text="On that page, counted from 0.")),
                ("line_count", models.PositiveIntegerField(help_text="On all its pages.")),
                ("title", models.TextField(blank=True)),
                ("text", models.TextField()),
                (
                    "page",
                    models.ForeignKey(
                        help_text="Where it began.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.page",
                    ),
                ),
                (
                    "successor",
                    models.ForeignKey(
                        help_text="The poem that has most of its lines.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="corpus.poem",
                    ),
                ),
            ],
        ),
    ]
