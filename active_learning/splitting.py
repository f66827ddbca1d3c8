"""Giving labelled books their splits before a model learns from any of them."""

from collections import Counter
from collections.abc import Collection, Mapping

from annotations.core.locking import locked
from annotations.models import LABELLED_WORK, Project
from annotations.releases.actions import store_splits_of_queued_releases
from annotations.releases.splits import USUAL_SHARE, proposed_splits, store_splits

_BOOKS_FOR_TEST = 3  # with fewer labelled books than this, all are needed for training
_BOOKS_FOR_DEV = 5


def split_for_training(project: Project, sizes: Mapping[str, int], train: Collection[str] = ()) -> dict[str, str]:
    """Store and return a split for each book in `sizes`. Books in `train` that have no split yet go to train."""
    store_splits_of_queued_releases(project)
    dev_share = USUAL_SHARE if len(sizes) >= _BOOKS_FOR_DEV else 0
    test_share = USUAL_SHARE if len(sizes) >= _BOOKS_FOR_TEST else 0
    with locked(project) as project:
        splits = proposed_splits(project, sizes, dev_share, test_share, train)
        store_splits(project, splits)
    return splits


def split_labelled_books(project: Project) -> dict[str, str]:
    books = dict(project.tasks.filter(LABELLED_WORK).values_list("draw", "draw__book__identifier"))
    return split_for_training(project, Counter(books.values()))
