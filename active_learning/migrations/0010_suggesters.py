import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("active_learning", "0009_text_versions"),
        ("annotations", "0030_suggesters"),
        ("corpus", "0008_plain_text_versions"),
    ]

    operations = [
        migrations.CreateModel(
            name="Suggester",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.CharField(help_text="Its name in the table of sources.", max_length=20)),
                ("name", models.CharField(max_length=80)),
                (
                    "settings",
                    models.JSONField(default=dict, help_text="What an admin chose. A server goes by its name alone."),
                ),
                ("state", models.JSONField(default=dict, help_text="Whatever else its source keeps.")),
                (
                    "revision",
                    models.PositiveIntegerField(default=1, help_text="Grows when a change outdates its predictions."),
                ),
                (
                    "labels",
                    models.JSONField(help_text="Its own names for labels. Null until they are known.", null=True),
                ),
                (
                    "label_map",
                    models.JSONField(default=dict, help_text="By its own name: a label's id, or null to leave it out."),
                ),
                ("enabled", models.BooleanField(default=True)),
                ("position", models.PositiveIntegerField(help_text="The lowest is trusted most.")),
                ("removed", models.BooleanField(default=False, help_text="Its row stays, since tallies name it.")),
                (
                    "pages_requested",
                    models.PositiveIntegerField(default=0, help_text="Since it last had no page waiting."),
                ),
                ("last_error", models.TextField(blank=True)),
                ("failures", models.PositiveIntegerField(default=0, help_text="Since it last answered.")),
                ("retry_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["position", "pk"],
            },
        ),
        migrations.CreateModel(
            name="SuggesterPrediction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "version",
                    models.CharField(
                        help_text="Of the suggester. One of another version counts as none.", max_length=255
                    ),
                ),
                ("text_version", models.PositiveIntegerField(help_text="Of the page's text that it read.")),
                (
                    "spans",
                    models.JSONField(
                        default=list, help_text="Each is a start, an end, its own name for a label, and a score."
                    ),
                ),
                ("label", models.TextField(blank=True, help_text="Its own name for the label of the whole page.")),
                ("score", models.FloatField(null=True)),
                (
                    "dropped",
                    models.PositiveIntegerField(
                        default=0, help_text="Parts of its answer that fit nowhere in the text."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SuggestionPlan",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotations.project",
                    ),
                ),
                ("suggest", models.BooleanField(default=True)),
                ("suggest_on_overlap", models.BooleanField(default=False)),
                (
                    "suggest_on_random_sample",
                    models.BooleanField(default=False, help_text="Where estimates are made from it."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WaitingPage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "requested",
                    models.BooleanField(default=False, help_text="If not, it is read only while someone holds it."),
                ),
                ("tries", models.PositiveSmallIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="StoredWordList",
            fields=[
                (
                    "suggester",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="active_learning.suggester",
                    ),
                ),
                ("text", models.TextField(help_text="As it was typed or uploaded.")),
            ],
        ),
        migrations.AddField(
            model_name="suggester",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="suggesters", to="annotations.project"
            ),
        ),
        migrations.AddField(
            model_name="suggesterprediction",
            name="page",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.page"),
        ),
        migrations.AddField(
            model_name="suggesterprediction",
            name="suggester",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="predictions",
                to="active_learning.suggester",
            ),
        ),
        migrations.AddField(
            model_name="waitingpage",
            name="page",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.page"),
        ),
        migrations.AddField(
            model_name="waitingpage",
            name="suggester",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="waiting_pages",
                to="active_learning.suggester",
            ),
        ),
        migrations.AddConstraint(
            model_name="suggesterprediction",
            constraint=models.UniqueConstraint(fields=("suggester", "page"), name="one_prediction_per_suggester"),
        ),
        migrations.AddIndex(
            model_name="waitingpage",
            index=models.Index(fields=["suggester", "tries", "id"], name="active_lear_suggest_6b0f70_idx"),
        ),
        migrations.AddConstraint(
            model_name="waitingpage",
            constraint=models.UniqueConstraint(fields=("suggester", "page"), name="one_wait_per_suggester"),
        ),
    ]
