"""What a chat suggester would send, and an admin's agreement that it may."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db import models, transaction
from django.db.models import Count, Sum
from django.db.models.functions import Coalesce
from more_itertools import chunked

from active_learning.evidence.gold import gold_pages, unseen_pages
from active_learning.models import MOST_TRIES, ChatAllowance, Suggester
from active_learning.suggesting.actions import for_update, outdate, queue_pages
from active_learning.suggesting.pages import Scope, pages_in
from active_learning.suggesting.reading import documents_of
from active_learning.suggesting.sources import source_of
from active_learning.suggesting.sources.base import Content
from active_learning.suggesting.sources.chat import questioner_of
from active_learning.suggesting.sources.chat_prompts import is_outdated, new_state, prompt_of
from active_learning.suggesting.sources.chat_replies import StoredReplies
from active_learning.suggesting.waiting import requested_pages
from annotations.core.snapshot import Snapshot
from api_base.refusals import Conflict
from corpus.models import Page
from formats.annotated.documents import Document
from suggesters.base import SuggesterFailed
from suggesters.chat.questions import Estimate

MOST_COMING_PAGES = 2000
_PAGES_AT_ONCE = 200
_REPLIES_TO_CORRECT_BY = 5


class EstimateScope(models.TextChoices):
    GOLD = "gold"  # the pages that it is scored on
    COMING = "coming"  # the next pages that people are given


@dataclass
class ChatUsage:
    requests: int
    prompt_tokens: int  # as the server counted them; estimated where it did not
    answer_tokens: int
    unusable: int  # pages that were given up


@dataclass
class ChatEstimate:
    version: str  # of the suggester's settings and prompt
    server: str
    model: str
    scope: EstimateScope
    pages: int
    requests: int  # not counting those that are cached
    cached_requests: int
    prompt_tokens: int
    answer_tokens: int
    examples: int
    example_books: list[str]
    outdated: bool  # a new prompt would differ
    instructions: str
    allowed_requests: int  # agreed to, and not yet sent
    used: ChatUsage


def estimate(suggester: Suggester, scope: EstimateScope, count: int) -> ChatEstimate:
    """It sends nothing."""
    needed = _estimate(suggester, _pages_in(suggester, scope, count))
    prompt_factor, answer_factor = _corrections(suggester)
    prompt = prompt_of(suggester)
    waiting = _estimate(suggester, list(requested_pages(suggester).values_list("page", flat=True)))
    allowance = ChatAllowance.objects.filter(suggester=suggester).first()
    return ChatEstimate(
        version=source_of(suggester).version(suggester),
        server=suggester.settings["server"],
        model=suggester.settings["model"],
        scope=scope,
        pages=needed.pages,
        requests=needed.requests,
        cached_requests=needed.cached_requests,
        prompt_tokens=round(needed.prompt_tokens * prompt_factor),
        answer_tokens=round(needed.answer_tokens * answer_factor),
        examples=len(prompt.examples),
        example_books=suggester.state["seen_books"],
        outdated=is_outdated(suggester),
        instructions=prompt.instructions,
        allowed_requests=waiting.requests + (allowance.requests if allowance else 0),
        used=_usage(suggester),
    )


def agree(suggester: Suggester, version: str, scope: EstimateScope, count: int, requests: int) -> None:
    """Takes the figures that the admin was shown. Agreeing twice allows no more than agreeing once."""
    pages = _pages_in(suggester, scope, count)
    needed = _estimate(suggester, pages)
    with transaction.atomic():
        fresh = for_update(suggester)
        source = source_of(fresh)
        if not version == source.version(suggester) == source.version(fresh):
            raise Conflict("The source has been changed since this estimate was made. Look at the new one.")
        if needed.requests > requests:
            raise Conflict(f"It would now take {needed.requests:,} requests. Look at the new estimate.")
        if scope == EstimateScope.COMING:
            ChatAllowance.objects.update_or_create(suggester=fresh, defaults={"requests": needed.requests})
        fresh.store(last_error="")
        queue_pages(fresh, pages if scope == EstimateScope.GOLD else [])


def renew_prompt(suggester: Suggester, content: Content) -> None:
    """Take up the present guidelines, labels and examples. If those are the same, its predictions stand."""
    state = new_state(suggester.project, suggester.settings["examples"])
    with transaction.atomic():
        fresh = for_update(suggester)
        if state["prompt"] == fresh.state["prompt"] and state["label_ids"] == fresh.state["label_ids"]:
            fresh.store(state=state)
        else:
            outdate(fresh)
            source_of(fresh).set_up(fresh, content, state)


def _pages_in(suggester: Suggester, scope: EstimateScope, count: int) -> list[int]:
    if scope == EstimateScope.COMING:
        return pages_in(suggester.project, Scope.COMING, count)
    seen = source_of(suggester).seen(suggester)
    gold = gold_pages(Snapshot.of(suggester.project))
    return unseen_pages(suggester.project, seen, gold)


def _estimate(suggester: Suggester, page_ids: Sequence[int]) -> Estimate:
    try:
        questioner = questioner_of(suggester)
    except SuggesterFailed as error:
        raise Conflict(str(error)) from None
    return questioner.estimate(_documents(suggester, page_ids), StoredReplies(suggester))


def _documents(suggester: Suggester, page_ids: Sequence[int]) -> Iterator[Document]:
    for some in chunked(page_ids, _PAGES_AT_ONCE):
        pages = Page.objects.filter(pk__in=some).select_related("book").defer("layout")
        yield from documents_of(suggester, list(pages))


def _corrections(suggester: Suggester) -> tuple[float, float]:
    """The tokens that this model has used, against those estimated. One that thinks aloud uses many more."""
    counted = suggester.chat_replies.filter(
        model=suggester.settings["model"], prompt_tokens__gt=0, answer_tokens__isnull=False
    )
    sums = counted.aggregate(
        replies=Count("pk"),
        prompt=Sum("prompt_tokens"),
        answer=Sum("answer_tokens"),
        estimated_prompt=Sum("estimated_prompt_tokens"),
        estimated_answer=Sum("estimated_answer_tokens"),
    )
    if sums["replies"] < _REPLIES_TO_CORRECT_BY:
        return 1, 1
    return sums["prompt"] / sums["estimated_prompt"], sums["answer"] / sums["estimated_answer"]


def _usage(suggester: Suggester) -> ChatUsage:
    sums = suggester.chat_replies.aggregate(
        replies=Count("pk"),
        prompt=Sum(Coalesce("prompt_tokens", "estimated_prompt_tokens"), default=0),
        answer=Sum(Coalesce("answer_tokens", "estimated_answer_tokens"), default=0),
    )
    given_up = suggester.waiting_pages.filter(tries__gte=MOST_TRIES).count()
    return ChatUsage(sums["replies"], sums["prompt"], sums["answer"], given_up)
