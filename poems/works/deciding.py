"""Joining and splitting works, and undoing that."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone
from rest_framework.exceptions import PermissionDenied

from annotations.blindness.hidden_results import collections_with_results
from annotations.core.access import collections_edited_by
from api_base.refusals import Conflict, Refusal
from poems.access import visible_poems
from poems.models import Poem, PoemPart
from poems.works.listing import WorkInPrint, current_work_id, works_in
from poems.works.models import DecidedPrinting, DecisionKind, WorkDecision
from poems.works.regrouping import lock_works, regroup


@dataclass
class SeenDecision:
    """A decision, with those of its printings that someone may see."""

    decision: WorkDecision
    moved: list[DecidedPrinting]
    stayed: list[DecidedPrinting]


def visible_work(user: User, work_id: int) -> WorkInPrint:
    works = works_in(visible_poems(user), [current_work_id(work_id)])
    if not works:
        raise Http404
    return works[0]


def visible_decisions(user: User, decisions: QuerySet[WorkDecision]) -> list[SeenDecision]:
    """The newest come first. One is left out if the user may see nothing of one of its sides."""
    printings = DecidedPrinting.objects.filter(
        decision__in=decisions, book__collection__in=collections_with_results(user)
    )
    seen: dict[int, SeenDecision] = {}
    for printing in printings.select_related("book", "poem", "decision__made_by", "decision__undone_by"):
        sides = seen.setdefault(printing.decision_id, SeenDecision(printing.decision, [], []))
        side = sides.moved if printing.moved else sides.stayed
        side.append(printing)
    return [sides for _, sides in sorted(seen.items(), reverse=True) if sides.moved and sides.stayed]


def may_correct(user: User, printings: Iterable[Poem | DecidedPrinting]) -> bool:
    return collections_edited_by(user).filter(pk__in={each.book.collection_id for each in printings}).exists()


@transaction.atomic
def join_works(work_id: int, other_id: int, by: User) -> int:
    """Move the other work's printings into this one, and return its id. Works that are one already are left so."""
    lock_works()
    work = visible_work(by, work_id)
    other = visible_work(by, other_id)
    _check_may_correct(by, work.printings, other.printings)
    if other.id != work.id:
        _record(DecisionKind.JOIN, by, moved=_own_printings(other), stayed=_own_printings(work))
        regroup([work.best.pk], {work.best.pk: work.id})
    return work.id


@transaction.atomic
def split_work(work_id: int, poem_ids: Collection[int], by: User) -> int:
    """Make one new work of these printings, and return the id of the work that they leave."""
    lock_works()
    work = visible_work(by, work_id)
    moved = [poem for poem in work.printings if poem.pk in poem_ids]
    stayed = [poem for poem in work.printings if poem.pk not in poem_ids]
    if len(moved) < len(set(poem_ids)):
        raise Conflict("This work's printings have changed since you saw them. Look at them again.")
    if not stayed:
        raise Refusal("Leave at least one printing in this work.")
    _check_may_correct(by, moved, stayed)
    _record(DecisionKind.SPLIT, by, moved=moved, stayed=stayed)
    regroup([stayed[0].pk], {stayed[0].pk: work.id})
    return work.id


@transaction.atomic
def undo_decision(decision_id: int, by: User) -> None:
    """Later decisions stay in force. A work that had been joined to another has its old id again."""
    lock_works()
    seen = visible_decisions(by, WorkDecision.objects.filter(pk=decision_id))
    if not seen:
        raise Http404
    _check_may_correct(by, seen[0].moved, seen[0].stayed)
    decision = seen[0].decision
    if decision.undone_at:
        return
    decision.undone_by = by
    decision.undone_at = timezone.now()
    decision.save(update_fields=["undone_by", "undone_at"])

    printings = list(decision.printings.select_related("poem"))
    stayed = [each.poem for each in printings if each.poem and not each.moved]
    wanted_ids = {poem.pk: poem.work_id for poem in stayed[:1] if poem.work_id}
    for printing in printings:
        if printing.poem_id and printing.moved and not Poem.objects.filter(work=printing.work_id).exists():
            wanted_ids.setdefault(printing.poem_id, printing.work_id)
            break
    regroup([each.poem_id for each in printings if each.poem_id], wanted_ids)


def _check_may_correct(user: User, *sides: Sequence[Poem | DecidedPrinting]) -> None:
    if not all(may_correct(user, side) for side in sides):
        raise PermissionDenied("Only the admins and researchers of a project that uses these books can do this.")


def _own_printings(work: WorkInPrint) -> list[Poem]:
    """Leave out those that earlier joins brought in, so that undoing one of them does not take this join along."""
    brought = DecidedPrinting.objects.filter(
        poem__work=work.id, moved=True, decision__kind=DecisionKind.JOIN, decision__undone_at=None
    )
    poems = set(brought.values_list("poem", flat=True))
    text_groups = set(brought.values_list("poem__text_group", flat=True)) - {None}
    own = [poem for poem in work.printings if poem.pk not in poems and poem.text_group not in text_groups]
    return own or work.printings


def _record(kind: DecisionKind, by: User, moved: list[Poem], stayed: list[Poem]) -> None:
    decision = WorkDecision.objects.create(kind=kind, made_by=by)
    poems = [*stayed, *moved]
    pages = defaultdict(list)
    parts = PoemPart.objects.filter(poem__work__in={poem.work_id for poem in poems})
    for poem_id, page_id in parts.values_list("poem", "page"):
        pages[poem_id].append(page_id)
    DecidedPrinting.objects.bulk_create(
        DecidedPrinting(
            decision=decision,
            moved=poem in moved,
            poem=poem,
            book_id=poem.book_id,
            work_id=poem.work_id,
            pages=pages[poem.pk],
            title=poem.title,
            text=poem.text,
        )
        for poem in poems
    )
