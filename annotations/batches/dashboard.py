"""The progress of batches and of people."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import Count

from annotations.batches.shortfall import Shortfall, batches_with_shortfalls
from annotations.batches.timing import seconds_per_page
from annotations.models import (
    CAN_LABEL,
    WORK,
    Batch,
    BatchSource,
    BatchState,
    Opening,
    Participant,
    Project,
    Role,
    Task,
    TaskState,
    imported_names,
)
from annotations.practice.accuracy import Accuracy, accuracy
from annotations.practice.attempts import Attempt, open_attempts, tasks_of_attempts
from measures.effort import Effort

_TO_DO = "to do"


@dataclass
class WorkProgress:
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
    headway: WorkProgress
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
    planned_answers: int  # not counting known answers
    headway: WorkProgress  # in answers, by all its people; until it is closed, its shortfall counts as left
    lacking: Shortfall | None  # the part of its plan that it cannot get
    stranded: int  # answers still assigned to people who can no longer label


@dataclass
class PersonProgress:
    member: int
    name: str
    can_label: bool
    headway: WorkProgress
    seconds_per_page: Effort | None
    known_answers: Accuracy | None
    attempts: int | None  # at a practice batch
    bars_entry: bool


def _progress(states: Counter[str]) -> WorkProgress:
    left = states[_TO_DO] + states[TaskState.OPEN] + states[TaskState.PRELOADED]
    return WorkProgress(states[TaskState.LABELLED], states[TaskState.SKIPPED], left)


def _states_by_participant(
    participants: Sequence[Participant], attempts: Mapping[Participant, Attempt]
) -> dict[Participant, Counter[str]]:
    """Counts of tasks by state, with those still to do. Only the latest attempt at a practice counts."""
    states: dict[Participant, Counter[str]] = {participant: Counter() for participant in participants}
    if not participants:
        return states
    by_ids = {(participant.batch_id, participant.user_id): participant for participant in participants}
    batches = {participant.batch_id for participant in participants}
    people = {participant.user_id for participant in participants}
    tasks = Task.objects.filter(batch__in=batches, annotator__in=people)
    openings = Opening.objects.filter(batch__in=batches, assignee__in=people)
    task_counts = tasks.values_list("batch", "annotator", "trial", "state").annotate(Count("pk"))
    for batch, user, trial, state, count in task_counts:
        participant = by_ids.get((batch, user))
        if participant and trial in (WORK, participant.trial):
            states[participant][state] += count
    for batch, user, count in openings.values_list("batch", "assignee").annotate(Count("pk")):
        states[by_ids[batch, user]][_TO_DO] += count
    # An attempt's openings are brought up to date only when its person next asks for work.
    for participant in attempts.keys() & states.keys():
        states[participant][_TO_DO] += len(attempts[participant].to_do) - _progress(states[participant]).left
    return states


def my_batches(participants: Sequence[Participant]) -> list[MyBatch]:
    attempts = open_attempts(participants)
    return [
        MyBatch(
            id=participant.batch_id,
            name=participant.batch.name,
            practice=participant.batch.is_practice,
            paused=participant.batch.state == BatchState.PAUSED,
            due=participant.batch.due,
            headway=_progress(states),
            pass_mark=participant.batch.pass_mark,
            score=attempts[participant].score if participant in attempts else participant.score,
            bars_entry=participant in attempts and attempts[participant].bars_entry,
        )
        for participant, states in _states_by_participant(participants, attempts).items()
    ]


def _able_to_label(project: Project) -> set[int]:
    return set(project.memberships.filter(CAN_LABEL).values_list("user", flat=True))


def _all_participants(project: Project) -> list[Participant]:
    return list(Participant.objects.filter(batch__project=project).select_related("batch"))


def batch_infos(project: Project) -> list[BatchInfo]:
    """Newest first."""
    able = _able_to_label(project)
    states: dict[int, Counter[str]] = defaultdict(Counter)
    stranded = Counter[int]()
    participants = _all_participants(project)
    for participant, theirs in _states_by_participant(participants, open_attempts(participants)).items():
        states[participant.batch_id].update(theirs)
        if participant.user_id not in able:
            stranded[participant.batch_id] += _progress(theirs).left
    batches = batches_with_shortfalls(project)
    for batch, lacking in batches:
        if lacking and batch.state != BatchState.CLOSED:
            states[batch.pk][_TO_DO] += lacking.answers - lacking.waiting_answers  # waiting ones are counted already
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
            headway=_progress(states[batch.pk]),
            lacking=lacking,
            stranded=0 if batch.is_practice else stranded[batch.pk],
        )
        for batch, lacking in batches
    ]


def people_progress(project: Project, batch: Batch | None = None) -> list[PersonProgress]:
    """In one batch, or in the whole project with practice left out."""
    all_participants = _all_participants(project)
    attempts = open_attempts(all_participants)
    practice = batch is not None and batch.is_practice
    if batch:
        participants = [each for each in all_participants if each.batch == batch]
    else:
        participants = [each for each in all_participants if not each.batch.is_practice]
    states: dict[int, Counter[str]] = defaultdict(Counter)
    for participant, theirs in _states_by_participant(participants, attempts).items():
        states[participant.user_id].update(theirs)
    if not batch:
        tasks = project.tasks.exclude(batch__source=BatchSource.PRACTICE)
        from_queue = tasks.filter(batch=None, state__in=[TaskState.LABELLED, TaskState.SKIPPED])
        for person, state, count in from_queue.values_list("annotator", "state").annotate(Count("pk")):
            states[person][state] += count
    else:
        tasks = tasks_of_attempts(batch, participants) if practice else batch.tasks.all()

    times = seconds_per_page(project, tasks)
    scored = tasks if practice else tasks.filter(state=TaskState.LABELLED, latest__after_feedback=False)
    known = accuracy(project, scored)
    attempt_counts = {each.user_id: each.attempts for each in participants if practice}
    gated = participants if practice else all_participants
    barred = {each.user_id for each in gated if each in attempts and attempts[each].bars_entry}
    able = _able_to_label(project)
    members = project.memberships.select_related("user").order_by("user__username")
    names = imported_names(members)
    return [
        PersonProgress(
            member=member.pk,
            name=names.get(member.user.username, member.user.username),
            can_label=member.user_id in able,
            headway=_progress(states[member.user_id]),
            seconds_per_page=times.get(member.user_id),
            known_answers=known.get(member.user_id),
            attempts=attempt_counts.get(member.user_id),
            bars_entry=member.user_id in barred,
        )
        for member in members
        if member.user_id in states or (not batch and member.active and member.role == Role.ANNOTATOR)
    ]
