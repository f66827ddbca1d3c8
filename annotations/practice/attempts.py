"""Where people stand in practice, by the known answers as they are today."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from django.db.models import Q, QuerySet

from annotations.models import Batch, Project, Seat, Task
from annotations.practice.accuracy import page_scores
from annotations.practice.known_answers import known_answers


@dataclass(frozen=True)
class Attempt:
    to_do: list[int]  # draws
    score: float | None  # once none is left to do
    admitted: bool
    bars_entry: bool


def _whole_per_cent(share: float) -> int:
    """As the screens round it, with halves going up."""
    return math.floor(share * 100 + 0.5)


def reaches(score: float, pass_mark: float | None) -> bool:
    return _whole_per_cent(score) >= _whole_per_cent(pass_mark or 0)


def tasks_of_attempts(batch: Batch, seats: Iterable[Seat]) -> QuerySet[Task]:
    """Each person's latest."""
    latest = [Q(annotator=seat.user_id, trial=seat.trial) for seat in seats]
    return batch.tasks.filter(Q(*latest, _connector=Q.OR))


def open_attempts(seats: Iterable[Seat]) -> dict[Seat, Attempt]:
    """For those of the seats whose practice is not over."""
    by_batch = defaultdict(list)
    for seat in seats:
        if seat.is_practising:
            by_batch[seat.batch].append(seat)
    attempts = {}
    for batch, practising in by_batch.items():
        known = known_answers(batch.project, batch.practice_pages.all())
        scores = page_scores(batch.project, tasks_of_attempts(batch, practising), known)
        for seat in practising:
            attempts[seat] = _attempt(seat, list(known), dict(scores.get(seat.user_id, ())))
    return attempts


def _attempt(seat: Seat, draws: list[int], scores: dict[int, float]) -> Attempt:
    to_do = [draw for draw in draws if draw not in scores]
    score = fmean(scores.values()) if scores and not to_do else None
    admitted = seat.admitted or (score is not None and reaches(score, seat.batch.pass_mark))
    is_gate = seat.batch.pass_mark is not None and bool(draws)  # with no pages, nobody could pass it
    return Attempt(to_do, score, admitted, bars_entry=is_gate and not admitted)


def barred_people(project: Project) -> set[int]:
    """The users who get no other work until they pass a practice."""
    gated = Seat.objects.filter(batch__project=project, batch__pass_mark__isnull=False, admitted=False)
    attempts = open_attempts(gated.select_related("batch"))
    return {seat.user_id for seat, attempt in attempts.items() if attempt.bars_entry}
