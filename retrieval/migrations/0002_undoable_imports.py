import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0007_stand_ins"),
        ("corpus", "0003_poetry_finder"),
        ("retrieval", "0001_search_and_judging"),
    ]

    operations = [
        migrations.CreateModel(
            name="RemovedQuery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=40)),
                ("text", models.CharField(max_length=500)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="aid",
            name="one_aid_per_kind",
        ),
        migrations.AlterField(
            model_name="aid",
            name="collection",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="aids", to="corpus.collection"
            ),
        ),
        migrations.AddField(
            model_name="removedquery",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="removed_queries", to="annotations.project"
            ),
        ),
    ]
