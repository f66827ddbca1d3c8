"""Mapping a suggester's own labels to the project's. The map holds ids, so it outlasts renames and merges."""

from collections.abc import Iterable, Mapping

from django.db import transaction

from active_learning.models import Suggester
from active_learning.tagger.labels import ready_labels
from annotations.labels.actions import label_name
from annotations.models import Label, Project
from api_base.refusals import Refusal
from corpus.naming import name_key

MOST_LABELS = 500
_LONGEST_LABEL = 200


def is_a_label(name: str) -> bool:
    return 0 < len(name) <= _LONGEST_LABEL and name.isprintable()


def mapped_labels(suggester: Suggester) -> dict[str, Label]:
    """The project's present label for each of the suggester's that has one. Archived labels are left out."""
    labels = suggester.project.labels.in_bulk()
    chosen = {name: labels[pk] for name, pk in suggester.label_map.items() if pk in labels}
    merged = {name: labels.get(label.merged_into_id or label.pk) for name, label in chosen.items()}
    return {name: label for name, label in merged.items() if label and not label.archived}


def note_labels(suggester: Suggester, names: Iterable[str], replace: bool = False) -> None:
    """Record that the suggester has these labels, and map the new ones by name."""
    given = {name for name in names if is_a_label(name)}
    if not replace and suggester.labels is not None and given <= set(suggester.labels):
        return
    with transaction.atomic():
        fresh = Suggester.with_removed.select_for_update().get(pk=suggester.pk)
        known = [] if replace else fresh.labels or []
        fresh.labels = sorted([*known, *sorted(given - set(known))][:MOST_LABELS])
        suggester.store(labels=fresh.labels, label_map=_with_defaults(fresh))


@transaction.atomic
def map_by_name(project_id: int) -> None:
    """Call it when a label is added or renamed, since it may now match one that was unmapped."""
    for suggester in Suggester.objects.filter(project=project_id).select_for_update():
        suggester.store(label_map=_with_defaults(suggester))


def choose_labels(suggester: Suggester, choices: Mapping[str, int | None]) -> None:
    """None leaves a label out. Needs the lock on the suggester's row."""
    if unknown := choices.keys() - set(suggester.labels or ()):
        raise Refusal(f"{suggester.name} has no label named {min(unknown)[:40]}.")
    usable = suggester.project.labels.filter(merged_into=None, archived=False).values_list("pk", flat=True)
    if unusable := {pk for pk in choices.values() if pk} - set(usable):
        raise Refusal(f"The project offers no label with the id {min(unusable)}.")
    suggester.store(label_map=suggester.label_map | dict(choices))


def _with_defaults(suggester: Suggester) -> dict[str, int | None]:
    """A choice stands unless its label has been deleted."""
    existing = {None, *suggester.project.labels.values_list("pk", flat=True)}
    standing = {name for name, pk in suggester.label_map.items() if pk in existing}
    unmapped = [name for name in suggester.labels or () if name not in standing]
    return dict(suggester.label_map) | _same_names(suggester.project, unmapped)


def _same_names(project: Project, names: list[str]) -> dict[str, int | None]:
    """Whatever their case. Failing that, a common synonym does, such as PER for PERSON."""
    labels = {name_key(label.name): label for label in project.labels.all()}
    found = ready_labels(project, names)
    for name in names:
        if label := labels.get(name_key(name)) or labels.get(name_key(_as_spelled(project, name))):
            found[name] = label
    return {name: label.pk for name, label in found.items()}


def _as_spelled(project: Project, name: str) -> str:
    try:
        return label_name(project, name)
    except Refusal:
        return name
