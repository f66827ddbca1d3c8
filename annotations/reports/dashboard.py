"""How batches and people are getting on."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import Count, Q, QuerySet, Sum

from annotations.models import (
    CAN_LABEL,
    WORK,
    Batch,
    BatchSource,
    BatchState,
    Kind,
    Opening,
    Project,
    Role,
    Seat,
    Task,
    TaskState,
)
from annotations.models.people import imported_names
from annotations.reports.accuracy import Accuracy, accuracy
from measures.effort import LONGEST_GAP_SECONDS, Effort, effort

_TO_DO = "to do"


@dataclass
class Headway:
    labelled: int
    skipped: int
    left: int


@dataclass
class MyBatch:
    id: int
    name: str
    practice: bool
    paused: bool
    due: date | None
    headway: Headway
    pass_mark: float | None
    score: float | None  # of a practice that they have finished
    bars_entry: bool


@dataclass
class BatchInfo:
    id: int
    name: str
    source: BatchSource
    state: BatchState
    due: date | None
    pages: int
    overlapped: int
    pass_mark: float | None
    for_newcomers: bool
    headway: Headway  # in answers, over all its people
    stranded: int  # left with people who can no longer label


@dataclass
class PersonProgress:
    member: int
    name: str
    can_label: bool
    headway: Headway
    seconds_per_page: Effort | None
    known_answers: Accuracy | None
    attempts: int | None  # at a practice batch
    bars_entry: bool


def seconds_per_page(project: Project, tasks: QuerySet[Task]) -> dict[int | None, Effort | None]:
    """By annotator, and under None for all. A page label is one act, so a long one is itself a gap."""
    seconds = defaultdict(list)
    timed = tasks.filter(state=TaskState.LABELLED).annotate(ms=Sum("annotations__active_ms", default=0))
    for _, person, ms in timed.values_list("pk", "annotator", "ms"):
        seconds[person].append(ms / 1000)
    longest = LONGEST_GAP_SECONDS if project.kind != Kind.SPAN else math.inf
    everyone = [each for theirs in seconds.values() for each in theirs]
    return {None: effort(everyone, longest)} | {person: effort(theirs, longest) for person, theirs in seconds.items()}


def _headway(states: Counter[str]) -> Headway:
    left = states[_TO_DO] + states[TaskState.OPEN] + states[TaskState.PRELOADED]
    return Headway(states[TaskState.LABELLED], states[TaskState.SKIPPED], left)


def _states_by_seat(seats: Sequence[Seat]) -> dict[Seat, Counter[str]]:
    """Of a practice, only the latest attempt counts."""
    states: dict[Seat, Counter[str]] = {seat: Counter() for seat in seats}
    by_place = {(seat.batch_id, seat.user_id): seat for seat in seats}
    if not (batches := {seat.batch_id for seat in seats}):
        return states
    people = {seat.user_id for seat in seats}
    tasks = Task.objects.filter(batch__in=batches, annotator__in=people)
    openings = Opening.objects.filter(batch__in=batches, assignee__in=people)
    for batch, user, trial, state, count in tasks.values_list("batch", "annotator", "trial", "state").annotate(
        Count("pk")
    ):
        if (seat := by_place.get((batch, user))) and trial in (WORK, seat.trial):
            states[seat][state] += count
    for batch, user, count in openings.values_list("batch", "assignee").annotate(Count("pk")):
        states[by_place[batch, user]][_TO_DO] += count
    return states


def my_batches(seats: Sequence[Seat]) -> list[MyBatch]:
    return [
        MyBatch(
            id=seat.batch_id,
            name=seat.batch.name,
            practice=seat.batch.is_practice,
            paused=seat.batch.state == BatchState.PAUSED,
            due=seat.batch.due,
            headway=_headway(states),
            pass_mark=seat.batch.pass_mark,
            score=seat.score,
            bars_entry=seat.bars_entry,
        )
        for seat, states in _states_by_seat(seats).items()
    ]


def _able_to_label(project: Project) -> set[int]:
    return set(project.memberships.filter(CAN_LABEL).values_list("user", flat=True))


def batch_infos(project: Project) -> list[BatchInfo]:
    """Newest first."""
    able = _able_to_label(project)
    states: dict[int, Counter[str]] = defaultdict(Counter)
    stranded = Counter[int]()
    for seat, theirs in _states_by_seat(list(Seat.objects.filter(batch__project=project))).items():
        states[seat.batch_id] += theirs
        stranded[seat.batch_id] += theirs[_TO_DO] * (seat.user_id not in able)
    return [
        BatchInfo(
            id=batch.pk,
            name=batch.name,
            source=BatchSource(batch.source),
            state=BatchState(batch.state),
            due=batch.due,
            pages=batch.pages,
            overlapped=batch.overlapped,
            pass_mark=batch.pass_mark,
            for_newcomers=batch.for_newcomers,
            headway=_headway(states[batch.pk]),
            stranded=0 if batch.is_practice else stranded[batch.pk],
        )
        for batch in project.batches.order_by("-pk")
    ]


def people_progress(project: Project, batch: Batch | None = None) -> list[PersonProgress]:
    """In one batch, or in the whole project with practice left out."""
    all_seats = list(Seat.objects.filter(batch__project=project).select_related("batch"))
    practice = batch is not None and batch.is_practice
    seats = [seat for seat in all_seats if (seat.batch == batch if batch else not seat.batch.is_practice)]
    states: dict[int, Counter[str]] = defaultdict(Counter)
    for seat, theirs in _states_by_seat(seats).items():
        states[seat.user_id] += theirs
    if not batch:
        tasks = project.tasks.exclude(batch__source=BatchSource.PRACTICE)
        from_queue = tasks.filter(batch=None, state__in=[TaskState.LABELLED, TaskState.SKIPPED])
        for person, state, count in from_queue.values_list("annotator", "state").annotate(Count("pk")):
            states[person][state] += count
    else:
        tasks = batch.tasks.all()
    if practice:
        tasks = tasks.filter(Q(*(Q(annotator=each.user_id, trial=each.trial) for each in seats), _connector=Q.OR))

    times = seconds_per_page(project, tasks)
    known = accuracy(
        project, tasks if practice else tasks.filter(state=TaskState.LABELLED, latest__after_feedback=False)
    )
    attempts = {seat.user_id: seat.attempts for seat in seats if practice}
    barred = {seat.user_id for seat in (seats if batch else all_seats) if seat.bars_entry}
    able = _able_to_label(project)
    members = project.memberships.select_related("user").order_by("user__username")
    names = imported_names(members)
    return [
        PersonProgress(
            member=member.pk,
            name=names.get(member.user.username, member.user.username),
            can_label=member.user_id in able,
            headway=_headway(states[member.user_id]),
            seconds_per_page=times.get(member.user_id),
            known_answers=known.get(member.user_id),
            attempts=attempts.get(member.user_id),
            bars_entry=member.user_id in barred,
        )
        for member in members
        if member.user_id in states or (not batch and member.active and member.role == Role.ANNOTATOR)
    ]
