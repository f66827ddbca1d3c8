"""Books that were stored before their files were read as they are now. People's labels are on those pages."""

from django.db.models import Q

from corpus.models import Book
from corpus.text_versions.reading import imported_text
from formats.books.grouping import BookFiles
from formats.ocr import PLAIN
from formats.ocr.gutenberg import has_boilerplate

BOILERPLATE_KEPT = (
    "it is already here with Project Gutenberg's header and licence, and keeps them, so that its pages and "
    "labels stay as they are; to have it without them, import it into another collection"
)
ORDER_KEPT = (
    "it is already here with its pages in another order than its METS gives, and stays as it is; "
    "to have that order, import it into another collection"
)
_PAGES_AT_EACH_END = 15  # the licence fills about ten


def is_stored_with_boilerplate(book: Book, files: BookFiles) -> bool:
    """As version 0.1.0 stored Project Gutenberg's texts."""
    if not files.whole or not any(file.format is PLAIN for file in files.ocr):
        return False
    at_either_end = Q(index__lt=_PAGES_AT_EACH_END) | Q(index__gte=book.page_count - _PAGES_AT_EACH_END)
    pages = book.pages.filter(at_either_end).order_by("index").defer("layout", "tokens")
    return has_boilerplate("\n\n".join(map(imported_text, pages)))


def is_stored_in_another_order(book: Book, files: BookFiles) -> bool:
    """As when it was imported without its METS. A new version would then put each text on another's page."""
    if not files.volume:
        return False
    listed = [file.stem for page in files.volume.pages if (file := page.text or page.image)]
    stored = list(book.pages.order_by("index").values_list("name", flat=True))
    return listed != stored and sorted(listed) == sorted(stored)
