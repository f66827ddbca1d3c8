"""Working out each page's printed number. A correction outranks the book's files, which outrank what is inferred."""

from collections.abc import Sequence

from corpus.locking import lock_book
from corpus.models import Book, NumberSource, Page, Pagination
from formats.lines import lines_of, unplaced_lines
from formats.running_numbers import combine_numbers, infer_numbers
from operations.models import Operation
from operations.steps import Undone, taken_back


def pagination_of(pages: Sequence[Page]) -> Pagination:
    """For the unsaved pages of an import, whose `printed_number` is the one that their files state."""
    stated = [page.printed_number for page in pages]
    if any(page.document_digest for page in pages):  # separate texts, which are not the pages of a book
        return Pagination(stated=stated, inferred=[""] * len(pages))
    lines = (lines_of(page.with_layout()) if page.text_offset is None else unplaced_lines(page.text) for page in pages)
    return Pagination(stated=stated, inferred=infer_numbers(lines))


def number_pages(pages: Sequence[Page], pagination: Pagination) -> None:
    """Give the pages, which are not saved here, their numbers before any correction."""
    numbers = combine_numbers(pagination.stated, pagination.inferred)
    for page, number, stated in zip(pages, numbers, pagination.stated, strict=True):
        page.printed_number = number
        source = NumberSource.FILES if number == stated else NumberSource.INFERRED
        page.number_source = source if number else ""


def stored_pagination(book: Book) -> Pagination:
    blank = [""] * book.page_count
    return Pagination.objects.filter(book=book).first() or Pagination(book=book, stated=blank, inferred=blank)


def renumber(book: Book) -> int:
    """Bring the stored pages up to date, and return how many changed. The book must be locked."""
    pages = list(book.pages.only("book", "printed_number", "number_source").order_by("index"))
    before = [(page.printed_number, page.number_source) for page in pages]
    number_pages(pages, stored_pagination(book))
    for correction in book.number_corrections.order_by("pk"):
        for page, number in zip(pages[correction.first_index :], correction.numbers, strict=False):
            page.printed_number = number
            page.number_source = NumberSource.CORRECTED
    changed = [
        page for page, was in zip(pages, before, strict=True) if (page.printed_number, page.number_source) != was
    ]
    Page.objects.bulk_update(changed, ["printed_number", "number_source"], 200)
    return len(changed)


def states_other_numbers(book: Book, stated: list[str]) -> bool:
    """Files that state no numbers never erase those of an earlier import."""
    return any(stated) and stated != stored_pagination(book).stated


def update_pagination(book: Book, new: Pagination, operation: Operation | None) -> bool:
    """Take the numbers of a book that is imported again. It must be locked. Returns whether anything changed."""
    stored = stored_pagination(book)
    before = {"stated": stored.stated, "inferred": stored.inferred}
    if any(new.stated):
        stored.stated = new.stated
    if new.inferred.count("") < stored.inferred.count(""):  # as with better OCR
        stored.inferred = new.inferred
    after = {"stated": stored.stated, "inferred": stored.inferred}
    if after == before:
        return False
    stored.save()
    renumber(book)
    if operation:
        operation.add_step("numbers_imported", book_id=book.pk, before=before, after=after)
    return True


def restore_pagination(book_id: int, before: dict[str, list[str]], after: dict[str, list[str]]) -> Undone:
    """Numbers that a later import has changed again are left as they are."""
    book = lock_book(book_id)
    if not book:
        return Undone()
    stored = stored_pagination(book)
    for name in before:
        if getattr(stored, name) == after[name]:
            setattr(stored, name, before[name])
    stored.save()
    return taken_back("page number", renumber(book))
