"""How batches and people are getting on."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import Count, QuerySet, Sum

from annotations.batches.shortfall import Shortfall, batches_with_shortfalls
from annotations.core.task_kind import kind_of
from annotations.models import (
    CAN_LABEL,
    WORK,
    Batch,
    BatchSource,
    BatchState,
    Opening,
    Project,
    Role,
    Seat,
    Task,
    TaskState,
    imported_names,
)
from annotations.practice.accuracy import Accuracy, accuracy
from annotations.practice.attempts import Attempt, open_attempts, tasks_of_attempts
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
    planned_answers: int  # known answers aside
    headway: Headway  # in answers, over all its people; until it is closed, what it lacks counts as left
    lacking: Shortfall | None  # what it cannot get of its plan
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


def longest_seconds(project: Project) -> float:
    """An answer that took longer is left out of the timings. One that is a single act was a break, not work."""
    return LONGEST_GAP_SECONDS if kind_of(project).answers.is_one_act else math.inf


def seconds_per_page(project: Project, tasks: QuerySet[Task]) -> dict[int | None, Effort | None]:
    """By annotator, and under None for all."""
    seconds = defaultdict(list)
    timed = tasks.filter(state=TaskState.LABELLED).annotate(ms=Sum("annotations__active_ms", default=0))
    for _, person, ms in timed.values_list("pk", "annotator", "ms"):
        seconds[person].append(ms / 1000)
    longest = longest_seconds(project)
    everyone = [each for theirs in seconds.values() for each in theirs]
    return {None: effort(everyone, longest)} | {person: effort(theirs, longest) for person, theirs in seconds.items()}


def _headway(states: Counter[str]) -> Headway:
    left = states[_TO_DO] + states[TaskState.OPEN] + states[TaskState.PRELOADED]
    return Headway(states[TaskState.LABELLED], states[TaskState.SKIPPED], left)


def _states_by_seat(seats: Sequence[Seat], attempts: Mapping[Seat, Attempt]) -> dict[Seat, Counter[str]]:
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
    for seat in attempts.keys() & states.keys():  # its pages are dealt afresh only when its person next asks
        states[seat][_TO_DO] += len(attempts[seat].to_do) - _headway(states[seat]).left
    return states


def my_batches(seats: Sequence[Seat]) -> list[MyBatch]:
    attempts = open_attempts(seats)
    return [
        MyBatch(
            id=seat.batch_id,
            name=seat.batch.name,
            practice=seat.batch.is_practice,
            paused=seat.batch.state == BatchState.PAUSED,
            due=seat.batch.due,
            headway=_headway(states),
            pass_mark=seat.batch.pass_mark,
            score=attempts[seat].score if seat in attempts else seat.score,
            bars_entry=seat in attempts and attempts[seat].bars_entry,
        )
        for seat, states in _states_by_seat(seats, attempts).items()
    ]


def _able_to_label(project: Project) -> set[int]:
    return set(project.memberships.filter(CAN_LABEL).values_list("user", flat=True))


def _all_seats(project: Project) -> list[Seat]:
    return list(Seat.objects.filter(batch__project=project).select_related("batch"))


def batch_infos(project: Project) -> list[BatchInfo]:
    """Newest first."""
    able = _able_to_label(project)
    states: dict[int, Counter[str]] = defaultdict(Counter)
    stranded = Counter[int]()
    seats = _all_seats(project)
    for seat, theirs in _states_by_seat(seats, open_attempts(seats)).items():
        states[seat.batch_id].update(theirs)
        if seat.user_id not in able:
            stranded[seat.batch_id] += _headway(theirs).left
    batches = batches_with_shortfalls(project)
    for batch, lacking in batches:
        if lacking and batch.state != BatchState.CLOSED:
            states[batch.pk][_TO_DO] += lacking.answers - lacking.waiting_answers  # those have openings still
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
            planned_answers=batch.answers,
            headway=_headway(states[batch.pk]),
            lacking=lacking,
            stranded=0 if batch.is_practice else stranded[batch.pk],
        )
        for batch, lacking in batches
    ]


def people_progress(project: Project, batch: Batch | None = None) -> list[PersonProgress]:
    """In one batch, or in the whole project with practice left out."""
    all_seats = _all_seats(project)
    attempts = open_attempts(all_seats)
    practice = batch is not None and batch.is_practice
    seats = [seat for seat in all_seats if (seat.batch == batch if batch else not seat.batch.is_practice)]
    states: dict[int, Counter[str]] = defaultdict(Counter)
    for seat, theirs in _states_by_seat(seats, attempts).items():
        states[seat.user_id].update(theirs)
    if not batch:
        tasks = project.tasks.exclude(batch__source=BatchSource.PRACTICE)
        from_queue = tasks.filter(batch=None, state__in=[TaskState.LABELLED, TaskState.SKIPPED])
        for person, state, count in from_queue.values_list("annotator", "state").annotate(Count("pk")):
            states[person][state] += count
    else:
        tasks = tasks_of_attempts(batch, seats) if practice else batch.tasks.all()

    times = seconds_per_page(project, tasks)
    known = accuracy(
        project, tasks if practice else tasks.filter(state=TaskState.LABELLED, latest__after_feedback=False)
    )
    attempt_counts = {seat.user_id: seat.attempts for seat in seats if practice}
    gates = seats if practice else all_seats
    barred = {seat.user_id for seat in gates if seat in attempts and attempts[seat].bars_entry}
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
            attempts=attempt_counts.get(member.user_id),
            bars_entry=member.user_id in barred,
        )
        for member in members
        if member.user_id in states or (not batch and member.active and member.role == Role.ANNOTATOR)
    ]
