"""Starting, pausing and closing batches."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Any

from django.db.models import Exists, F, Max, OuterRef, QuerySet
from django.utils import timezone

from annotations.batches.planning import BatchRequest, Plan, plan_batch
from annotations.core.locking import locked
from annotations.models import (
    HELD,
    SERVED,
    WORK,
    Batch,
    BatchSource,
    BatchState,
    Draw,
    DrawState,
    Opening,
    Project,
    Task,
    TaskState,
)
from annotations.practice.actions import add_participant
from annotations.queue.draws import ChosenItem, withdraw_queued_draws
from annotations.queue.openings import release_tasks
from api_base.refusals import Conflict, Refusal
from corpus.naming import is_taken


def preview_batch(project: Project, request: BatchRequest) -> Plan:
    """Tasks whose leases have run out are released first, so that the batch can have their pages."""
    with locked(project) as project:
        release_tasks(project.tasks.filter(state__in=HELD, lease_until__lt=timezone.now(), batch=None))
        return plan_batch(project, request)


def start_batch(project: Project, request: BatchRequest, choices: Iterable[ChosenItem] = ()) -> Batch:
    """`choices` say why its pages were chosen, for the log of draws."""
    with locked(project) as project:
        _check_name(project, request.name)
        return start_planned_batch(project, request, preview_batch(project, request), choices)


def start_planned_batch(
    project: Project, request: BatchRequest, plan: Plan, choices: Iterable[ChosenItem] = ()
) -> Batch:
    """Needs the project's lock, held since the plan was made."""
    practice = request.source == BatchSource.PRACTICE
    teams = [] if practice else [team for _, team in plan.pages]
    batch = project.batches.create(
        name=request.name,
        source=request.source,
        due=request.due,
        pages=len(plan.pages),
        overlapped=sum(len(team) > 1 for team in teams),
        answers=sum(map(len, teams)),
        pass_mark=request.pass_mark,
        for_newcomers=request.for_newcomers,
    )
    if practice:
        batch.practice_pages.set(_draws_of(project, [page for page, _ in plan.pages]).values())
    trials = {person: add_participant(batch, person).trial for person in plan.people}
    if not practice:
        by_item = {page: ChosenItem(batch.source, page, query=request.reason) for page, _ in plan.pages if page}
        by_item |= {choice.item: choice for choice in choices if choice.item in by_item}
        _draw_pages(project, by_item)
        _add_openings(project, batch, plan, trials)
    return batch


def neutral_batch_name(project: Project) -> str:
    """A name that does not show its annotators how its pages were chosen."""
    names = (f"Batch {number}" for number in count(project.batches.count() + 1))
    return next(name for name in names if not is_taken(project.batches.all(), name))


def _check_name(project: Project, name: str, but: int | None = None) -> None:
    if is_taken(project.batches.all(), name, but=but):
        raise Conflict("Another batch has that name.")


def _draws_of(project: Project, page_ids: list[Any]) -> dict[int | None, int]:
    return dict(project.draws.filter(SERVED, item__in=page_ids).values_list("item", "pk"))


def _add_openings(project: Project, batch: Batch, plan: Plan, trials: dict[int, int]) -> None:
    pages = [page for page, _ in plan.pages if page]
    check_pages = {page for checks in plan.checks.values() for page in checks}
    draws = _draws_of(project, [*pages, *check_pages])
    by_person = defaultdict(list)
    for slot, (page, team) in enumerate(plan.pages):
        for person in team:
            by_person[person].append(Opening(draw_id=draws.get(page), slot=None if page else slot))
    shuffler = random.Random(batch.pk + project.seed)
    for person, openings in by_person.items():
        for page in plan.checks.get(person, []):
            check = Opening(draw_id=draws[page], trial=trials[person])
            openings.insert(shuffler.randint(0, len(openings)), check)
        for opening in openings:
            opening.project = project
            opening.batch = batch
            opening.assignee_id = person
        Opening.objects.bulk_create(openings, batch_size=1000)

    # The batch's plan replaces whatever the open queue wanted of these pages.
    taken = project.draws.filter(SERVED, item__in=pages)
    project.openings.filter(batch=None, draw__in=taken).delete()
    taken.update(in_batch=True)
    recount_wanted(list(taken.values_list("pk", flat=True)))


