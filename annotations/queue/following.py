"""A project that follows another gets that one's positive pages as they come."""

from typing import Any

from annotations.adjudication.page_outcomes import page_outcomes
from annotations.core import fast_queries
from annotations.core.items import asks_about_pages
from annotations.core.locking import locked
from annotations.models import Project
from annotations.queue.pool import add_to_pool
from corpus.models import Page


def follow_positives(follower: Project, page_id: int | None = None) -> None:
    """Update the pool for one page, or for all. A page that is no longer positive leaves it, unless it was drawn."""
    if not follower.source_project or not asks_about_pages(follower):
        return
    with locked(follower) as project:
        positives = {outcome.page_id for outcome in page_outcomes(follower.source_project, page_id) if outcome.positive}
        pool = project.pool.filter(page=page_id) if page_id else project.pool.all()
        pooled = set(pool.values_list("page", flat=True))
        no_longer_positive = pool.filter(drawn=False, page__in=pooled - positives).exclude(
            page__book__in=project.books.all()
        )
        removed, _ = no_longer_positive.delete()
        project.pool_size -= removed
        add_to_pool(project, Page.objects.filter(pk__in=positives - pooled))


def update_followers(project: Project, page_id: int | None = None, **_: Any) -> None:
    for follower in fast_queries.followers(project.pk):
        follow_positives(follower, page_id)
