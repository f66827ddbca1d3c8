"""How people do on pages whose answers are known."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from django.db.models import QuerySet

from annotations.core.contents import Content, annotation_contents
from annotations.core.task_kind import kind_of
from annotations.models import ANSWERED, WORK, Project, Task, TaskState
from annotations.practice.known_answers import known_answers


@dataclass(frozen=True)
class Accuracy:
    pages: int
    right: int  # how many were exactly right
    score: float  # the mean over pages, each scored from 0 to 1


def page_scores(
    project: Project, tasks: QuerySet[Task], known: Mapping[int, Content]
) -> dict[int, list[tuple[int, float]]]:
    """By annotator: each answered task's draw, if it is among `known`, and its score. A skip scores 0."""
    if not known:
        return {}
    trials = tasks.filter(state__in=ANSWERED, draw__in=known).exclude(trial=WORK)
    rows = list(trials.values_list("annotator", "draw", "state", "latest"))
    given = annotation_contents(project.labels.in_bulk(), [answer for *_, answer in rows])
    scores = defaultdict(list)
    for person, draw, state, answer in rows:
        score = kind_of(project).answers.score(given[answer], known[draw]) if state == TaskState.LABELLED else 0
        scores[person].append((draw, score))
    return scores


def accuracy(project: Project, tasks: QuerySet[Task]) -> dict[int, Accuracy]:
    """By annotator, against the known answers as they are today."""
    known = known_answers(project, project.draws.filter(pk__in=tasks.exclude(trial=WORK).values("draw")))
    found = {}
    for person, scored in page_scores(project, tasks, known).items():
        scores = [score for _, score in scored]
        found[person] = Accuracy(len(scores), scores.count(1), fmean(scores))
    return found
