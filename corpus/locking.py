"""The lock on a book. Whatever also locks its pages takes this first."""

from corpus.models import Book


def lock_book(book_id: int) -> Book | None:
    """Whatever changes a book's page numbers or poems holds this lock. The book may have been deleted."""
    return Book.objects.select_for_update(no_key=True).filter(pk=book_id).first()
