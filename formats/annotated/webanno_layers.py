"""The layers that a WebAnno TSV header names, and which feature of a span layer holds its label."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from formats.annotated.documents import Span
from formats.annotated.reading import Reading
from formats.errors import FormatError

SPANS = "#T_SP="
CHAINS = "#T_CH="
RELATIONS = "#T_RL="
HEADERS = (SPANS, CHAINS, RELATIONS)
_CHOSEN = "label"  # as in --map Entity.kind=label
_SLOT = "ROLE_"  # this feature has a second column, for its targets

_GRAMMAR = re.compile(r"de\.tudarmstadt\..*\.(POS|Lemma|Stem|MorphologicalFeatures|Token|Sentence|Chunk)")
_LABEL_NAME = re.compile(r"((named)?_?entity|ner?|span)?_?(value|label|type|tag|category|class|kind)?", re.IGNORECASE)
_NOTE_NAME = re.compile(r"(comment|note|remark|kommentar|commentaire)s?", re.IGNORECASE)
_LINK_NAME = re.compile(r"(?i:(.*_)?(identifier|id|qid|link|uri|url|iri|wikidata))|.*[a-z]I[dD]")
_ADDRESS = re.compile(r"https?://.*")
_FLAG = re.compile("true|false")

_STACKED = re.compile(r"(?:\\.|[^|\\])+")
_NUMBERED = re.compile(r"(.*?)(?<!\\)\[(\d+)\]")
_ESCAPE = re.compile(r"\\(->|[][|_;*\\tnrf])")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


def unescaped(value: str) -> str:
    return _ESCAPE.sub(lambda found: _CONTROLS.get(found[1], found[1]), value)


@dataclass
class _Annotation:
    start: int
    end: int
    values: dict[str, str] = field(default_factory=dict)  # by feature; only those that were filled in


class Layer:
    """One layer of a file. Call `add` with its cells of each row, and then `spans`."""

    def __init__(self, header: str) -> None:
        self._kind = header[: len(SPANS)]
        full_name, *columns = header.removeprefix(self._kind).strip().rstrip("|").split("|")
        self._name = full_name.rpartition(".")[2]
        self._is_grammar = _GRAMMAR.fullmatch(full_name) is not None
        self.width = max(1, len(columns))
        self._targets = [place + 1 for place, name in enumerate(columns) if name.startswith(_SLOT)]
        self._features = {
            place: name
            for place, name in enumerate(columns)
            if place not in self._targets and not name.startswith(_SLOT)
        }
        self._annotations: dict[str, _Annotation] = {}
        self._links: set[tuple[str, ...]] = set()  # of relations and slots

    def add(self, cells: list[str], start: int, end: int, line: int) -> None:
        if self._kind == RELATIONS:
            self._links.update((str(line), str(place)) for place, _ in enumerate(_entries(cells[-1], line)))
            return
        has_features = self._kind != CHAINS and self._features
        columns = self._features if has_features else {0: ""}
        keys = []
        for column, feature in columns.items():
            for key, value in _entries(cells[column], line):
                keys.append(key)
                annotation = self._annotations.setdefault(key, _Annotation(start, end))
                annotation.end = end
                if feature and value != "*":
                    annotation.values[feature] = unescaped(value)
        for column in self._targets:
            for key, targets in zip(keys, "".join(cells[column : column + 1]).split("|"), strict=False):
                self._links.update((key, str(column), each) for each in targets.split(";") if each[:1].isdigit())

    def spans(self, text: str, reading: Reading) -> list[Span]:
        reading.leave_out("Relations", len(self._links), name=self._name)
        if self._kind == CHAINS:  # a chain's mentions all bear its number
            reading.leave_out("Chains", len(self._annotations), name=self._name)
            return []
        if self._is_grammar:
            reading.leave_out("Annotations of grammar", len(self._annotations), name=self._name)
            return []
        feature = self._label_feature(reading)
        return [span for each in self._annotations.values() for span in self._span(each, feature, text, reading)]

    def _span(self, annotation: _Annotation, label_feature: str, text: str, reading: Reading) -> list[Span]:
        notes = []
        for feature, value in annotation.values.items():
            if feature == label_feature:
                continue
            if _NOTE_NAME.fullmatch(feature):
                notes.append(value)
            elif _LINK_NAME.fullmatch(feature) or _ADDRESS.fullmatch(value):
                reading.leave_out("Links", name=f"{self._name}.{feature}")
            else:
                reading.leave_out("Features", name=f"{self._name}.{feature}")
        if label_feature and label_feature not in annotation.values:
            reading.note("Spans with no label, which were given their layer's name", name=self._name)
        label = annotation.values.get(label_feature, self._name)
        return reading.spans(text, annotation.start, annotation.end, label, note="; ".join(notes))

    def _label_feature(self, reading: Reading) -> str:
        """The feature that holds the label. Empty if the layer's own name is the label."""
        features = list(self._features.values())
        for feature in features:
            if reading.mapping.get(f"{self._name}.{feature}", "").lower() == _CHOSEN:
                return feature
        named_so = [feature for feature in features if _LABEL_NAME.fullmatch(feature)]
        if len(named_so) == 1:
            return named_so[0]
        possible = [feature for feature in named_so or features if self._could_be_label(feature)]
        if len(possible) > 1:
            examples = ", ".join(f"{feature} (such as {self._values(feature)[0][:30]!r})" for feature in possible)
            choices = " or ".join(f"--map {self._name}.{feature}={_CHOSEN}" for feature in possible)
            raise FormatError(f"the label of the layer {self._name} could be {examples}; say which with {choices}")
        return possible[0] if possible else ""

    def _could_be_label(self, feature: str) -> bool:
        if _NOTE_NAME.fullmatch(feature) or _LINK_NAME.fullmatch(feature):
            return False
        return not all(_ADDRESS.fullmatch(value) or _FLAG.fullmatch(value) for value in self._values(feature))

    def _values(self, feature: str) -> list[str]:
        return [each.values[feature] for each in self._annotations.values() if feature in each.values]


def layers_of(lines: Iterable[str]) -> list[Layer]:
    return [Layer(line) for line in lines if line.startswith(HEADERS)]


def _entries(cell: str, line: int) -> Iterator[tuple[str, str]]:
    """Each annotation stacked in the cell: a key that is the same on all of its rows, and its value."""
    for place, entry in enumerate(_STACKED.findall(cell.strip())):
        numbered = _NUMBERED.fullmatch(entry)
        value, key = numbered.groups() if numbered else (entry, f"{line}/{place}")
        if value != "_":
            yield key, value
