"""Stored evaluations keep their rules and scores. They lose their intervals until a worker has scored them again."""

from typing import Any

from django.db import migrations

_BEING_SCORED = "the cell is waiting to be scored again"
_FEW_DOCUMENTS = "an interval needs 5 documents, and this rests on {}"


def outdate_cells(apps: Any, schema_editor: Any) -> None:
    cells = apps.get_model("evaluation", "Cell").objects
    for pk in list(cells.values_list("pk", flat=True)):
        cell = cells.get(pk=pk)
        if cell.refusal:
            cell.differences = {}
        else:
            cell.outdated = True
            cell.differences = {"exact": cell.differences}
            cell.report["patterns"] = {"exact": cell.report["patterns"]}
            cell.report["kinds"] = {"exact": cell.report["kinds"]}
            for card in cell.report["cards"].values():
                few = card["resampled"] == "passages"
                reason = _FEW_DOCUMENTS.format(len(card["documents"])) if few else _BEING_SCORED
                for spread in card["spreads"]:
                    spread.update(low=None, high=None, no_interval=reason)
        cell.save()


def request_scores(apps: Any, schema_editor: Any) -> None:
    outdated = apps.get_model("evaluation", "Cell").objects.filter(outdated=True)
    for evaluation in set(outdated.values_list("gold__evaluation", flat=True)):
        apps.get_model("jobs", "Job").objects.get_or_create(
            kind="score_evaluation",
            subject=f"evaluation/{evaluation}",
            routine=True,
            state="queued",
            attempts=0,
            defaults={"queue": "imports", "arguments": {"evaluation": evaluation}},
        )


def note_origins(apps: Any, schema_editor: Any) -> None:
    """From the job that read each source. A run comes after the gold standard whose texts it tagged."""
    sources = apps.get_model("evaluation", "Source").objects
    releases = apps.get_model("annotations", "Release").objects
    models = apps.get_model("active_learning", "EntityModel").objects
    for source in list(sources.exclude(job=None).select_related("job").order_by("pk")):
        given = source.job.arguments
        if given.get("stored") and (release := releases.filter(file=given["stored"]).first()):
            sources.filter(pk=source.pk).update(release=release.pk)
            source.projects.add(release.project_id)
        source.projects.add(*models.filter(pk=given.get("model")).values_list("project", flat=True))
        for gold in sources.filter(pk=given.get("texts")):
            source.projects.add(*gold.projects.values_list("pk", flat=True))


class Migration(migrations.Migration):
    dependencies = [
        ("active_learning", "0003_entity_models"),
        ("evaluation", "0002_errors_by_measure"),
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.RunPython(outdate_cells),
        migrations.RunPython(request_scores),
        migrations.RunPython(note_origins),
    ]
