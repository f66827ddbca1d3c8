"""Keeping a project's pool of pages in step with its collections."""

import math
from collections.abc import Iterable
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from more_itertools import chunked

from annotations.core.items import asks_about_pages, items_of
from annotations.core.locking import locked
from annotations.core.signals import notify, pool_changed
from annotations.models import SERVED, Draw, Opening, PoolPage, Project
from annotations.queue.draws import least_annotators, page_hash, withdraw_queued_draws
from annotations.queue.parts import renew_parts
from corpus.models import Book, Page, TextVersion

_IDS_PER_QUERY = 500


def enrol_new_books(project: Project, most_pages: float = math.inf) -> None:
    """Add the books that are not yet in the pool. It stops after `most_pages`, and leaves the rest to a worker."""
    if not asks_about_pages(project):
        return
    for book in project.waiting_books():
        _enrol(project, book)
        most_pages -= book.page_count
        if most_pages <= 0:
            break


def enrol_added_book(book: Book, **_: Any) -> None:
    for project in book.collection.projects.filter(Q(source_project=None) | Q(texts=book.collection)):
        if asks_about_pages(project):
            _enrol(project, book)


def enrol_pages_with_new_text(book_id: int, page_ids: list[int], **_: Any) -> None:
    """A page that was imported with no text has been left out of the pools that need some."""
    once_empty = TextVersion.objects.filter(page__in=page_ids, number=0, text="").values_list("page", flat=True)
    if not (pages := list(once_empty)):
        return
    for enrolled in Project.objects.filter(books=book_id, source_project=None):
        with locked(enrolled) as project:
            _add_missing(project, Page.objects.filter(pk__in=pages))
            notify(pool_changed, project)


def follow_parts(project: Project, book: Book) -> None:
    """Call it when the source of the project's part may find something else in the book."""
    with locked(project) as project:
        if not project.books.contains(book):  # it is read when it is enrolled
            return
        size_before = project.pool_size
        has_lost_pages = _renew_parts(project, book)
        _add_missing(project, book.pages.all())
        if has_lost_pages or project.pool_size != size_before:
            notify(pool_changed, project)


def _renew_parts(project: Project, book: Book) -> bool:
    """Returns whether any page has lost its part, and so has left the pool."""
    if not project.part or book.collection_id == project.texts_id:
        return False
    lost = renew_parts(project, book)
    if lost:
        withdraw_queued_draws(project, page__in=lost)
        shrink_pool(project, page__in=lost)
    return bool(lost)


def _add_missing(project: Project, pages: QuerySet[Page]) -> None:
    # Asked page by page, or SQLite would go through the whole pool for each book.
    missing = pages.filter(~Exists(project.pool.filter(page=OuterRef("pk"))))
    add_to_pool(project, missing.filter(project.pages_in_part()))


def _enrol(project: Project, book: Book) -> None:
    """Each book has a transaction of its own, so that people can go on labelling meanwhile."""
    with locked(project) as project:
        if not project.books.contains(book) and project.collections.filter(pk=book.collection_id).exists():
            _renew_parts(project, book)
            _add_missing(project, book.pages.all())
            project.books.add(book)
            notify(pool_changed, project)


def add_to_pool(project: Project, pages: QuerySet[Page]) -> None:
    """Add the pages, each with its rank in the project's random order. Needs the project's lock."""
    pages = pages.filter(book__collection__in=list(project.collections.values_list("pk", flat=True)))
    pages = pages.filter(items_of(project).pooled_pages)
    places = pages.values_list("pk", "book__collection__name", "book__identifier", "leaf")
    ranks = {page: page_hash(project.seed, f"{collection}/{book}/{leaf}") for page, collection, book, leaf in places}
    grow_pool(project, [(page, None, rank) for page, rank in ranks.items()])
    for page_ids in chunked(ranks, _IDS_PER_QUERY):
        for draw in project.draws.filter(SERVED, item__in=page_ids):
            _resume(project, draw)


def _resume(project: Project, draw: Draw) -> None:
    """A page that was drawn before its collection was taken back gets the annotators that it still lacks."""
    project.drawn_count += project.pool.filter(item=draw.item).update(drawn=True, rank=draw.rank)
    project.save(update_fields=["drawn_count"])
    planned = least_annotators(project, draw)
    if draw.wanted < planned:
        Opening.objects.bulk_create(Opening(project=project, draw=draw) for _ in range(planned - draw.wanted))
        draw.wanted = planned
        draw.save(update_fields=["wanted"])


def grow_pool(project: Project, items: Iterable[tuple[int, int | None, int]]) -> None:
    """Each item is a page's id, a candidate's id or None, and a rank. Needs the project's lock."""
    pool = [
        PoolPage(project_id=project.pk, page_id=page, candidate_id=candidate, rank=rank)
        for page, candidate, rank in items
    ]
    PoolPage.objects.bulk_create(pool, batch_size=2000)
    project.pool_size += len(pool)
    project.save(update_fields=["pool_size"])


def shrink_pool(project: Project, **which: object) -> None:
    pool = project.pool.filter(**which)
    project.drawn_count -= pool.filter(drawn=True).count()
    removed, _ = pool.delete()
    project.pool_size -= removed
    project.save(update_fields=["drawn_count", "pool_size"])
