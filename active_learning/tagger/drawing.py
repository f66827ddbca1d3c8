"""Filling a span project's queue, from the pages that its model has read."""

from itertools import islice
from random import Random

from django.db.models import Q, QuerySet

from active_learning.models import EntityModel, EntityPlan
from active_learning.tagger.reserved_books import unreserved_books
from active_learning.tagger.suggestions import Tagger, own_tagger
from annotations.core import fast_queries
from annotations.models import DrawState, PoolPage, Project
from annotations.queue.draws import QUEUE_LENGTH, ChosenItem, queue_draws
from ner_model.uncertainty_sampling import mixed_draws

UNCERTAIN = "uncertain"


def drawable_pages(plan: EntityPlan, include_queued: bool = True) -> QuerySet[PoolPage]:
    """Held-out books are left out, since a model must not choose its own test."""
    project = plan.project
    free = Q(drawn=False)
    if include_queued:
        free |= Q(page__in=project.draws.filter(state=DrawState.QUEUED).values("page"))
    return project.pool.filter(free).exclude(page__book__identifier__in=project.held_out_books())


def draws_by_model(project: Project) -> bool:
    """Whether a model chooses some of its pages. If not, it needs no queue, and follows the random order."""
    if EntityPlan.of(project).uncertain_share <= 0:
        return False
    return bool(fast_queries.any_id_of_project.of(EntityModel)(project.pk))


def fill_span_queue(project: Project, afresh: bool) -> int:
    """With `afresh`, the draws that nobody has been given are replaced. Returns how many were queued."""
    plan = EntityPlan.of(project)
    if not draws_by_model(project):
        return queue_draws(project, [], afresh=afresh)
    tagger = own_tagger(plan)
    uncertain = _uncertain_pages(plan, tagger, include_queued=afresh) if tagger else []
    scores = {page: score for page, _, score in uncertain}
    books = {page: book for page, book, _ in uncertain}
    kept = 0 if afresh else project.draws.filter(state=DrawState.QUEUED).count()
    random = Random(f"{project.seed}/{project.draws.count()}")
    chosen = []
    for page in islice(mixed_draws(scores, books, plan.uncertain_share, random), max(QUEUE_LENGTH - kept, 0)):
        if page and tagger:
            chosen.append(ChosenItem(UNCERTAIN, page, model_version=int(tagger.version), score=scores[page]))
        else:
            chosen.append(ChosenItem())
    return queue_draws(project, chosen, afresh=afresh)


def _uncertain_pages(plan: EntityPlan, tagger: Tagger, include_queued: bool) -> list[tuple[int, str, float]]:
    """The page, book and uncertainty of each page that the model may choose."""
    drawable = drawable_pages(plan, include_queued).values("page")
    predictions = tagger.predictions(plan.project).filter(page__in=drawable, uncertainty__gt=0)
    rows = list(predictions.order_by("page").values_list("page", "page__book__identifier", "uncertainty"))
    allowed = unreserved_books(plan.project, {book for _, book, _ in rows})
    return [(page, book, score) for page, book, score in rows if book in allowed]
