"""Drawing items from a project's pool into its open queue, and withdrawing them."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.core import fast_queries
from annotations.core.kind_parts import Learner
from annotations.core.locking import locked
from annotations.core.task_kind import kind_of
from annotations.models import RANDOM, Draw, DrawState, Opening, PoolPage, Project, Task, TaskState

QUEUE_LENGTH = 24
_EMPTY_QUEUE = "no worker had filled the queue"
HASH_RANGE = 2**63
PoolRow = tuple[Any, ...]  # the values of `fast_queries.POOL_COLUMNS`


@dataclass(frozen=True)
class ChosenItem:
    """An item to draw, and why it was chosen. If `item` is None, the next one in the random order is drawn."""

    strategy: str = RANDOM
    item: int | None = None
    fallback: str = ""
    query: str = ""
    model_version: int | None = None
    score: float | None = None
    probability: float | None = None

    @property
    def reasons(self) -> dict[str, object]:
        """Why it was chosen, as fields of a draw."""
        return {name: value for name, value in vars(self).items() if name != "item"}


def page_hash(seed: int, page: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"{seed}/{page}".encode(), digest_size=8).digest()) % HASH_RANGE


def _overlap_threshold(project: Project, rank: int) -> float:
    """A fixed random number from 0 up to 1. The item goes to two people if the project's share is above it."""
    return (page_hash(project.seed, f"overlap/{rank}") >> 10) / (HASH_RANGE >> 10)


def planned_annotators(project: Project, rank: int) -> int:
    """How many people the open queue gives the item of that rank to."""
    return 2 if _overlap_threshold(project, rank) < project.overlap_share else 1


def least_annotators(project: Project, draw: Draw) -> int:
    """How many people a drawn item should still go to, whatever answers are taken back. A batch's item needs one."""
    return 1 if draw.in_batch else planned_annotators(project, draw.rank)


def drawable_pages(project: Project, include_queued: bool = True) -> QuerySet[PoolPage]:
    """Those that a model may choose. Held-out books are left out, since it must not choose its own test."""
    free = Q(drawn=False)
    if include_queued:
        free |= Q(page__in=project.draws.filter(state=DrawState.QUEUED).values("page"))
    return project.pool.filter(free).exclude(page__book__identifier__in=project.held_out_books())


def queue_draws(
    project: Project, choices: Iterable[ChosenItem], *, afresh: bool = False, most: int | None = None
) -> int:
    """With `afresh`, they replace the draws that nobody has been given. Returns how many were queued."""
    with locked(project) as project:
        if afresh:
            withdraw_queued_draws(project)
        attempts = (draw_page(project, choice) for choice in choices)
        draws = (draw for draw in attempts if draw)
        return len(list(islice(draws, most)))


def draw_page(project: Project, choice: ChosenItem) -> Draw | None:
    """None if the page has been drawn since it was chosen, or none is left. Needs the project's lock."""
    if choice.item is None:
        found = fast_queries.first_undrawn.first(project.pk)
        choice = replace(choice, probability=1 / max(1, project.undrawn_count))
    else:
        found = undrawn_rows(project, [choice.item]).get(choice.item)
    return add_draw(project, found, choice, DrawState.QUEUED) if found else None


def undrawn_rows(project: Project, items: Collection[int]) -> dict[int, PoolRow]:
    """The pool's rows for those of the items that have not been drawn, by item."""
    rows = project.pool.filter(item__in=items).values_list("item", "drawn", *fast_queries.POOL_COLUMNS)
    return {item: tuple(row) for item, drawn, *row in rows if not drawn}


def add_draw(project: Project, row: PoolRow, choice: ChosenItem, state: DrawState) -> Draw:
    """Draw an undrawn item, with an opening for each annotator that it is to get. Needs the project's lock."""
    pooled, page_id, candidate_id, book_id, rank = row
    draw = Draw(
        project=project,
        page_id=page_id,
        candidate_id=candidate_id,
        book_id=book_id,
        rank=rank,
        state=state,
        wanted=planned_annotators(project, rank),
        **choice.reasons,
    )
    fast_queries.insert(draw)
    for _ in range(draw.wanted):
        fast_queries.insert(Opening(project=project, draw=draw))
    fast_queries.update(PoolPage, [pooled], drawn=True)
    project.drawn_count += 1
    fast_queries.save(project, "drawn_count")
    return draw


def draw_without_worker(project: Project) -> Draw | None:
    """Draw the next item of the random order, for when the queue is empty. Needs the project's lock."""
    # Only a classifier's projects rely on a worker for every page. For the others, this is the usual way.
    is_a_fallback = kind_of(project).learner == Learner.CLASSIFIER
    return draw_page(project, ChosenItem(fallback=_EMPTY_QUEUE if is_a_fallback else ""))


def unclaimed_draws(project: Project) -> QuerySet[Draw]:
    """The draws in the open queue that nobody holds, has answered or has been assigned.

    Those that were held and released are included, since the random sample ends at the first unanswered page.
    """
    return project.draws.filter(
        ~Exists(Task.objects.filter(draw=OuterRef("pk")).exclude(state=TaskState.RELEASED)),
        ~Exists(Opening.objects.filter(draw=OuterRef("pk"), batch__isnull=False)),
        pk__in=project.openings.filter(batch=None).values("draw"),
    )


def withdraw_queued_draws(project: Project, **only: object) -> None:
    """By default it withdraws those of every strategy, which keeps the mix as it was set. Needs the project's lock."""
    withdraw_draws(project, project.draws.filter(state=DrawState.QUEUED, **only))


def withdraw_draws(project: Project, draws: QuerySet[Draw]) -> None:
    """Their pages go back to the pool. Needs the project's lock."""
    project.pool.filter(item__in=draws.values("item")).update(drawn=False)
    Opening.objects.filter(draw__in=draws).delete()
    project.drawn_count -= draws.update(state=DrawState.WITHDRAWN)
    project.save(update_fields=["drawn_count"])


def change_overlap(project: Project, share: float) -> None:
    """Apply a new share to the items drawn already, unless a second annotator has begun. Needs the project's lock."""
    low, high = sorted((project.overlap_share, share))
    draws = project.draws.exclude(state=DrawState.WITHDRAWN).filter(in_batch=False)
    for draw in draws.order_by("pk").only("rank", "wanted", "project"):
        if not low <= _overlap_threshold(project, draw.rank) < high:
            continue
        if share == high and draw.wanted == 1:
            Opening.objects.create(project=project, draw=draw)
            draw.wanted = 2
        elif share == low and draw.wanted == 2:
            opening = draw.openings.filter(batch=None).last()
            if opening:
                opening.delete()
                draw.wanted = 1
        draw.save(update_fields=["wanted"])
