"""What has changed in a project since an audit was frozen: its positive labels, and its pages."""

import json
from collections.abc import Collection, Sequence

from more_itertools import chunked

from active_learning.models import Audit
from annotations.models import Label, Project

_PAGES_AT_ONCE = 10_000


def frozen_positives(audit: Audit) -> list[Label]:
    """The labels that were positive at freezing. A merged one counts as its target, if that is positive."""
    frozen = json.loads(audit.question.rpartition("positive labels ")[2])
    labels = audit.project.labels.in_bulk()
    found = {}
    for label in (labels[pk] for pk in frozen if pk in labels):
        into = labels.get(label.merged_into_id or 0)
        if not into:
            found[label.pk] = label
        elif into.positive:
            found[into.pk] = into
    return list(found.values())


def same_pages_are_positive(project: Project, positives: Collection[Label]) -> bool:
    """Whether these labels make the same pages positive as the project's present ones. Unused labels do not matter."""
    changed = set(positives) ^ set(project.labels.filter(positive=True))
    return not any(label.annotations.exists() or label.golds.exists() for label in changed)


def still_in_pool(project: Project, pages: Sequence[int]) -> set[int]:
    """A page leaves the pool when its book is deleted, or its collection is removed from the project."""
    parts = chunked(pages, _PAGES_AT_ONCE)
    return {page for part in parts for page in project.pool.filter(page__in=part).values_list("page", flat=True)}
