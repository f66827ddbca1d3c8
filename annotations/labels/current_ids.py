"""What each label has become. An answer that waited in a browser may use one that is merged or deleted by now."""

from collections.abc import Iterable

from django.db.models import Q

from annotations.core import fast_queries
from annotations.models import Label, Project
from api_base.refusals import Refusal


def current_label_ids(project: Project, used: Iterable[int | None]) -> dict[int, int]:
    """What each label is now: an answer that waited in a browser may use one that has been merged since."""
    present = _merges(project)
    if missing := {label for label in used if label and label not in present}:
        bring_back_deleted(project, missing)
        present = _merges(project)
        if unknown := missing - present.keys():
            raise Refusal(f"The project has no label with the id {min(unknown)}.")
    return present


def _merges(project: Project) -> dict[int, int]:
    return {label: merged or label for label, merged in fast_queries.label_merges(project.pk)}


def bring_back_deleted(project: Project, label_ids: set[int]) -> None:
    """For an answer that was begun before they were deleted. They come back archived. Needs the project's lock."""
    labels = Label.with_deleted.filter(project=project)
    merged_into = labels.filter(pk__in=label_ids).values("merged_into")
    labels.filter(Q(pk__in=label_ids) | Q(pk__in=merged_into)).update(deleted=False)
