"""The books that a project's entity model must keep away from, or it would be tested on its own answers."""

from collections.abc import Collection

from active_learning.models import EntityPlan
from annotations.models import Project
from annotations.queue.draws import page_hash
from measures.splits import TRAIN

_ONE_IN = 5  # of the books with no split yet, so that some are always fit for dev and test


def open_to_models(project: Project, books: Collection[str]) -> set[str]:
    """Those of the books that a model may choose pages from, and suggest spans for."""
    splits = dict(project.splits.filter(book__in=books).values_list("book", "split"))
    unreserved = {book for book in books if book not in splits and page_hash(project.seed, f"test/{book}") % _ONE_IN}
    return unreserved | {book for book, split in splits.items() if split == TRAIN}


def may_be_a_test(plan: EntityPlan, book: str) -> bool:
    return not open_to_models(plan.project, [book])
