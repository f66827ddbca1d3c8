"""Assembling a book's poems from its roles and people's details, and storing them. No model runs here."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import partial

from django.contrib.auth.models import User
from django.db import transaction

from poems.corrections.books import OpenBook
from poems.corrections.details import BookDetails, PlacedDetails
from poems.corrections.places import Bounds, end_of_poem_before
from poems.models import AuthorSource, Poem
from poems.signals import poems_assembled, poems_changed
from poems.storing import Description, store_poems
from poetry_model.finder.poems import FoundPoem, assemble_poems
from poetry_model.finder.roles import Place, Role


@dataclass
class AsChecked:
    """What a poem was when it was checked. It holds no line numbers, since new OCR may change only those."""

    verse: str  # a digest of the lines and their roles
    title_lines: str | None  # a digest; None if the title was typed
    author_lines: str | None  # likewise
    title: str
    author: str
    author_source: str

    def has_same_content(self, other: "AsChecked") -> bool:
        return (self.verse, self.title, self.author) == (other.verse, other.title, other.author)


class Assembly:
    """The poems that a book's present roles and details give. Poems are counted from 0."""

    def __init__(self, book: OpenBook) -> None:
        self._book = book
        self._found = assemble_poems(
            book.lines, book.book_roles(), book.book.creator, book.book.title, book.corrected_lines()
        )
        self._bounds = [_bounds_of(poem) for poem in self._found]
        self._details = BookDetails(book.book.pk, self._bounds)

    def store(self, by: User | None = None) -> None:
        """If `by` made the change, the poems that they had checked themselves stay checked."""
        book = self._book.book
        their_checks = set(book.poems.filter(checked_by=by).values_list("checked_at", flat=True)) if by else set()
        descriptions = []
        for poem in range(len(self._found)):
            description = self._describe(poem)
            details = self._details.of_poem.get(poem)
            if details and details.row.checked_at:
                self._apply_check(poem, description, details, may_renew=details.row.checked_at in their_checks)
            descriptions.append(description)
        page_ids = [page.pk for page in self._book.pages]
        if store_poems(book.pk, page_ids, self._found, self._book.finding.model, descriptions):
            transaction.on_commit(partial(poems_changed.send, Poem, collection_id=book.collection_id))
        transaction.on_commit(lambda: poems_assembled.send(Poem, book_id=book.pk), robust=True)

    def _describe(self, poem: int) -> Description:
        found = self._found[poem]
        description = Description.of(found)
        qualities = (self._book.page_roles[part.page].ocr_quality for part in found.parts)
        description.ocr_quality = min((each for each in qualities if each is not None), default=None)
        row = self._details.row(poem)
        if row and row.as_checked:
            self._keep_as_checked(poem, description, AsChecked(**row.as_checked))
        if (title := self._details.typed_title(poem)) is not None:
            description.title = title
        if (author := self._details.typed_author(poem)) is not None:
            description.author = author
            description.author_source = AuthorSource.PERSON if author else ""
        return description

    def _keep_as_checked(self, poem: int, description: Description, checked: AsChecked) -> None:
        """A later finder may read a title or an author from another page. Only people's changes count here."""
        now = snapshot(self._book, self._bounds, self._details, poem, description)
        if now.title_lines == checked.title_lines:
            description.title = checked.title
        if now.author_lines == checked.author_lines:
            description.author = checked.author
            description.author_source = checked.author_source

    def _apply_check(self, poem: int, description: Description, details: PlacedDetails, *, may_renew: bool) -> None:
        row = details.row
        now = snapshot(self._book, self._bounds, self._details, poem, description)
        if not now.has_same_content(AsChecked(**row.as_checked)):
            first, last = self._bounds[poem]
            has_grown = first < details.bounds.first or last > details.bounds.last
            if has_grown or not may_renew:
                description.changed_since_check = True
                return
            row.pk = None  # saved as a new row of the same correction
            row.as_checked = asdict(now)
            row.save(force_insert=True)
        description.checked_by_id = row.checked_by_id
        description.checked_at = row.checked_at


def _bounds_of(poem: FoundPoem) -> Bounds:
    first = poem.parts[0]
    last = poem.parts[-1]
    return Bounds(Place(first.page, first.lines[0]), Place(last.page, last.lines[-1]))


def snapshot(
    book: OpenBook, bounds: list[Bounds], details: BookDetails, poem: int, description: Description | Poem
) -> AsChecked:
    first, last = bounds[poem]
    before = end_of_poem_before(bounds, poem)
    after = bounds[poem + 1].first if poem + 1 < len(bounds) else book.end
    title_lines = book.given_lines(Role.TITLE, before, first)
    author_lines = book.given_lines(Role.AUTHOR, before, min(after, book.end_of_page(last.page)))
    return AsChecked(
        verse=_digest(book, book.verse(first, last)),
        title_lines=_digest(book, title_lines) if details.typed_title(poem) is None else None,
        author_lines=_digest(book, author_lines) if details.typed_author(poem) is None else None,
        title=description.title,
        author=description.author,
        author_source=description.author_source,
    )


def _digest(book: OpenBook, places: Iterable[Place]) -> str:
    lines = [(book.role(place), book.text(place)) for place in places]
    return hashlib.sha256(json.dumps(lines).encode()).hexdigest()[:20]


@transaction.atomic
def assemble_book(book_id: int, by: User | None = None) -> None:
    """A book that the finder has not read is left for it."""
    if book := OpenBook.locked(book_id):
        Assembly(book).store(by)
