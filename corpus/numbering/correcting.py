"""Correcting the printed numbers of a run of pages, and undoing that."""

from django.contrib.auth.models import User
from django.db import transaction

from api_base.refusals import Refusal
from corpus.locking import lock_book
from corpus.models import Book, NumberCorrection, NumberSource
from corpus.numbering.storing import renumber
from formats.printed_numbers import Numeral, Style, number_in_label
from operations.recording import record
from operations.steps import Undone, taken_back

NUMBERING = "correct_page_numbers"  # the kind of its operations
_LAST_ROMAN = 399


@transaction.atomic
def correct_numbers(book: Book, first_leaf: int, last_leaf: int, first_number: str, by: User) -> None:
    """Number the pages on from `first_number`. If that is empty they have no numbers. A retry changes nothing."""
    lock_book(book.pk)
    first = _index_of(book, first_leaf)
    last = _index_of(book, last_leaf)
    if last < first:
        raise Refusal(f"Leaf {last_leaf} comes before leaf {first_leaf}.")
    numbers = _counted_from(first_number, last - first + 1)
    corrected = book.pages.filter(index__range=(first, last), number_source=NumberSource.CORRECTED)
    if numbers == list(corrected.order_by("index").values_list("printed_number", flat=True)):
        return
    leaves = f"leaf {first_leaf}" if first == last else f"leaves {first_leaf} to {last_leaf}"
    operation = record(book.collection.job_subject, NUMBERING, _summary(book, leaves, numbers), by)
    correction = book.number_corrections.create(operation=operation, first_index=first, numbers=numbers)
    operation.add_step("numbers_corrected", book_id=book.pk, correction_id=correction.pk)
    renumber(book)


def _index_of(book: Book, leaf: int) -> int:
    index = book.pages.filter(leaf=leaf).values_list("index", flat=True).first()
    if index is None:
        raise Refusal(f"This book has no leaf {leaf}.")
    return index


def _counted_from(typed: str, pages: int) -> list[str]:
    if not typed:
        return [""] * pages
    number = number_in_label(typed) or typed
    if pages == 1:
        return [number]
    first = Numeral.parse(number)
    if not first:
        raise Refusal(f"Pages cannot be counted on from “{typed}”. Give a number such as 43, xii or 3r, or one leaf.")
    if first.style in (Style.ROMAN, Style.CAPITAL_ROMAN) and (first + (pages - 1)).value > _LAST_ROMAN:
        raise Refusal(f"Roman page numbers go up to {_LAST_ROMAN}. Choose fewer leaves.")
    return [str(first + step) for step in range(pages)]


def _summary(book: Book, leaves: str, numbers: list[str]) -> str:
    if not numbers[0]:
        return f"Marked {leaves} of {book} as unnumbered."
    run = numbers[0] if len(numbers) == 1 else f"{numbers[0]} to {numbers[-1]}"
    return f"Numbered {leaves} of {book} as {run}."


def undo_correction(book_id: int, correction_id: int) -> Undone:
    """Later corrections stay in force."""
    book = lock_book(book_id)
    if not book:
        return Undone()
    NumberCorrection.objects.filter(pk=correction_id).delete()
    return taken_back("page number", renumber(book))
