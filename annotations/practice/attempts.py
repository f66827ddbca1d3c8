"""People's attempts at practice, scored against the known answers as they are today."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from django.db.models import Q, QuerySet

from annotations.models import Batch, Participant, Project, Task
from annotations.practice.accuracy import page_scores
from annotations.practice.known_answers import known_answers


@dataclass(frozen=True)
class Attempt:
    to_do: list[int]  # the ids of draws
    score: float | None  # None until nothing is left to do
    admitted: bool
    bars_entry: bool  # they get no other work until they pass


def _whole_per_cent(share: float) -> int:
    """As the screens round it, with halves going up."""
    return math.floor(share * 100 + 0.5)


def reaches(score: float, pass_mark: float | None) -> bool:
    return _whole_per_cent(score) >= _whole_per_cent(pass_mark or 0)


def tasks_of_attempts(batch: Batch, participants: Iterable[Participant]) -> QuerySet[Task]:
    """The tasks of each person's latest attempt."""
    latest = [Q(annotator=participant.user_id, trial=participant.trial) for participant in participants]
    return batch.tasks.filter(Q(*latest, _connector=Q.OR))


def open_attempts(participants: Iterable[Participant]) -> dict[Participant, Attempt]:
    """The current attempts of those participants who are still practising."""
    by_batch = defaultdict(list)
    for participant in participants:
        if participant.is_practising:
            by_batch[participant.batch].append(participant)
    attempts = {}
    for batch, practising in by_batch.items():
        known = known_answers(batch.project, batch.practice_pages.all())
        scores = page_scores(batch.project, tasks_of_attempts(batch, practising), known)
        for participant in practising:
            attempts[participant] = _attempt(participant, list(known), dict(scores.get(participant.user_id, ())))
    return attempts


def _attempt(participant: Participant, draws: list[int], scores: dict[int, float]) -> Attempt:
    to_do = [draw for draw in draws if draw not in scores]
    score = fmean(scores.values()) if scores and not to_do else None
    admitted = participant.admitted or (score is not None and reaches(score, participant.batch.pass_mark))
    is_gate = participant.batch.pass_mark is not None and bool(draws)  # with no pages, nobody could pass it
    return Attempt(to_do, score, admitted, bars_entry=is_gate and not admitted)


def barred_people(project: Project) -> set[int]:
    """The users who get no other work until they pass a practice."""
    gated = Participant.objects.filter(batch__project=project, batch__pass_mark__isnull=False, admitted=False)
    attempts = open_attempts(gated.select_related("batch"))
    return {participant.user_id for participant, attempt in attempts.items() if attempt.bars_entry}
