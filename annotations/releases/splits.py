"""Giving each book its split, once and for good.

Whatever relies on a split stores it first: a training before it learns, and a release before it is published. So a
book that a model has learned is in train already, and no model learns from a book in dev or test.
"""

from collections.abc import Collection, Mapping

from annotations.core.task_kind import kind_of
from annotations.models import BookSplit, Project
from annotations.queue.draws import page_hash
from measures.splits import DEV, TEST, TRAIN, extend_splits

USUAL_SHARE = 0.1  # of the labelled pages, for dev and for test


def proposed_splits(
    project: Project, sizes: Mapping[str, int], dev_share: float, test_share: float, train: Collection[str] = ()
) -> dict[str, str]:
    """Propose a split for each book in `sizes`, which gives its number of pages.

    A book that has a split keeps it. Otherwise it goes to train if it is in `train`, or if a model already knows it.
    """
    for_training = {*train, *kind_of(project).books_known_to_models(project)}
    fixed = dict.fromkeys(for_training, TRAIN) | project.split_by_book()
    shares = {TRAIN: 1 - dev_share - test_share, DEV: dev_share, TEST: test_share}
    in_random_order = sorted(sizes, key=lambda book: page_hash(project.seed, f"split/{book}"))
    shuffled = {book: sizes[book] for book in in_random_order}
    splits = fixed | extend_splits(shuffled, fixed, shares)
    return {book: splits[book] for book in sizes}


def store_splits(project: Project, splits: Mapping[str, str]) -> None:
    """Store the splits of the books that have none yet. Needs the project's lock."""
    new = sorted(splits.keys() - project.split_by_book().keys())
    BookSplit.objects.bulk_create(BookSplit(project=project, book=book, split=splits[book]) for book in new)
