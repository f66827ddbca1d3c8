"""How people do on pages whose answers are known."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from django.db.models import QuerySet

from annotations.models import ANSWERED, WORK, Project, Task, TaskState
from annotations.reports.contents import Content, annotation_contents, gold_contents


@dataclass(frozen=True)
class Accuracy:
    pages: int
    right: int  # in every way
    score: float  # the mean over pages: 1 or 0 for a label, and F1 of exact spans


def page_score(given: Content, right: Content) -> float:
    if given == right:
        return 1
    return 2 * len(given.spans & right.spans) / (len(given.spans) + len(right.spans) or 1)


def accuracy(project: Project, tasks: QuerySet[Task]) -> dict[int, Accuracy]:
    """By annotator, against today's gold. A skip among the tasks scores 0."""
    trials = tasks.filter(state__in=ANSWERED).exclude(trial=WORK)
    rows = list(trials.values_list("annotator", "state", "latest", "draw__gold"))
    labels = project.labels.in_bulk()
    given = annotation_contents(labels, [row[2] for row in rows])
    right = gold_contents(labels, {row[3] for row in rows})
    scores = defaultdict(list)
    for person, state, answer, gold in rows:
        scores[person].append(page_score(given[answer], right[gold]) if state == TaskState.LABELLED else 0)
    return {person: Accuracy(len(theirs), theirs.count(1), fmean(theirs)) for person, theirs in scores.items()}
