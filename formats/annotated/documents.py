"""Spans and documents, which every annotation format is read into and written from."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from formats.tokens import Token

LABELLED = "labelled"
SKIPPED = "skipped"
UNLABELLED = "unlabelled"
STATUSES = (LABELLED, SKIPPED, UNLABELLED)

PEOPLE = "people"
MACHINE = "machine"
MAKERS = (PEOPLE, MACHINE)  # the values of `made_by`

OUTSIDE = "O"


@dataclass(frozen=True, order=True)
class Span:
    start: int  # in code points
    end: int
    label: str
    note: str = ""
    unsure: bool = False
    region: bool = False  # it marks whole lines, such as POETRY, rather than an entity
    boxes: tuple[tuple[int, ...], ...] = ()  # on the scan, one for each line
    # Its words were corrected after it was marked. That is no difference between two answers.
    text_changed: bool = field(default=False, compare=False)


@dataclass
class Document:
    """One annotator's work on one text."""

    text: str
    spans: list[Span] = field(default_factory=list)
    name: str = ""
    annotator: str = ""
    status: str = LABELLED  # labelled with no spans means that nothing was found
    page_label: str = ""
    comment: str = ""
    time: str = ""  # ISO 8601
    seconds: float = 0
    tokens: list[Token] | None = None  # if its file brought its own
    meta: dict[str, Any] = field(default_factory=dict)  # its id and whatever else its file said of it, as JSON values
    columns: dict[str, list[str]] = field(default_factory=dict)  # such as lemmas: by name, a cell for each token

    @property
    def after_feedback(self) -> bool:
        """Whether the annotator had seen other people's answers. Scansion's own exports record this."""
        return self.flag("after_feedback")

    @property
    def answered_at(self) -> datetime | None:
        """When the answer was made, in UTC. None if the file gives no ISO 8601 time."""
        try:
            given = datetime.fromisoformat(self.time)
            return given.astimezone(UTC) if given.tzinfo else given.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            return None

    def flag(self, name: str) -> bool:
        return str(self.meta.get(name)).lower() in ("true", "1", "yes")
