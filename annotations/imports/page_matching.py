"""Finding the pages that documents belong on, and cutting their spans to fit."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from django.db.models import Exists, OuterRef
from more_itertools import chunked, map_reduce

from annotations.models import Project
from api_base.paging import in_id_order
from corpus.models import Book, Page, TextVersion
from corpus.naming import name_key
from corpus.text_versions.pinning import rewind
from corpus.texts import CutText
from formats.annotated.documents import Document, Span
from formats.annotated.paging import page_ranges
from formats.annotated.relations import follow_targets
from formats.digests import text_digest
from formats.errors import FormatError

_LOOKED_UP_AT_ONCE = 500


class NewPage(NamedTuple):
    """A page of a text that is yet to be stored."""

    text: str
    number: int


@dataclass(frozen=True)
class PageRange:
    """A page, and the part of a document's text that it holds."""

    page: int | NewPage
    start: int = 0
    end: int = 0
    text_version: int = 0  # of the page that has that text


class _NamedPage(NamedTuple):
    id: int
    text: str
    collection: str
    text_version: int


class PageMatcher:
    """A document goes on the page that it names, or else on the pages that have exactly its text, or on new ones.

    The text may be an earlier version of a page that has been corrected since.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._pages = Page.objects.filter(book__collection__projects=project).order_by("pk")
        self._stored: dict[str, list[PageRange]] = {}  # by text
        self._new: dict[str, list[PageRange]] = {}

    def look_up(self, documents: list[Document]) -> None:
        """Find or plan the pages for each text.

        Give all the documents at once, since a new text is cut into pages where nobody's span crosses.
        """
        by_text = map_reduce((each for each in documents if each.text), lambda document: document.text)
        self.find_stored(by_text)
        self._find_scanned(by_text.keys() - self._stored.keys())
        for text in by_text.keys() - self._stored.keys():
            ranges = page_ranges(text, by_text[text])
            self._new[text] = [PageRange(NewPage(text, number), *ends) for number, ends in enumerate(ranges)]

    def find_stored(self, texts: Iterable[str]) -> None:
        """Look for the texts among those that earlier imports of annotations stored."""
        for some in chunked(texts, _LOOKED_UP_AT_ONCE):
            by_digest = {text_digest(text): text for text in some}
            pages = self._pages.filter(document_digest__gt="", document_digest__in=by_digest)
            parts: dict[str, dict[int, PageRange]] = defaultdict(dict)
            for page in pages.defer("layout", "tokens"):
                rewind(page, 0)
                start = page.text_offset or 0
                parts[by_digest[page.document_digest]].setdefault(
                    start, PageRange(page.pk, start, start + len(page.text))
                )
            self._stored |= {text: list(ranges.values()) for text, ranges in parts.items()}

    def _find_scanned(self, texts: set[str]) -> None:
        """Look for the texts among scanned pages. These have no digest, so each one is read."""
        if not texts:
            return
        present = self._pages.values_list("pk", "pk", "text_version", "text")
        earlier = TextVersion.objects.filter(page__in=self._pages).values_list("pk", "page", "number", "text")
        for versions in (present, earlier):
            for some in in_id_order(versions, _LOOKED_UP_AT_ONCE):
                for _, page_id, version, text in some:
                    if text in texts:
                        self._stored.setdefault(text, [PageRange(page_id, 0, len(text), version)])

    def is_new(self, document: Document) -> bool:
        return document.text in self._new

    def cut(self, document: Document) -> CutText:
        """Return a new text with the ranges of its pages, ready to be stored."""
        return CutText(document, [(page_range.start, page_range.end) for page_range in self._new[document.text]])

    def page_id(self, page: int | NewPage) -> int:
        """Return the page's id. A new page has one only after `find_stored` has found its text."""
        stored = self._stored[page.text][page.number].page if isinstance(page, NewPage) else page
        assert isinstance(stored, int)
        return stored

    def unpooled_texts(self, documents: Iterable[Document]) -> set[int]:
        """Return the documents' pages that an undo took out of the pool while their book stayed."""
        page_ids = {
            self.page_id(page_range.page) for each in documents for page_range in self._stored.get(each.text, [])
        }
        pooled = Exists(self._project.pool.filter(page=OuterRef("pk")))
        own = Page.objects.filter(~pooled, book__in=self._project.books.filter(collection=self._project.texts_id))
        return {
            page_id
            for some in chunked(page_ids, _LOOKED_UP_AT_ONCE)
            for page_id in own.filter(pk__in=some).values_list("pk", flat=True)
        }

    def named_page(self, document: Document) -> PageRange | None:
        """Return the page that the document names, if that has or once had its text."""
        for page in self._named_pages(document):
            version = _version_with(page, document.text)
            if version is not None:
                return PageRange(page.id, 0, len(document.text), version)
        return None

    def ranges(self, document: Document) -> list[PageRange]:
        if document.text:
            same = self.named_page(document)
            return [same] if same else self._stored.get(document.text) or self._new[document.text]
        named = self._named_pages(document)
        matches = [page for page in named if page.collection == document.meta.get("collection")] or named
        if len(matches) == 1:
            return [PageRange(matches[0].id, text_version=matches[0].text_version)]
        number = ", ".join(f"{key} {document.meta[key]}" for key in ("leaf", "page_index") if key in document.meta)
        page = f"{document.meta['book']}, {number}"
        if matches:
            raise FormatError(f"{page}, is in several of the project's collections; add a collection column")
        raise FormatError(f"{page}, is not here; check its number, or add its book")

    def _named_pages(self, document: Document) -> list[_NamedPage]:
        """Return the pages that have the document's book and its leaf or index."""
        book = document.meta.get("book")
        for key, field in (("leaf", "leaf"), ("page_index", "index")):
            number = document.meta.get(key)
            if isinstance(book, str) and isinstance(number, int):
                pages = self._pages.filter(book__identifier__in=self._spellings(book), **{field: number})
                return [
                    _NamedPage(*row)
                    for row in pages.values_list("pk", "text", "book__collection__name", "text_version")
                ]
        return []

    def _spellings(self, book: str) -> list[str]:
        """Return the identifier if a book has exactly it, or else those that differ only in case."""
        alike = self._books.get(name_key(book), [])
        return [book] if book in alike else alike

    @cached_property
    def _books(self) -> dict[str, list[str]]:
        """The project's identifiers, by `name_key`."""
        identifiers = Book.objects.filter(collection__projects=self._project).values_list("identifier", flat=True)
        return map_reduce(identifiers, name_key)


def _version_with(page: _NamedPage, text: str) -> int | None:
    if page.text == text:
        return page.text_version
    if not page.text_version:
        return None
    return (
        TextVersion.objects.filter(page=page.id, text=text).order_by("number").values_list("number", flat=True).first()
    )


def spans_by_page(document: Document, ranges: list[PageRange]) -> list[list[Span]]:
    """Divide the document's spans among its pages. A relation between two pages is dropped."""
    by_page = [_spans_in(document, page_range) for page_range in ranges]
    if sum(map(len, by_page)) < len(document.spans):
        raise FormatError(
            "a span crosses the place where this long text was cut into pages when it first came; "
            "undo that import, and import all its annotators' files together"
        )
    return by_page


def _spans_in(document: Document, page_range: PageRange) -> list[Span]:
    """With offsets counted from the page's start."""
    moved = {
        span.place: replace(span, start=span.start - page_range.start, end=span.end - page_range.start)
        for span in document.spans
        if page_range.start <= span.start and span.end <= page_range.end
    }
    return follow_targets(moved.values(), {place: span.place for place, span in moved.items()})
