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
from corpus.models import Book, Page
from corpus.naming import name_key
from corpus.texts import CutText
from formats.annotated.documents import Document, Span
from formats.annotated.paging import page_ranges
from formats.digests import text_digest
from formats.errors import FormatError

_LOOKED_UP_AT_ONCE = 500


class NewPage(NamedTuple):
    """A page of a text that is yet to be stored."""

    text: str
    number: int


@dataclass(frozen=True)
class PageRange:
    page: int | NewPage
    start: int = 0  # the page's range in the document's text
    end: int = 0


class PageMatcher:
    """A document goes on the page that it names, or else on the pages that have exactly its text, or on new ones."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._pages = Page.objects.filter(book__collection__projects=project).order_by("pk")
        self._stored: dict[str, list[PageRange]] = {}  # by text
        self._new: dict[str, list[PageRange]] = {}

    def look_up(self, documents: list[Document]) -> None:
        """A new text is cut into pages with every annotator's spans in mind, so give all the documents at once."""
        versions = map_reduce((each for each in documents if each.text), lambda document: document.text)
        self.find_stored(versions)
        self._find_scanned(versions.keys() - self._stored.keys())
        for text in versions.keys() - self._stored.keys():
            ranges = page_ranges(text, versions[text])
            self._new[text] = [PageRange(NewPage(text, number), *ends) for number, ends in enumerate(ranges)]

    def find_stored(self, texts: Iterable[str]) -> None:
        """Among the texts that came with annotations."""
        for some in chunked(texts, _LOOKED_UP_AT_ONCE):
            by_digest = {text_digest(text): text for text in some}
            pages = self._pages.filter(document_digest__gt="", document_digest__in=by_digest)
            parts: dict[str, dict[int, PageRange]] = defaultdict(dict)
            for page in pages.only("text", "text_offset", "document_digest"):
                start = page.text_offset or 0
                parts[by_digest[page.document_digest]].setdefault(
                    start, PageRange(page.pk, start, start + len(page.text))
                )
            self._stored |= {text: list(places.values()) for text, places in parts.items()}

    def _find_scanned(self, texts: set[str]) -> None:
        """Scanned pages have no digest, so all are read, once."""
        if not texts:
            return
        for pages in in_id_order(self._pages.values_list("pk", "text"), _LOOKED_UP_AT_ONCE):
            for page_id, text in pages:
                if text in texts:
                    self._stored.setdefault(text, [PageRange(page_id, 0, len(text))])

    def is_new(self, document: Document) -> bool:
        return document.text in self._new

    def cut(self, document: Document) -> CutText:
        """Its text, which is new, as it is to be stored."""
        return CutText(document, [(place.start, place.end) for place in self._new[document.text]])

    def page_id(self, page: int | NewPage) -> int:
        """A new page has one once `find_stored` has found its text."""
        stored = self._stored[page.text][page.number].page if isinstance(page, NewPage) else page
        assert isinstance(stored, int)
        return stored

    def unpooled_texts(self, documents: Iterable[Document]) -> set[int]:
        """Their pages that an undo took out of the pool, though their book had to stay."""
        page_ids = {self.page_id(place.page) for each in documents for place in self._stored.get(each.text, [])}
        pooled = Exists(self._project.pool.filter(page=OuterRef("pk")))
        own = Page.objects.filter(~pooled, book__in=self._project.books.filter(collection=self._project.texts_id))
        return {
            page_id
            for some in chunked(page_ids, _LOOKED_UP_AT_ONCE)
            for page_id in own.filter(pk__in=some).values_list("pk", flat=True)
        }

    def places(self, document: Document) -> list[PageRange]:
        named = self._named_pages(document)
        if document.text:
            same = [PageRange(page_id, 0, len(text)) for page_id, text, _ in named if text == document.text]
            return same[:1] or self._stored.get(document.text) or self._new[document.text]
        exact = [page for page in named if page[2] == document.meta.get("collection")] or named
        if len(exact) == 1:
            return [PageRange(exact[0][0])]
        number = ", ".join(f"{key} {document.meta[key]}" for key in ("leaf", "page_index") if key in document.meta)
        page = f"{document.meta['book']}, {number}"
        if exact:
            raise FormatError(f"{page}, is in several of the project's collections; add a collection column")
        raise FormatError(f"{page}, is not here; add its book first")

    def _named_pages(self, document: Document) -> list[tuple[int, str, str]]:
        book = document.meta.get("book")
        for key, field in (("leaf", "leaf"), ("page_index", "index")):
            if isinstance(book, str) and isinstance(number := document.meta.get(key), int):
                pages = self._pages.filter(book__identifier__in=self._spellings(book), **{field: number})
                return list(pages.values_list("pk", "text", "book__collection__name"))
        return []

    def _spellings(self, book: str) -> list[str]:
        """Its own, or else those that differ from it only in case."""
        alike = self._books.get(name_key(book), [])
        return [book] if book in alike else alike

    @cached_property
    def _books(self) -> dict[str, list[str]]:
        """The project's identifiers, by `name_key`."""
        identifiers = Book.objects.filter(collection__projects=self._project).values_list("identifier", flat=True)
        return map_reduce(identifiers, name_key)


def spans_by_place(document: Document, places: list[PageRange]) -> list[list[Span]]:
    shares = [
        [
            replace(span, start=span.start - place.start, end=span.end - place.start)
            for span in document.spans
            if place.start <= span.start and span.end <= place.end
        ]
        for place in places
    ]
    if sum(map(len, shares)) < len(document.spans):
        raise FormatError(
            "a span crosses the place where this long text was cut into pages when it first came; "
            "undo that import, and import all its annotators' files together"
        )
    return shares
