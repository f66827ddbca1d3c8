"""Which books a project's models learn from, and which they are tested on.

A book never changes sides, since a model that goes on from another has read all that the other did.
"""

from collections import Counter

from django.db.models import Q, QuerySet

from active_learning.models import EntityPlan
from annotations.actions.draws import page_hash
from annotations.models import Draw, SuggestionSource
from measures.splits import extend_splits

_BOOKS_FOR_A_TEST = 3
_ONE_IN = 5
_SHARES = {"train": 1 - 1 / _ONE_IN, "test": 1 / _ONE_IN, "dev": 0}


def may_be_a_test(plan: EntityPlan, book: str) -> bool:
    """No model may choose or suggest for such a book, or it would be tested on its own answers."""
    if book in plan.splits:
        return bool(plan.splits[book] == "test")
    return page_hash(plan.project.seed, f"test/{book}") % _ONE_IN == 0


def give_sides(plan: EntityPlan, labelled: QuerySet[Draw]) -> None:
    """To the books that have labels and no side yet. A release's split decides, where there is one."""
    project, sizes = plan.project, Counter(labelled.order_by("rank").values_list("book__identifier", flat=True))
    steered = labelled.filter(
        Q(model_version__isnull=False) | Q(tasks__suggestion_tallies__source=SuggestionSource.MODEL)
    )
    sides = dict.fromkeys(steered.values_list("book__identifier", flat=True), "train")
    sides |= {
        book: "train" if split == "train" else "test" for book, split in project.splits.values_list("book", "split")
    }
    sides |= plan.splits
    shares = _SHARES if len(sizes) >= _BOOKS_FOR_A_TEST else _SHARES | {"test": 0}
    plan.store(splits=sides | extend_splits(sizes, sides, shares))
