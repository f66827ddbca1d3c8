"""Writing WebAnno TSV 3.3, with a file for each document."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import count, pairwise
from pathlib import Path

from formats.annotated.documents import Document, Span
from formats.annotated.losses import without_white_spans
from formats.annotated.offsets import utf16_length
from formats.annotated.relations import numbered_relations
from formats.annotated.text_attributes import SET, attributes_as_text
from formats.annotated.text_files import file_for_each
from formats.annotated.webanno_layers import BASE, NO_ANNOTATION, NO_VALUE, RELATIONS, SPANS
from formats.annotated.webanno_spans import LABEL, LINK, NOTE, OWN_LAYER, UNSURE
from formats.annotated.writing import Writing
from formats.tokens import Token, covering, split_at, tokenize, trimmed

_NAMED_ENTITY = "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity"  # every project of INCEpTION has it
_RELATION_LAYER = "webanno.custom.Relation"
_RESERVED = (LINK, LABEL, NOTE, UNSURE, "begin", "end", "sofa")
_CONTROLS = {"\t": r"\t", "\n": r"\n", "\r": r"\r", "\f": r"\f"}


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    kept = []
    for document in writing.answered(documents):
        if document.text.strip():
            kept.append(without_white_spans(document, writing))
        else:
            writing.leave_out("Texts with no token")
    targets = file_for_each(kept, path, ".tsv", "WebAnno")
    layers = _Layers([span for document in kept for span in document.spans], writing)
    for document, target in zip(kept, targets, strict=True):
        with target.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line}\n" for line in [*layers.header(), *_body(document, layers, writing)])


class _Layers:
    """All the files name the same layers and features, since a project must define those before it takes them."""

    def __init__(self, spans: list[Span], writing: Writing) -> None:
        self._writing = writing
        self._attribute_features: dict[str, str] = {}
        for name in sorted({name for span in spans for name, _ in span.attributes}):
            self._attribute_features[name] = self._new_feature(name)
        self._features = [LINK, LABEL]
        if any(span.note for span in spans):
            self._features.append(NOTE)
        if any(span.unsure for span in spans):
            self._features.append(UNSURE)
        self._features += self._attribute_features.values()
        self._name = _NAMED_ENTITY if self._features == [LINK, LABEL] else OWN_LAYER
        self.has_relations = any(span.relations for span in spans)

    def _new_feature(self, name: str) -> str:
        stem = re.sub(r"\W+", "_", name)
        if not stem[:1].isalpha() or stem.startswith((BASE, "ROLE_")):
            stem = f"attribute_{stem}"
        taken = {*_RESERVED, *self._attribute_features.values()}
        feature = stem if stem not in taken else next(f"{stem}{n}" for n in count(2) if f"{stem}{n}" not in taken)
        if feature != name:
            self._writing.note("Attributes renamed to suit WebAnno", name=f"{name} to {feature}")
        return feature

    def header(self) -> Iterator[str]:
        yield "#FORMAT=WebAnno TSV 3.3"
        yield SPANS + "|".join([self._name, *self._features])
        if self.has_relations:
            yield f"{RELATIONS}{_RELATION_LAYER}|label|{BASE}{self._name}"
        yield ""

    @property
    def width(self) -> int:
        return len(self._features) + (2 if self.has_relations else 0)

    def entries(self, span: Span, number: int) -> list[str]:
        """What the span has in each feature's cell."""
        values = {LINK: span.link, LABEL: span.label, NOTE: span.note, UNSURE: SET if span.unsure else ""}
        values |= {self._attribute_features[name]: value for name, value in attributes_as_text(span, self._writing)}
        return [f"{_escaped(values.get(feature, '')) or NO_VALUE}[{number}]" for feature in self._features]


def _body(document: Document, layers: _Layers, writing: Writing) -> Iterator[str]:
    """A token is cut where a span begins or ends inside it, so no sub-tokens are needed."""
    text = document.text
    extents = [trimmed(text, span.start, span.end) for span in document.spans]
    moved = sum(extent != (span.start, span.end) for extent, span in zip(extents, document.spans, strict=True))
    writing.note("Spans written without the white space at their edges", moved)
    words = covering(text, document.tokens or tokenize(text))
    tokens = split_at(text, words, {edge for extent in extents for edge in extent})
    if text[: tokens[0][0]].lstrip(" ") != "\n" and tokens[0][0]:
        writing.note("Texts whose opening white space will be read back as other white space")
    sentences = list(pairwise([*_sentence_starts(text, tokens), len(tokens)]))
    ids = [f"{number}-{n + 1}" for number, (first, after) in enumerate(sentences, 1) for n in range(after - first)]
    cells = _cells(document.spans, [_covered(tokens, extent) for extent in extents], ids, layers)
    units = 0
    counted_to = 0
    for first, after in sentences:
        text_end = tokens[after][0] - 1 if after < len(tokens) else len(text)
        yield ""
        for line in text[tokens[first][0] : text_end].split("\n"):
            yield "#Text=" + _escaped(line, reserved=r"[\\\t\r\f]")
        for index in range(first, after):
            start, end = tokens[index]
            first_unit = units + utf16_length(text[counted_to:start])
            units = first_unit + utf16_length(text[start:end])
            counted_to = end
            yield "\t".join([ids[index], f"{first_unit}-{units}", _escaped(text[start:end]), *cells[index], ""])


def _sentence_starts(text: str, tokens: list[Token]) -> list[int]:
    """The tokens that start a line. The format keeps only a line break between sentences, so an indent starts none."""
    return [index for index, (start, _) in enumerate(tokens) if not index or text[start - 1] == "\n"]


def _covered(tokens: list[Token], extent: Token) -> range:
    return range(bisect_left(tokens, (extent[0],)), bisect_left(tokens, (extent[1],)))


def _cells(spans: list[Span], covered: list[range], ids: list[str], layers: _Layers) -> list[list[str]]:
    """The annotation cells of each row."""
    stacks: list[list[list[str]]] = [[[] for _ in range(layers.width)] for _ in ids]
    for number, (span, rows) in enumerate(zip(spans, covered, strict=True), start=1):
        entries = layers.entries(span, number)
        for row in rows:
            for stack, entry in zip(stacks[row], entries, strict=False):
                stack.append(entry)
    for source, target, label in numbered_relations(spans):
        *_, labels, sources = stacks[covered[target].start]
        labels.append(_escaped(label))
        sources.append(f"{ids[covered[source].start]}[{source + 1}_{target + 1}]")
    return [["|".join(stack) or NO_ANNOTATION for stack in row] for row in stacks]


def _escaped(value: str, reserved: str = r"->|[][|_;*\\\t\n\r\f]") -> str:
    return re.sub(reserved, lambda found: _CONTROLS.get(found[0], f"\\{found[0]}"), value)
