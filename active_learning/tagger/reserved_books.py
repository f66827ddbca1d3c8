"""Books that are kept for testing. If a model chose their pages or suggested their spans, it would set its own test."""

from collections.abc import Collection

from annotations.models import Project
from annotations.queue.draws import page_hash
from measures.splits import TRAIN

_RESERVED_ONE_IN = 5  # of the books that have no split yet, so that some are always fit for dev and test


def unreserved_books(project: Project, books: Collection[str]) -> set[str]:
    """Those of the books that a model may choose pages from, and suggest spans for."""
    splits = dict(project.splits.filter(book__in=books).values_list("book", "split"))
    in_train = {book for book, split in splits.items() if split == TRAIN}
    unsplit = [book for book in books if book not in splits]
    return in_train | {book for book in unsplit if page_hash(project.seed, f"test/{book}") % _RESERVED_ONE_IN != 0}


def is_reserved(project: Project, book: str) -> bool:
    return not unreserved_books(project, [book])
