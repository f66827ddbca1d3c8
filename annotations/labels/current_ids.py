"""What each label has become. An answer that waited in a browser may use one that was since merged or deleted."""

from collections.abc import Iterable

from django.db.models import Q

from annotations.core import fast_queries
from annotations.models import Label, Project
from api_base.refusals import Refusal


def current_label_ids(project: Project, used: Iterable[int | None]) -> dict[int, int]:
    """Map each label's id to the id that stands for it now. A deleted label that is `used` is restored."""
    current = _merges(project)
    if missing := {label for label in used if label and label not in current}:
        _restore_deleted(project, missing)
        current = _merges(project)
        if unknown := missing - current.keys():
            raise Refusal(f"The project has no label with the id {min(unknown)}.")
    return current


def _merges(project: Project) -> dict[int, int]:
    return {label: merged or label for label, merged in fast_queries.label_merges(project.pk)}


def _restore_deleted(project: Project, label_ids: set[int]) -> None:
    """Restore deleted labels as archived ones. Needs the project's lock."""
    labels = Label.with_deleted.filter(project=project)
    merged_into = labels.filter(pk__in=label_ids).values("merged_into")
    labels.filter(Q(pk__in=label_ids) | Q(pk__in=merged_into)).update(deleted=False)
