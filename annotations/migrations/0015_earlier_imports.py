from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import Q

_ANSWERS_PER_STEP = 50


def list_earlier_imports(apps: Any, _: Any) -> None:
    """Nothing says which import brought an answer, so each author's imported answers become one operation."""
    imported = _imported_answers(apps)
    imports = apps.get_model("jobs", "Job").objects.filter(kind="import_annotations")
    for member in apps.get_model("annotations", "Membership").objects.select_related("user").order_by("pk"):
        answer_ids = imported.get((member.project_id, member.user_id))
        job = imports.filter(subject=f"project:{member.project_id}").order_by("pk").last()
        if not (answer_ids and job):
            continue
        name = member.imported_as if member.stand_in else member.user.username
        answers = "1 answer" if len(answer_ids) == 1 else f"{len(answer_ids):,} answers"
        operation = apps.get_model("operations", "Operation").objects.create(
            subject=job.subject,
            kind="import_annotations",
            summary=f"Imported {answers} by {name}, before the site was upgraded.",
            done_by_id=job.created_by_id,
            done_at=job.created_at,
        )
        if member.stand_in:
            operation.steps.create(kind="author_added", details={"member_id": member.pk})
        for start in range(0, len(answer_ids), _ANSWERS_PER_STEP):
            details = {"project_id": member.project_id, "answer_ids": answer_ids[start : start + _ANSWERS_PER_STEP]}
            operation.steps.create(kind="answers_entered", details=details)


def _imported_answers(apps: Any) -> dict[tuple[int, int], list[str]]:
    """By project and author. An import gives version 5 ids, as a script may, so the task must bear a trace too."""
    traces = Q(position=0) | Q(draw__strategy="imported") | Q(annotator__is_active=False)
    tasks = apps.get_model("annotations", "Task").objects.filter(traces, state__in=["labelled", "skipped"])
    found = defaultdict(list)
    for project, author, answer_id in tasks.order_by("pk").values_list("project", "annotator", "latest__client_id"):
        if answer_id.version == 5:
            found[project, author].append(str(answer_id))
    return found


class Migration(migrations.Migration):
    dependencies = [("annotations", "0014_machine_answers"), ("operations", "0001_initial")]

    operations = [migrations.RunPython(list_earlier_imports, migrations.RunPython.noop)]
