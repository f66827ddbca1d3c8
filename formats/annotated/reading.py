"""The options for reading annotation files, and the notes on what was left out."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from formats.annotated.documents import OUTSIDE, Span
from formats.annotated.offsets import whole_number
from formats.errors import FormatError
from formats.messages import counted
from formats.notes import Notes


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
