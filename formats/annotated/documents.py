"""One annotator's work on one text, and what readers and writers share."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from formats.errors import FormatError
from formats.plurals import counted
from formats.tokens import Token

LABELLED, SKIPPED, UNLABELLED = STATUSES = ("labelled", "skipped", "unlabelled")
PEOPLE, MACHINE = MAKERS = ("people", "machine")  # the values of `made_by`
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


@dataclass
class Document:
    text: str
    spans: list[Span] = field(default_factory=list)
    name: str = ""
    annotator: str = ""
    status: str = LABELLED  # with no spans, that means that nothing was found
    page_label: str = ""
    comment: str = ""
    time: str = ""  # ISO 8601
    seconds: float = 0
    tokens: list[Token] | None = None  # if its file brought its own
    meta: dict[str, Any] = field(default_factory=dict)

    @property
    def after_feedback(self) -> bool:
        """Its author had seen what others think, as Scansion's own exports tell."""
        return self.flag("after_feedback")

    def flag(self, name: str) -> bool:
        return str(self.meta.get(name)).lower() in ("true", "1", "yes")


@dataclass
class Notes:
    """What was left out or assumed, counted."""

    counts: Counter[str] = field(default_factory=Counter, kw_only=True)

    def note(self, what: str, count: int = 1) -> None:
        if count:
            self.counts[what] += count

    @property
    def notes(self) -> list[str]:
        return [f"{what}: {count}" for what, count in self.counts.items()]


@dataclass
class Reading(Notes):
    mapping: Mapping[str, str] = field(default_factory=dict)  # whole tags, or labels; O drops a label
    known_labels: Collection[str] = ()  # so that a near miss of one is taken for a slip
    columns: Collection[int] = ()  # of CoNLL's tag columns, from 1; all by default
    text_only: bool = False  # CoNLL then needs no tags, and its tags need not be sound

    def spans(self, text: str, start: object, end: object, label: object, **details: Any) -> list[Span]:
        """The span, checked and with its label mapped; none if the mapping drops it."""
        first, last = whole_number(start), whole_number(end)
        if not 0 <= first <= last <= len(text):
            raise FormatError(
                f"the span {first} to {last} does not lie in its text of {counted(len(text), 'character')}"
            )
        if not isinstance(label, str | int) or not str(label).strip():
            raise FormatError(f"the span {first} to {last} has no label")
        name = self.label(label)
        self.note("Empty spans left out", first == last)
        return [] if name == OUTSIDE or first == last else [Span(first, last, name, **details)]

    def label(self, given: object) -> str:
        name = str(given).strip()
        if not "".join(name.split()).isprintable():
            raise FormatError(f"the label {name[:40]!r} has characters that cannot be printed")
        return self.mapping.get(name, name)


@dataclass
class Writing(Notes):
    flatten: bool = False
    scheme: str = "iob2"

    def answered(self, documents: Iterable[Document]) -> Iterator[Document]:
        """For formats in which a skipped text would pass for one with nothing in it."""
        for document in documents:
            if document.status == SKIPPED:
                self.note("Skipped texts left out")
            else:
                yield document


def whole_number(value: object) -> int:
    if isinstance(value, str) and value.strip().isdecimal() and len(value) < 19:
        return int(value)
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 2**62 and value == int(value):
        return int(value)
    raise FormatError(f"{str(value)[:40]!r} is not a whole number")


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def from_utf16(text: str, units: int) -> int:
    """A JavaScript or Java offset, in code points."""
    encoded = text.encode("utf-16-le", "surrogatepass")
    if not 0 <= 2 * units <= len(encoded):
        raise FormatError(f"the offset {units} does not lie in its text of {len(encoded) // 2} UTF-16 units")
    try:
        return len(encoded[: 2 * units].decode("utf-16-le"))
    except UnicodeDecodeError:
        raise FormatError(f"the offset {units} falls inside a character, so it does not count UTF-16 units") from None


def same_words(first: str, second: str) -> bool:
    return "".join(first.split()) == "".join(second.split())
