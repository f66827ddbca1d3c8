"""The pages that a suggester has yet to read."""

from collections.abc import Collection

from django.db.models import QuerySet

from active_learning.models import MOST_TRIES, Suggester, WaitingPage
from active_learning.suggesting.eligibility import tasks_with_suggestions
from active_learning.suggesting.predictions import current_predictions
from active_learning.suggesting.sources import source_of


def can_read(suggester: Suggester) -> bool:
    source = source_of(suggester)
    return source.reads_pages and not source.why_unavailable(suggester)


def unread_held_pages(suggester: Suggester) -> list[int]:
    """Those on a screen come before preloaded ones."""
    if not (suggester.enabled and source_of(suggester).reads_held_pages(suggester)):
        return []
    tasks = tasks_with_suggestions(suggester.project)
    unread = tasks.exclude(draw__page__in=_read_among(suggester, tasks.values("draw__page")))
    given_up = suggester.waiting_pages.filter(tries__gte=MOST_TRIES).values("page")
    ordered = unread.exclude(draw__page__in=given_up).order_by("state", "position")
    return list(dict.fromkeys(ordered.values_list("draw__page", flat=True)))


def _read_among(suggester: Suggester, pages: QuerySet | Collection[int]) -> QuerySet:
    return current_predictions(suggester).filter(page__in=pages).values_list("page", flat=True)


def unread_among(suggester: Suggester, page_ids: Collection[int]) -> list[int]:
    read = set(_read_among(suggester, page_ids))
    return [page for page in page_ids if page not in read]


def requested_pages(suggester: Suggester) -> QuerySet[WaitingPage]:
    return suggester.waiting_pages.filter(requested=True, tries__lt=MOST_TRIES)


def next_pages(suggester: Suggester) -> list[int]:
    """Held pages come first. Pages on which it has failed come last and singly, so that one cannot block the rest."""
    count = source_of(suggester).pages_at_once
    held = unread_held_pages(suggester)
    tries = dict(suggester.waiting_pages.filter(page__in=held, tries__gt=0).values_list("page", "tries"))
    if untried := [page for page in held if page not in tries]:
        return untried[:count]
    requested = list(requested_pages(suggester).order_by("tries", "pk").values_list("page", "tries")[:count])
    if untried := [page for page, tried in requested if not tried]:
        return untried
    tries.update(requested)
    return sorted(tries, key=tries.__getitem__)[:1]
