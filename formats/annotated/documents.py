"""One annotator's work on one text, and what readers and writers share."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from formats.errors import FormatError
from formats.names import some
from formats.plurals import counted
from formats.tokens import Token

LABELLED, SKIPPED, UNLABELLED = STATUSES = ("labelled", "skipped", "unlabelled")
PEOPLE, MACHINE = MAKERS = ("people", "machine")  # the values of `made_by`
OUTSIDE = "O"
_LONGEST_NAME = 40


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
    meta: dict[str, Any] = field(default_factory=dict)  # its id and whatever else its file said of it, as JSON values
    columns: dict[str, list[str]] = field(default_factory=dict)  # such as lemmas: by name, a cell for each token

    @property
    def after_feedback(self) -> bool:
        """Its author had seen what others think, as Scansion's own exports tell."""
        return self.flag("after_feedback")

    @property
    def answered_at(self) -> datetime | None:
        """None if its file has no ISO 8601 time."""
        try:
            given = datetime.fromisoformat(self.time)
            return given.astimezone(UTC) if given.tzinfo else given.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            return None

    def flag(self, name: str) -> bool:
        return str(self.meta.get(name)).lower() in ("true", "1", "yes")


@dataclass
class Notes:
    """The account of a reading or a writing: what was left out or assumed, counted and named."""

    counts: Counter[str] = field(default_factory=Counter, kw_only=True)
    left_out: Counter[str] = field(default_factory=Counter, kw_only=True)  # by kind, such as "Relations"
    _names: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter), kw_only=True, repr=False)

    def note(self, what: str, count: int = 1, name: str = "") -> None:
        """Something was assumed or changed, but not lost."""
        if count:
            self.counts[what] += count
            if name:
                self._names[what][_shown(name)] += count

    def leave_out(self, kind: str, count: int = 1, name: str = "") -> None:
        """Something was met and not used. It is told as in "Relations left out: 3 (knows, wrote)"."""
        if count:
            self.left_out[kind] += count
            self.note(f"{kind} left out", count, name)

    def leave_out_keys(self, kind: str, record: Mapping[str, object], used: Collection[str] = ()) -> None:
        """Each of the record's other keys that holds something."""
        for key, value in record.items():
            if key not in used and holds_something(value):
                self.leave_out(kind, name=key)

    @property
    def notes(self) -> list[str]:
        return [f"{what}: {count}{self._listing(what)}" for what, count in self.counts.items()]

    def _listing(self, what: str) -> str:
        names = [name for name, _ in self._names[what].most_common()]
        return f" ({some(names)})" if names else ""


@dataclass
class Reading(Notes):
    mapping: Mapping[str, str] = field(default_factory=dict)  # whole tags, or labels; O drops a label
    known_labels: Collection[str] = ()  # so that a near miss of one is taken for a slip
    columns: Collection[int] = ()  # of CoNLL's tag columns, from 1; all by default
    text_only: bool = False  # CoNLL then needs no tags, and its tags need not be sound
    scoring: bool = False  # HIPE's tags are then read as its scorer reads them, however ill-formed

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
        self.leave_out("Empty spans", first == last)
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

    @property
    def spans_flattened_away(self) -> int:
        return self.left_out["Overlapping spans"] + self.left_out["Regions"]

    def answered(self, documents: Iterable[Document]) -> Iterator[Document]:
        """For formats in which a skipped text would pass for one with nothing in it."""
        for document in documents:
            if document.status == SKIPPED:
                self.leave_out("Skipped texts")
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


def holds_something(value: object) -> bool:
    return value not in (None, "", [], {})


def _shown(name: str) -> str:
    """A name comes from a file, and goes to a terminal or into the database."""
    return "".join(letter if letter.isprintable() else " " for letter in name[:_LONGEST_NAME])
