"""Each ready tagger becomes a suggester, with its labels and its predictions.

Earlier tallies stay as they are, since they do not say which ready tagger a project had then.
"""

from typing import Any

from django.db import migrations
from more_itertools import chunked

_SYNONYMS = (
    ("per", "person", "persons", "people", "character"),
    ("loc", "location", "place", "gpe"),
    ("org", "organization", "organisation"),
    ("misc", "miscellaneous", "other"),
)


def _label_map(apps: Any, project: Any, names: list[str]) -> dict[str, int]:
    """As the release matched them: by name, or else by a synonym."""
    own = apps.get_model("annotations", "Label").objects.filter(project=project, deleted=False).order_by("pk")
    labels = {label.name.casefold(): label.merged_into or label for label in own}
    usable = {name: label.pk for name, label in labels.items() if not (label.archived or label.region)}
    found = {}
    for name in names:
        alike = [name.casefold(), *(word for group in _SYNONYMS if name.casefold() in group for word in group)]
        if matches := [usable[word] for word in alike if word in usable]:
            found[name] = matches[0]
    return found


def _make_suggester(apps: Any, plan: Any) -> None:
    project = plan.project
    suggester = apps.get_model("active_learning", "Suggester").objects.create(
        project=project,
        source="hugging_face",
        name=plan.ready_tagger[-80:],
        settings={"model": plan.ready_tagger},
        labels=plan.ready_labels,
        label_map=_label_map(apps, project, plan.ready_labels or []),
        position=1,
    )
    prediction = apps.get_model("active_learning", "SuggesterPrediction")
    cached = project.predictions.filter(source="ready", version=plan.ready_tagger)
    for some in chunked(cached.values_list("pk", flat=True), 500):
        prediction.objects.bulk_create(
            prediction(
                suggester=suggester,
                page_id=row.page_id,
                version="1",
                text_version=row.text_version,
                spans=[[*span, None] for span in row.spans],
            )
            for row in cached.filter(pk__in=some)
        )
    # These will be served again, and must not then be counted twice.
    for task in project.tasks.filter(state__in=["open", "preloaded"]):
        served = [[*each, suggester.pk] if each[3] == "ready" else each for each in task.suggestions_served]
        project.tasks.filter(pk=task.pk).update(suggestions_served=served)


def move_plans(apps: Any, _: Any) -> None:
    for plan in apps.get_model("active_learning", "EntityPlan").objects.order_by("pk"):
        apps.get_model("active_learning", "SuggestionPlan").objects.create(
            project=plan.project, suggest=plan.suggest, suggest_on_overlap=plan.suggest_on_overlap
        )
        if plan.ready_tagger:
            _make_suggester(apps, plan)
    apps.get_model("active_learning", "Prediction").objects.exclude(source="model").delete()


class Migration(migrations.Migration):
    dependencies = [("active_learning", "0010_suggesters")]

    operations = [migrations.RunPython(move_plans, migrations.RunPython.noop)]
