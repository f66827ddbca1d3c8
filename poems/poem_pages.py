"""The pages on which poems stand."""

from collections import defaultdict
from dataclasses import dataclass, field

from django.db.models import QuerySet

from poems.models import PoemPart


@dataclass
class PoemPages:
    leaves: list[int] = field(default_factory=list)
    printed_numbers: list[str] = field(default_factory=list)  # one for each leaf


def pages_of_poems(parts: QuerySet[PoemPart]) -> dict[int, PoemPages]:
    """By the poem's id."""
    pages: dict[int, PoemPages] = defaultdict(PoemPages)
    for poem_id, leaf, printed_number in parts.values_list("poem", "page__leaf", "page__printed_number"):
        pages[poem_id].leaves.append(leaf)
        pages[poem_id].printed_numbers.append(printed_number)
    return pages
