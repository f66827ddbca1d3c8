"""How long people take over an item."""

import math
from collections import defaultdict

from django.db.models import QuerySet, Sum

from annotations.core.task_kind import kind_of
from annotations.models import (
    Project,
    Task,
    TaskState,
)
from measures.effort import LONGEST_GAP_SECONDS, Effort, effort


def longest_seconds(project: Project) -> float:
    """The longest time on one item that is counted. Where an answer is one key press, a longer time was a break."""
    return LONGEST_GAP_SECONDS if kind_of(project).answers.is_one_key_press else math.inf


def seconds_per_page(project: Project, tasks: QuerySet[Task]) -> dict[int | None, Effort | None]:
    """By annotator. The key None has everyone's together."""
    seconds = defaultdict(list)
    timed = tasks.filter(state=TaskState.LABELLED).annotate(ms=Sum("annotations__active_ms", default=0))
    for _, person, ms in timed.values_list("pk", "annotator", "ms"):
        seconds[person].append(ms / 1000)
    longest = longest_seconds(project)
    everyone = [each for theirs in seconds.values() for each in theirs]
    return {None: effort(everyone, longest)} | {person: effort(theirs, longest) for person, theirs in seconds.items()}
