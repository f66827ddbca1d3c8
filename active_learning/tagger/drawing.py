"""Filling a span project's queue, from the pages that its model has read."""

from itertools import islice
from random import Random

from django.db.models import Q, QuerySet

from active_learning.models import EntityModel, EntityPlan
from active_learning.tagger.reserved_books import open_to_models
from active_learning.tagger.suggestions import own_tagger
from annotations.core import fast_queries
from annotations.models import DrawState, PoolPage, Project
from annotations.queue.draws import QUEUE_LENGTH, ChosenItem, queue_draws
from ner_model.uncertainty_sampling import mixed_draws

UNCERTAIN = "uncertain"


def drawable_pages(plan: EntityPlan, queued_too: bool = True) -> QuerySet[PoolPage]:
    """Not those of held-out books: a model must not choose its own test."""
    queued = plan.project.draws.filter(state=DrawState.QUEUED).values("page")
    free = plan.project.pool.filter(Q(drawn=False) | Q(page__in=queued) if queued_too else Q(drawn=False))
    return free.exclude(page__book__identifier__in=plan.project.held_out_books())


def draws_by_model(project: Project) -> bool:
    """Otherwise it needs no queue: each page is the next of the random order."""
    return EntityPlan.of(project).uncertain_share > 0 and bool(
        fast_queries.any_id_of_project.of(EntityModel)(project.pk)
    )


def fill_span_queue(project: Project, afresh: bool) -> int:
    """With `afresh`, the draws that nobody has been given are replaced. Returns how many were queued."""
    plan = EntityPlan.of(project)
    if not draws_by_model(project):
        return queue_draws(project, [], afresh=afresh)
    tagger, rows = own_tagger(plan), []
    if tagger:
        unsure = tagger.predictions(project).filter(page__in=drawable_pages(plan, afresh).values("page"))
        found = (
            unsure.filter(uncertainty__gt=0)
            .order_by("page")
            .values_list("page", "page__book__identifier", "uncertainty")
        )
        allowed = open_to_models(project, {book for _, book, _ in found})
        rows = [(page, book, score) for page, book, score in found if book in allowed]
    scores, books = {page: score for page, _, score in rows}, {page: book for page, book, _ in rows}
    wanted = QUEUE_LENGTH - (0 if afresh else project.draws.filter(state=DrawState.QUEUED).count())
    random = Random(f"{project.seed}/{project.draws.count()}")
    choices = [
        ChosenItem(UNCERTAIN, page, model_version=int(tagger.version), score=scores[page])
        if page and tagger
        else ChosenItem()
        for page in islice(mixed_draws(scores, books, plan.uncertain_share, random), max(wanted, 0))
    ]
    return queue_draws(project, choices, afresh=afresh)
