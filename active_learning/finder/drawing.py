"""Filling a line-roles project's queue with the pages where the finder is least sure of the poems' bounds."""

from itertools import islice
from random import Random
from typing import NamedTuple

from django.db.models import Q

from active_learning.models import SamplingPlan
from annotations.models import RANDOM, DrawState, Project
from annotations.queue.draws import QUEUE_LENGTH, ChosenItem, queue_draws
from ner_model.uncertainty_sampling import mixed_draws
from poems.corrections.page_roles import given_in_force, newest_given
from poems.job_kinds import STARTER
from poems.models import FoundRoles

UNCERTAIN = "uncertain"
_PAGES_CONSIDERED = 500


class _DoubtfulPage(NamedTuple):
    book_id: int
    doubt: float
    finder: str


def fill_role_queue(project: Project, afresh: bool) -> int:
    """With `afresh`, the draws that nobody has been given are replaced. Returns how many were queued.

    While no page is in doubt, as before the poems have been found, the queue stays empty. People then get the pages of
    the random order, and the first doubtful page need not wait behind a queue of them.
    """
    weights = SamplingPlan.of(project).weights
    doubtful = _doubtful_pages(project, include_queued=afresh) if weights[UNCERTAIN] else {}
    if not doubtful:
        return queue_draws(project, [], afresh=afresh)
    versions = {STARTER: 0} | {model.name: model.number for model in project.model_versions.all()}
    draws = mixed_draws(
        {page: each.doubt for page, each in doubtful.items()},
        {page: each.book_id for page, each in doubtful.items()},
        weights[UNCERTAIN] / (weights[UNCERTAIN] + weights[RANDOM]),
        Random(f"{project.seed}/{project.draws.count()}"),
    )
    kept = 0 if afresh else project.draws.filter(state=DrawState.QUEUED).count()
    chosen = []
    for page in islice(draws, max(QUEUE_LENGTH - kept, 0)):
        if page:
            _, doubt, finder = doubtful[page]
            chosen.append(ChosenItem(UNCERTAIN, page, model_version=versions.get(finder), score=doubt))
        else:
            chosen.append(ChosenItem())
    return queue_draws(project, chosen, afresh=afresh)


def _doubtful_pages(project: Project, include_queued: bool) -> dict[int, _DoubtfulPage]:
    """A page that people have given roles, in the poem editor or in another project, is in no doubt."""
    free = Q(drawn=False)
    if include_queued:
        free |= Q(page__in=project.draws.filter(state=DrawState.QUEUED).values("page"))
    found = FoundRoles.objects.filter(page__in=project.pool.filter(free).values("page"), doubt__gt=0)
    rows = found.order_by("-doubt", "page").values_list("page", "page__book", "doubt", "page__book__finding__model")
    pages = {page: _DoubtfulPage(book, doubt, finder) for page, book, doubt, finder in rows[:_PAGES_CONSIDERED]}
    corrected = newest_given(given_in_force().filter(page__in=pages))
    return {page: each for page, each in pages.items() if page not in corrected}
