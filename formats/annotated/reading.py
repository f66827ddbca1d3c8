"""The options for reading annotation files, and the notes on what was left out."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from formats.annotated.documents import OUTSIDE, Span
from formats.annotated.offsets import whole_number
from formats.errors import FormatError
from formats.messages import counted
from formats.notes import Notes


@dataclass
class Reading(Notes):
    mapping: Mapping[str, str] = field(default_factory=dict)  # renames whole tags or labels; to O drops a label
    known_labels: Collection[str] = ()  # a label that nearly matches one is reported as a typo
    columns: Collection[int] = ()  # which tag columns to read, counted from 1; all by default
    text_only: bool = False  # ignore the tags of CoNLL, which may then be missing or malformed
    scoring: bool = False  # read HIPE's tags as its scorer does, even if they are malformed
    keeps_order: bool = False  # leave the spans of JSON Lines and Parquet in the order of their file
    # When to read Label Studio's predictions in place of its annotations. "alone" is for a file with no annotations.
    predictions: Literal["never", "alone", "instead"] = "never"

    def spans(self, text: str, start: object, end: object, label: object, **details: Any) -> list[Span]:
        """A list with the span, checked and with its label mapped. It is empty if the span is dropped."""
        first = whole_number(start)
        last = whole_number(end)
        if not 0 <= first <= last <= len(text):
            raise FormatError(
                f"the span {first} to {last} does not lie in its text of {counted(len(text), 'character')}"
            )
        if not isinstance(label, str | int) or not str(label).strip():
            raise FormatError(f"the span {first} to {last} has no label")
        name = self.label(label)
        if first == last:
            self.leave_out("Empty spans")
        return [] if name == OUTSIDE or first == last else [Span(first, last, name, **details)]

    def label(self, given: object) -> str:
        name = str(given).strip()
        if not "".join(name.split()).isprintable():
            raise FormatError(f"the label {name[:40]!r} has characters that cannot be printed")
        return self.mapping.get(name, name)
