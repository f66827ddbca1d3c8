"""Setting aside all of one person's work in a project, and bringing it back.

Whatever reads answers as data takes only the trial `WORK`, and the queue ignores released tasks. So their tasks are
released and moved to the trial `SET_ASIDE`, and no reader needs to know. No answer is rewritten.
"""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from more_itertools import chunked

from annotations.batches.actions import recount_wanted, update_batch
from annotations.batches.offering import offer_in_a_batch
from annotations.batches.planning import MAX_PAGES
from annotations.core.locking import locked, refuse_while_releasing
from annotations.core.signals import answer_saved, notify, work_set_aside
from annotations.models import (
    ANSWERED,
    HELD,
    SET_ASIDE,
    WORK,
    Batch,
    BatchState,
    Draw,
    Feedback,
    Gold,
    Membership,
    Opening,
    Project,
    Status,
    Task,
    TaskState,
    has_had_feedback,
)
from annotations.queue.openings import release_tasks

_DRAWS_AT_ONCE = 500


@dataclass
class SetAsideEffects:
    answers: int  # skips included
    decided: int  # items whose gold was decided by them, or on an answer of theirs, and so goes stale
    known: int  # how many of those are known answers, which leave practice
    assigned: int  # items of batches that they have yet to answer, which stay theirs until they are reassigned


def effects_of_setting_aside(member: Membership) -> SetAsideEffects:
    project = member.project
    work = project.tasks.filter(annotator=member.user_id, trial=WORK)
    labelled = work.filter(state=TaskState.LABELLED).values("draw")
    decided = project.draws.filter(Q(pk__in=labelled) | Q(gold__decided_by=member.user_id), gold__isnull=False)
    held = work.filter(state__in=HELD, batch__isnull=False)
    to_come = project.openings.filter(assignee=member.user_id, trial=WORK)
    return SetAsideEffects(
        answers=work.filter(state__in=ANSWERED).count(),
        decided=decided.count(),
        known=decided.filter(gold__known=True).count(),
        assigned=held.count() + to_come.count(),
    )


def set_work_aside(member: Membership) -> None:
    """Their answers and decisions stop counting, their items are offered to others, and they can label no more."""
    with locked(member.project) as project:
        member.refresh_from_db()
        if member.set_aside_at:
            return
        refuse_while_releasing(project)
        member.set_aside_at = timezone.now()
        member.save(update_fields=["set_aside_at"])

        theirs = project.tasks.filter(annotator=member.user_id)
        release_tasks(theirs.filter(state__in=HELD))
        work = theirs.filter(trial=WORK)
        _note_who_has_seen(project, member, work)
        vacated = project.draws.filter(pk__in=work.filter(state__in=ANSWERED, surplus=False).values("draw"))
        draw_ids = list(vacated.values_list("pk", flat=True))
        to_offer = _in_pool(project, vacated)
        work.update(trial=SET_ASIDE, state=TaskState.RELEASED)
        _decisions_of(member).update(set_aside=True)

        member.replacement_batch = _offer_to_others(project, to_offer)
        member.save(update_fields=["replacement_batch"])
        _finish(project, draw_ids)


def bring_work_back(member: Membership) -> None:
    """Answers that others have given meanwhile stay. Items that nobody has answered are no longer offered."""
    with locked(member.project) as project:
        member.refresh_from_db()
        if not member.set_aside_at:
            return
        refuse_while_releasing(project)
        aside = project.tasks.filter(annotator=member.user_id, trial=SET_ASIDE)
        aside.filter(latest__status=Status.LABELLED).update(state=TaskState.LABELLED)
        aside.filter(latest__status=Status.SKIPPED).update(state=TaskState.SKIPPED)
        draw_ids = list(aside.filter(state__in=ANSWERED, surplus=False).values_list("draw", flat=True))
        aside.filter(state=TaskState.RELEASED, batch__state=BatchState.CLOSED).update(batch=None)  # as closing does
        aside.update(trial=WORK)
        _decisions_of(member).update(set_aside=False)

        _stop_offering(draw_ids, member.replacement_batch)
        member.set_aside_at = None
        member.replacement_batch = None
        member.save(update_fields=["set_aside_at", "replacement_batch"])
        _finish(project, draw_ids)


def _decisions_of(member: Membership) -> QuerySet[Gold]:
    return Gold.objects.filter(draw__project=member.project_id, decided_by=member.user_id)


def _note_who_has_seen(project: Project, member: Membership, work: QuerySet[Task]) -> None:
    """A download counts as feedback only on answers that are data, so this records it before they stop being so."""
    labelled = project.draws.filter(pk__in=work.filter(annotations__status=Status.LABELLED).values("draw"))
    for user in project.downloads.exclude(user=member.user_id).values_list("user", flat=True):
        noted = Exists(Feedback.objects.filter(draw=OuterRef("pk"), user=user))
        seen = labelled.filter(has_had_feedback(user, draw="pk"), ~noted).values_list("pk", flat=True)
        Feedback.objects.bulk_create(Feedback(draw_id=draw, user_id=user) for draw in seen)


def _in_pool(project: Project, draws: QuerySet[Draw]) -> dict[int, int]:
    """The draws' ids by item, in the project's random order. A collection may have been taken back."""
    pooled = draws.filter(Exists(project.pool.filter(item=OuterRef("item"))))
    return dict(pooled.order_by("rank").values_list("item", "pk"))


def _offer_to_others(project: Project, draws: dict[int, int]) -> Batch | None:
    """Items go to the open queue. Where nobody gets any from there, a batch takes those that someone can answer."""
    Opening.objects.bulk_create(Opening(project=project, draw_id=draw) for draw in draws.values())
    return offer_in_a_batch(project, list(draws)[:MAX_PAGES]) if project.batches_only else None


def _stop_offering(draw_ids: list[int], batch: Batch | None) -> None:
    if batch and batch.state != BatchState.CLOSED:
        in_batch = {*batch.openings.values_list("draw", flat=True), *batch.tasks.values_list("draw", flat=True)}
        draw_ids = [draw for draw in draw_ids if draw not in in_batch]
        update_batch(batch, state=BatchState.CLOSED)
    for some in chunked(draw_ids, _DRAWS_AT_ONCE):
        _drop_a_place(some)


def _drop_a_place(draw_ids: list[int]) -> None:
    """Take each item's newest opening out of the open queue or, if it has none, its newest unanswered task."""
    openings = Opening.objects.filter(draw__in=draw_ids, batch=None)
    newest_openings = dict(openings.order_by("pk").values_list("draw", "pk"))
    Opening.objects.filter(pk__in=newest_openings.values()).delete()
    taken = [draw for draw in draw_ids if draw not in newest_openings]
    held = Task.objects.filter(draw__in=taken, batch=None, state__in=HELD, trial=WORK, surplus=False)
    newest_tasks = dict(held.order_by("position").values_list("draw", "pk"))
    Task.objects.filter(pk__in=newest_tasks.values()).update(state=TaskState.RELEASED)


def _finish(project: Project, draw_ids: list[int]) -> None:
    for some in chunked(draw_ids, _DRAWS_AT_ONCE):
        recount_wanted(some)
    project.answer_count += 1  # so that no cached report is reused
    project.save(update_fields=["answer_count"])
    notify(answer_saved, project)
    notify(work_set_aside, project)
