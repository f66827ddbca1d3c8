"""The layers that a WebAnno TSV header names, and the annotations in their cells."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from formats.tokens import Token

SPANS = "#T_SP="
CHAINS = "#T_CH="
RELATIONS = "#T_RL="
HEADERS = (SPANS, CHAINS, RELATIONS)
BASE = "BT_"  # a relation layer's last column is headed by this, and the layer whose spans it joins
NO_ANNOTATION = "_"
NO_VALUE = "*"
_SLOT = "ROLE_"  # this feature has a second column, for its targets

_GRAMMAR = re.compile(r"de\.tudarmstadt\..*\.(POS|Lemma|Stem|MorphologicalFeatures|Token|Sentence|Chunk)")
_STACKED = re.compile(r"(?:\\.|[^|\\])+")
_SLOTS = re.compile(r"(?:\\.|[^;\\])+")
_NUMBERED = re.compile(r"((?:\\.|[^\\])*?)\[(\d+)\]")
_IN_CHAIN = re.compile(r"(.*)->(\d+)-(\d+)")
_REFERENCE = re.compile(r"(\d+-\d+(?:\.\d+)?)(?:\[(\d+)(?:_(\d+))?\])?")
_ESCAPE = re.compile(r"\\(->|[][|_;*\\tnrf])")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


def unescaped(value: str) -> str:
    return _ESCAPE.sub(lambda found: _CONTROLS.get(found[1], found[1]), value)


class Reference(NamedTuple):
    """How a cell names an annotation: by its first row and, if that is not enough, by its number."""

    layer: str
    row: str
    number: str


@dataclass(eq=False)
class Annotation:
    start: int
    end: int
    values: dict[str, str] = field(default_factory=dict)  # by feature; only those that were filled in
    slots: dict[tuple[str, Reference], None] = field(default_factory=dict)  # each role, with its target
    chain: str = ""
    ends: tuple[Reference, Reference] | None = None  # a relation's source and target


class Layer:
    """One layer of a file. Call `add` with its cells of each row."""

    def __init__(self, header: str) -> None:
        self.kind = header[: len(SPANS)]
        self.full_name, *self._columns = header.removeprefix(self.kind).strip().rstrip("|").split("|")
        self.name = self.full_name.rpartition(".")[2]
        self.is_grammar = _GRAMMAR.fullmatch(self.full_name) is not None
        self.width = max(1, len(self._columns))
        self._roles = [place for place, name in enumerate(self._columns[:-1]) if name.startswith(_SLOT)]
        self.features = {
            place: name
            for place, name in enumerate(self._columns)
            if place - 1 not in self._roles and not name.startswith((_SLOT, BASE))
        }
        self.annotations: dict[str, Annotation] = {}  # by number, or else by row and place in the cell
        self.by_row: dict[str, list[Annotation]] = defaultdict(list)

    def add(self, cells: list[str], row: str, extent: Token) -> None:
        stacks = [_STACKED.findall(cell.strip()) for cell in cells]
        for place, entries in enumerate(zip_longest(*stacks, fillvalue=NO_ANNOTATION)):
            if all(entry == NO_ANNOTATION for entry in entries):
                continue
            key = f"{row}/{place}"
            if self.kind == RELATIONS:
                self._add_relation(entries, key, row, extent)
            elif self.kind == CHAINS:
                self._add_mention(entries, key, extent)
            else:
                self._add_span(entries, key, row, extent)

    def _annotation(self, key: str, extent: Token) -> Annotation:
        annotation = self.annotations.setdefault(key, Annotation(*extent))
        annotation.end = extent[1]
        return annotation

    def _add_span(self, entries: tuple[str, ...], key: str, row: str, extent: Token) -> None:
        """Each feature's entry bears the number, unless it was edited by hand."""
        columns = self.features or {0: ""}
        numbered = {feature: _value_and_number(entries[column]) for column, feature in columns.items()}
        found = []
        for feature, (value, number) in numbered.items():
            if value != NO_ANNOTATION:
                found.append(self._annotation(number or key, extent))
                if feature and value != NO_VALUE:
                    found[-1].values[feature] = unescaped(value)
        self.by_row[row] += dict.fromkeys(found)
        for annotation in found[:1]:
            annotation.slots |= dict.fromkeys(self._slots(entries))

    def _slots(self, entries: tuple[str, ...]) -> Iterator[tuple[str, Reference]]:
        for column in self._roles:
            feature = self._columns[column].partition(":")[2].partition("_")[0]
            roles = [_value_and_number(role)[0] for role in _SLOTS.findall(entries[column])]
            for role, target in zip_longest(roles, entries[column + 1].split(";"), fillvalue=NO_VALUE):
                if found := _REFERENCE.fullmatch(target):
                    name = feature if role == NO_VALUE else unescaped(role)
                    yield name, Reference(self._columns[column + 1], found[1], found[2] or "")

    def _add_mention(self, entries: tuple[str, ...], key: str, extent: Token) -> None:
        """The number after a mention's type is that of its chain. The second column tells the mentions apart."""
        kind, chain = _value_and_number(entries[0])
        place = _IN_CHAIN.fullmatch(entries[-1])
        annotation = self._annotation(f"{place[2]}-{place[3]}" if place else key, extent)
        annotation.chain = place[2] if place else chain or key
        values = {"referenceType": kind, "referenceRelation": place[1] if place else NO_VALUE}
        annotation.values = {name: unescaped(value) for name, value in values.items() if value != NO_VALUE}

    def _add_relation(self, entries: tuple[str, ...], key: str, row: str, extent: Token) -> None:
        """A relation stands in its target's row, and names its source."""
        annotation = self._annotation(key, extent)
        for column, feature in self.features.items():
            value, _ = _value_and_number(entries[column])
            if value not in (NO_VALUE, NO_ANNOTATION):
                annotation.values[feature] = unescaped(value)
        if self._columns and (found := _REFERENCE.fullmatch(entries[-1])):
            base = self._columns[-1].removeprefix(BASE)
            annotation.ends = Reference(base, found[1], found[2] or ""), Reference(base, row, found[3] or "")


def layers_of(lines: Iterable[str]) -> list[Layer]:
    return [Layer(line) for line in lines if line.startswith(HEADERS)]


def referred_to(reference: Reference, layers: list[Layer]) -> Annotation | None:
    """A slot may take a span of any layer. The number 0 stands for none."""
    of_spans = [layer for layer in layers if layer.kind == SPANS]
    for layer in [each for each in of_spans if each.full_name == reference.layer] or of_spans:
        if reference.number.strip("0"):
            if reference.number in layer.annotations:
                return layer.annotations[reference.number]
        elif layer.by_row.get(reference.row):
            return layer.by_row[reference.row][0]
    return None


def _value_and_number(entry: str) -> tuple[str, str]:
    numbered = _NUMBERED.fullmatch(entry)
    return (numbered[1], numbered[2]) if numbered else (entry, "")
