"""What every suggester is given, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from formats.annotated.documents import Document


@dataclass(frozen=True)
class PredictedSpan:
    start: int  # in code points of the document's text
    end: int
    label: str  # the suggester's own name for it
    score: float | None = None  # from 0 to 1, if the suggester says how sure it is


@dataclass(frozen=True)
class PredictedPage:
    """A suggester's answer for one text. With no spans and no label, it read the text and found nothing."""

    spans: Sequence[PredictedSpan] = ()
    label: str = ""  # for the page as a whole
    score: float | None = None  # of that label
    dropped: int = 0  # how many parts of the answer could not be placed in the text


class SuggesterFailed(Exception):
    """A suggester could not answer. The message is for an admin, and never holds a key."""


class Suggester(Protocol):
    def predict(self, documents: Sequence[Document]) -> list[PredictedPage]:
        """Answer for each document, in order. Any answers that they hold are not read."""
