"""Giving a share of a project's draws to the pages on which its sources disagree most."""

from collections.abc import Iterable, Iterator
from random import Random

from django.db.models import QuerySet

from active_learning.models import PageDisagreement
from annotations.models import Project
from annotations.queue.draws import ChosenItem, drawable_pages
from ner_model.uncertainty_sampling import mixed_draws

DISAGREEMENT = "disagreement"


def open_disagreements(project: Project, include_queued: bool = True) -> QuerySet[PageDisagreement]:
    """Those whose pages may still be drawn."""
    return project.disagreements.filter(page__in=drawable_pages(project, include_queued).values("page"))


def with_disagreements(
    project: Project, share: float, usual: Iterable[ChosenItem], include_queued: bool
) -> Iterator[ChosenItem]:
    """Mix them into an endless run of the usual choices. No page is chosen twice."""
    if not share:
        yield from usual
        return
    rows = open_disagreements(project, include_queued).select_related("page__book").order_by("page")
    ranked = {
        row.page_id: row for row in rows.only("project", "score", "sources", "model_version", "page__book__identifier")
    }
    scores = {page: row.score for page, row in ranked.items()}
    books = {page: row.page.book.identifier for page, row in ranked.items()}
    random = Random(f"{DISAGREEMENT}/{project.seed}/{project.draws.count()}")
    others = iter(usual)
    taken = set()
    for page in mixed_draws(scores, books, share, random):
        if page:
            row = ranked[page]
            choice = ChosenItem(DISAGREEMENT, page, query=row.sources, model_version=row.model_version, score=row.score)
        else:
            choice = next(others)
        if choice.item is None or choice.item not in taken:
            taken.add(choice.item)
            yield choice
