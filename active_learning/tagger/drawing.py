"""Filling a span project's queue, from the pages that its model has read."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from active_learning.evidence.drawing import with_disagreements
from active_learning.models import EntityModel, EntityPlan
from active_learning.tagger.reserved_books import unreserved_books
from active_learning.tagger.suggestions import Tagger, own_tagger
from annotations.core import fast_queries
from annotations.models import DrawState, Project
from annotations.queue.draws import QUEUE_LENGTH, ChosenItem, drawable_pages, queue_draws
from ner_model.uncertainty_sampling import mixed_draws

UNCERTAIN = "uncertain"


def needs_a_queue(project: Project) -> bool:
    """Whether a model or disagreement chooses some of its pages. If not, it follows the random order."""
    plan = EntityPlan.of(project)
    if plan.disagreement_share:
        return True
    return plan.uncertain_share > 0 and bool(fast_queries.any_id_of_project.of(EntityModel)(project.pk))


def fill_span_queue(project: Project, afresh: bool) -> int:
    """With `afresh`, the draws that nobody has been given are replaced. Returns how many were queued."""
    if not needs_a_queue(project):
        return queue_draws(project, [], afresh=afresh)
    plan = EntityPlan.of(project)
    kept = 0 if afresh else project.draws.filter(state=DrawState.QUEUED).count()
    choices = with_disagreements(project, plan.disagreement_share, _usual_choices(plan, afresh), include_queued=afresh)
    return queue_draws(project, list(islice(choices, max(QUEUE_LENGTH - kept, 0))), afresh=afresh)


def _usual_choices(plan: EntityPlan, include_queued: bool) -> Iterator[ChosenItem]:
    project = plan.project
    tagger = own_tagger(plan)
    uncertain = _uncertain_pages(plan, tagger, include_queued) if tagger else []
    scores = {page: score for page, _, score in uncertain}
    books = {page: book for page, book, _ in uncertain}
    random = Random(f"{project.seed}/{project.draws.count()}")
    for page in mixed_draws(scores, books, plan.uncertain_share, random):
        if page and tagger:
            yield ChosenItem(UNCERTAIN, page, model_version=int(tagger.version), score=scores[page])
        else:
            yield ChosenItem()


def _uncertain_pages(plan: EntityPlan, tagger: Tagger, include_queued: bool) -> list[tuple[int, str, float]]:
    """The page, book and uncertainty of each page that the model may choose."""
    drawable = drawable_pages(plan.project, include_queued).values("page")
    predictions = tagger.predictions(plan.project).filter(page__in=drawable, uncertainty__gt=0)
    rows = list(predictions.order_by("page").values_list("page", "page__book__identifier", "uncertainty"))
    allowed = unreserved_books(plan.project, {book for _, book, _ in rows})
    return [(page, book, score) for page, book, score in rows if book in allowed]
