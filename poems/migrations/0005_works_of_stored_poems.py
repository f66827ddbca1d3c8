"""Give each stored poem a work of its own, and have a worker group those that are reprinted."""

from typing import Any

from django.core.management.color import no_style
from django.db import migrations
from django.db.models import F


def give_works(apps: Any, schema_editor: Any) -> None:
    poems = apps.get_model("poems", "Poem").objects
    work = apps.get_model("poems", "Work")
    work.objects.bulk_create((work(pk=pk) for pk in poems.values_list("pk", flat=True)), 5000)
    poems.update(work=F("pk"))
    for statement in schema_editor.connection.ops.sequence_reset_sql(no_style(), [work]):
        schema_editor.execute(statement)

    reprinted = poems.filter(reprint__isnull=False).values("book")
    if apps.get_model("poems", "Finding").objects.filter(book__in=reprinted).update(clustered=False):
        apps.get_model("jobs", "Job").objects.get_or_create(
            kind="find_reprints",
            subject="poems",
            routine=True,
            state="queued",
            attempts=0,
            defaults={"queue": "imports"},
        )


class Migration(migrations.Migration):
    dependencies = [("poems", "0004_works"), ("jobs", "0001_initial")]

    operations = [migrations.RunPython(give_works, migrations.RunPython.noop)]
