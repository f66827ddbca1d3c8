"""Books that were stored with Project Gutenberg's header and licence, as version 0.1.0 stored them."""

from django.db.models import Q

from corpus.models import Book
from corpus.text_versions.reading import imported_text
from formats.ocr.gutenberg import has_boilerplate

KEPT_NOTE = (
    "it is already here with Project Gutenberg's header and licence, and keeps them, so that its pages and "
    "labels stay as they are; to have it without them, import it into another collection"
)
_PAGES_AT_EACH_END = 15  # the licence fills about ten


def is_stored_with_boilerplate(book: Book) -> bool:
    at_either_end = Q(index__lt=_PAGES_AT_EACH_END) | Q(index__gte=book.page_count - _PAGES_AT_EACH_END)
    pages = book.pages.filter(at_either_end).order_by("index").defer("layout", "tokens")
    return has_boilerplate("\n\n".join(map(imported_text, pages)))
