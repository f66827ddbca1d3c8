"""Bringing a project's index up to date. It is safe to stop at any point, and to run twice."""

from time import monotonic

from django.db.models import QuerySet
from django.utils import timezone
from more_itertools import chunked

from annotations.core.snapshot import Snapshot
from annotations.models import Project
from corpus.models import Book
from entities.indexing.authority import Authority
from entities.indexing.books import index_book, remove_book
from entities.indexing.fingerprints import fingerprints
from entities.indexing.totals import known_as, store_totals
from entities.models import Name, NameIndex
from jobs.progress import ProgressCallback

_TURN_SECONDS = 60  # and then other jobs of the queue have their turn
_ROWS_AT_ONCE = 200


def update_index(project: Project, report: ProgressCallback) -> tuple[int, int]:
    """Index the changed books, for one turn. Returns how many were indexed, and how many are left."""
    index, _ = NameIndex.objects.get_or_create(project=project)
    row = NameIndex.objects.filter(pk=index.pk)
    # The fingerprints come before all that they stand for, so that a change meanwhile is seen the next time.
    wanted = fingerprints(project, index)
    authority = Authority(project)
    if authority.digest != index.authority_digest:
        _follow_the_authority(project, authority)
        row.update(authority_digest=authority.digest)
    stored = {}
    for indexed in project.indexed_books.only("project", "book", "fingerprint"):
        if indexed.book_id in wanted:
            stored[indexed.book_id] = indexed.fingerprint
        else:
            remove_book(indexed)
    changed = [book for book, fingerprint in wanted.items() if stored.get(book) != fingerprint]
    try:
        done = _index_books(project, {book: wanted[book] for book in changed}, authority, report)
        _count_again(project, authority, row, report)
    finally:
        if changed:
            row.update(changed_at=timezone.now())
    if done == len(changed) and not index.is_built:
        row.update(is_built=True)
    return done, len(changed) - done


def _index_books(project: Project, changed: dict[int, str], authority: Authority, report: ProgressCallback) -> int:
    if not changed:
        return 0
    snapshot = Snapshot.of(project)
    turn_ends = monotonic() + _TURN_SECONDS
    for done, (book_id, fingerprint) in enumerate(changed.items(), start=1):
        if book := Book.objects.filter(pk=book_id).first():
            report((done - 1) / len(changed), f"Indexing {book}")
            index_book(snapshot, book, authority, fingerprint)
        if monotonic() >= turn_ends:
            break
    return done


def _count_again(project: Project, authority: Authority, row: QuerySet[NameIndex], report: ProgressCallback) -> None:
    stale = list(project.names.filter(is_stale=True).order_by("pk").values_list("pk", flat=True))
    for number, ids in enumerate(chunked(stale, _ROWS_AT_ONCE)):
        report(number * _ROWS_AT_ONCE / len(stale), "Counting")
        store_totals(list(Name.objects.filter(pk__in=ids)), authority)
    if stale:
        row.update(changed_at=timezone.now())


def _follow_the_authority(project: Project, authority: Authority) -> None:
    """Mark the books and the names that a change of the authority list affects."""
    lookups = project.indexed_books.values_list("pk", "lookups").iterator(_ROWS_AT_ONCE)
    books = [pk for pk, asked in lookups if not authority.would_answer_the_same(asked)]
    for ids in chunked(books, _ROWS_AT_ONCE):
        project.indexed_books.filter(pk__in=ids).update(fingerprint="")
    of_entities = project.names.filter(entity__isnull=False).values_list("pk", "entity", "known_as")
    renamed = [pk for pk, entity, names in of_entities if names != "\n".join(known_as(authority, entity))]
    for ids in chunked(renamed, _ROWS_AT_ONCE):
        Name.objects.filter(pk__in=ids).update(is_stale=True)
