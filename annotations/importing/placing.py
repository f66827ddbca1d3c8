"""Finding the pages that documents belong on, and cutting their spans to fit."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from more_itertools import chunked

from annotations.models import Project
from api_base.paging import in_id_order
from corpus.models import Page
from formats.annotated.documents import Document, Span
from formats.digests import text_digest
from formats.errors import FormatError

_LOOKED_UP_AT_ONCE = 500


@dataclass(frozen=True)
class Place:
    page_id: int
    start: int = 0  # the page's range in the document's text
    end: int = 0


class Placer:
    """A document goes on the page that it names, or else on the pages that have exactly its text."""

    def __init__(self, project: Project) -> None:
        self._pages = Page.objects.filter(book__collection__in=project.collections.all()).order_by("pk")
        self._by_text: dict[str, list[Place]] = {}

    def look_up(self, documents: Iterable[Document]) -> None:
        texts = {document.text for document in documents if document.text} - self._by_text.keys()
        for some in chunked(texts, _LOOKED_UP_AT_ONCE):
            batch = {text_digest(text): text for text in some}
            parts: dict[str, dict[int, Place]] = defaultdict(dict)
            for page in self._pages.filter(document_digest__gt="", document_digest__in=batch).only(
                "text", "text_offset", "document_digest"
            ):
                start = page.text_offset or 0
                parts[batch[page.document_digest]].setdefault(start, Place(page.pk, start, start + len(page.text)))
            self._by_text |= {text: list(places.values()) for text, places in parts.items()}
        if others := texts - self._by_text.keys():  # scanned pages have no digest, so all are read, once
            for pages in in_id_order(self._pages.values_list("pk", "text"), _LOOKED_UP_AT_ONCE):
                for page_id, text in pages:
                    if text in others:
                        self._by_text.setdefault(text, [Place(page_id, 0, len(text))])

    def places(self, document: Document) -> list[Place]:
        """Empty for a text that the project does not have."""
        named = self._named_pages(document)
        if document.text or "book" not in document.meta:
            same = [Place(page_id, 0, len(text)) for page_id, text, _ in named if text == document.text]
            return same[:1] or self._by_text.get(document.text, [])
        exact = [page for page in named if page[2] == document.meta.get("collection")] or named
        if len(exact) != 1:
            number = ", ".join(f"{key} {document.meta[key]}" for key in ("leaf", "page_index") if key in document.meta)
            fault = "is in several of the project's collections; add a collection column" if exact else "is not here"
            raise FormatError(f"{document.meta['book']}, {number}, {fault}" + ("" if exact else "; add its book first"))
        return [Place(exact[0][0])]

    def _named_pages(self, document: Document) -> list[tuple[int, str, str]]:
        book = document.meta.get("book")
        for key, field in (("leaf", "leaf"), ("page_index", "index")):
            if isinstance(book, str) and isinstance(number := document.meta.get(key), int):
                pages = self._pages.filter(book__identifier=book, **{field: number})
                return list(pages.values_list("pk", "text", "book__collection__name"))
        return []


def spans_by_place(document: Document, places: list[Place]) -> list[list[Span]]:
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
            "import all its annotators' files together, into a new project"
        )
    return shares
