"""Storing what the finder made of a book, and keeping it in step with the book's text."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q

from corpus.locking import lock_book
from corpus.models import Page, TextVersion
from poems.corrections.assembling import Assembly, assemble_book
from poems.corrections.books import OpenBook
from poems.corrections.places import BEGINNING, stored_bounds
from poems.models import Finding, FoundRoles
from poetry_model.finder.roles import BookRoles, Place, Role
from poetry_model.ocr_quality import ocr_quality


def found_rows(pages: Sequence[Page], found: BookRoles) -> list[FoundRoles]:
    return [
        FoundRoles(
            page_id=page.pk,
            text_version=page.text_version,
            roles=found.roles[index] or [Role.OTHER],
            verse_scores=[round(score, 6) for score in found.verse_scores[index]],
            doubt=found.doubt[index],
            ocr_quality=ocr_quality(page.text),
        )
        for index, page in enumerate(pages)
    ]


@transaction.atomic
def store_found_roles(book_id: int, rows: Sequence[FoundRoles], model: str, file: str) -> None:
    """Replace the finder's roles, and assemble the poems again. People's roles stay as they are."""
    locked = lock_book(book_id)
    if not locked:
        return
    FoundRoles.objects.filter(page__book=book_id).delete()
    FoundRoles.objects.bulk_create(rows, 200)
    finding, _ = Finding.objects.update_or_create(book_id=book_id, defaults={"model": model, "stored_as": file})
    book = OpenBook(locked, finding)
    _close_checked_poems(book)
    _start_poems_after_rejected_lines(book)
    Assembly(book).store()


def _close_checked_poems(book: OpenBook) -> None:
    """A checked poem's own pages are a person's. This keeps the finder from adding a later page's verse to it."""
    checked = book.book.poems.filter(Q(checked_by__isnull=False) | Q(changed_since_check=True))
    bounds = stored_bounds(book.book.pk)
    for poem in checked.values_list("pk", flat=True):
        last = bounds[poem].last
        following = next((place for place in book.verse(last, book.end) if place > last), None)
        if following:
            _start_poem_at(book, following)


def _start_poems_after_rejected_lines(book: OpenBook) -> None:
    """The finder may read verse as going on from lines that people say are no poem. It must not join the poem before.

    A poem that already runs across such lines, as it may across a plate's caption, stays whole.
    """
    if not any(page.given for page in book.page_roles):
        return
    stored = stored_bounds(book.book.pk).values()
    crossed = {page for first, last in stored for page in range(first.page + 1, last.page + 1)}
    for above, below in pairwise(book.verse(BEGINNING, book.end)):
        is_new_crossing = above.page < below.page and below.page not in crossed
        if is_new_crossing and book.given_lines(Role.OTHER, above, below):
            _start_poem_at(book, below)


def _start_poem_at(book: OpenBook, place: Place) -> None:
    """Only the finder's roles are changed, so a join that a person made stands."""
    page = book.page_roles[place.page]
    if page.given or book.role(place) == Role.POEM_START:
        return
    page.roles[place.line] = Role.POEM_START
    stored = book.pages[place.page]
    FoundRoles.objects.filter(page=stored).update(roles=page.roles, text_version=stored.text_version)


@transaction.atomic
def follow_text(book_id: int, page_ids: Collection[int]) -> bool:
    """Assemble the poems from the pages' new text. Returns whether it is other OCR, which the finder has not read."""
    if not lock_book(book_id):
        return False
    newest = TextVersion.objects.filter(page__in=page_ids, number=F("page__text_version"))
    versions = list(newest.select_related("author", "operation__undone_by").defer("layout", "tokens", "ocr_text"))
    qualities = [FoundRoles(page_id=version.page_id, ocr_quality=ocr_quality(version.text)) for version in versions]
    FoundRoles.objects.bulk_update(qualities, ["ocr_quality"], 200)
    is_other_ocr = not all(version.keeps_lines for version in versions)
    authors = {_made_by(version) for version in versions}
    assemble_book(book_id, by=authors.pop() if len(authors) == 1 and not is_other_ocr else None)
    return is_other_ocr


def _made_by(version: TextVersion) -> User | None:
    """The versions that undo an operation have no author of their own."""
    return version.operation.undone_by if version.undoes and version.operation else version.author