def _draw_pages(project: Project, choices: dict[int, ChosenItem]) -> None:
    withdraw_queued_draws(project, item__in=choices)
    undrawn = project.pool.filter(item__in=choices, drawn=False)
    how = {"project": project, "state": DrawState.SERVED, "wanted": 0}
    rows = undrawn.order_by("rank").values_list("item", "page", "candidate", "page__book", "rank")
    draws = (
        Draw(page_id=page, candidate_id=candidate, book_id=book, rank=rank, **how, **choices[item].reasons)
        for item, page, candidate, book, rank in rows
    )
    Draw.objects.bulk_create(draws, batch_size=1000)
    project.drawn_count += undrawn.update(drawn=True)
    project.save(update_fields=["drawn_count"])


def recount_wanted(draw_ids: list[int]) -> None:
    tasks = Task.objects.filter(surplus=False).exclude(state=TaskState.RELEASED)
    wanted = Counter[int]()
    for rows in (tasks, Opening.objects.all()):
        wanted.update(rows.filter(draw__in=draw_ids, trial=WORK).values_list("draw", flat=True))
    for number in {wanted[draw] for draw in draw_ids}:
        Draw.objects.filter(pk__in=[draw for draw in draw_ids if wanted[draw] == number]).update(wanted=number)


def update_batch(batch: Batch, **changes: Any) -> None:
    with locked(batch.project) as project:
        batch.refresh_from_db()
        if batch.state == BatchState.CLOSED and changes.get("state", batch.state) != batch.state:
            raise Refusal("A closed batch cannot be opened again. Make a new one.")
        _check_name(project, changes.get("name", batch.name), but=batch.pk)
        for field, value in changes.items():
            setattr(batch, field, value)
        batch.save()
        if batch.state != BatchState.RUNNING:
            release_tasks(batch.tasks.filter(state__in=HELD))
        if batch.state == BatchState.CLOSED:
            _return_unfinished_pages(project, batch)


def _return_unfinished_pages(project: Project, batch: Batch) -> None:
    """A page that nobody has answered goes back: to the pool, or to the open queue if someone has held it."""
    left = list(batch.openings.filter(trial=WORK, draw__isnull=False).values_list("draw", flat=True).distinct())
    batch.openings.all().delete()
    batch.tasks.filter(state=TaskState.RELEASED, trial=WORK).update(batch=None)  # a late answer then fills its place
    recount_wanted(left)
    unwanted = project.draws.filter(pk__in=left, wanted=0)
    untouched = unwanted.filter(~Exists(Task.objects.filter(draw=OuterRef("pk"))))
    untouched.update(state=DrawState.QUEUED)
    withdraw_queued_draws(project, pk__in=left)
    held_once = unwanted.filter(state=DrawState.SERVED)
    Opening.objects.bulk_create(Opening(project=project, draw=draw) for draw in held_once)
    held_once.update(wanted=F("wanted") + 1)


def choose_other_pages(draws: QuerySet[Draw]) -> None:
    """Call it for draws that will leave the pool: batches from the mix will choose others. Needs the project's lock."""
    from_mix = {"draw__in": draws, "batch__source": BatchSource.MIX, "trial": WORK}
    release_tasks(Task.objects.filter(state__in=HELD, **from_mix))
    places = sorted(set(Opening.objects.filter(**from_mix).values_list("batch", "draw")))
    for batch, draw in places:
        openings = Opening.objects.filter(batch=batch)
        last_slot = openings.aggregate(last=Max("slot", default=0))["last"]
        openings.filter(draw=draw, trial=WORK).update(draw=None, slot=last_slot + 1)
    recount_wanted([draw for _, draw in places])
