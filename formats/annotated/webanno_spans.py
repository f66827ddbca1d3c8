"""Making spans of a WebAnno file's annotations. Each feature is taken for a label, a note, a link or an attribute."""

import re
from collections import defaultdict
from typing import Any

from formats.annotated.chains import MENTION, with_chains
from formats.annotated.documents import Attributes, Span
from formats.annotated.reading import Reading
from formats.annotated.spans_by_id import SpansById
from formats.annotated.text_attributes import SET, attribute_value
from formats.annotated.webanno_layers import CHAINS, RELATIONS, SPANS, Annotation, Layer, referred_to
from formats.errors import FormatError

# The layer that we write. Any feature but these is an attribute, whatever its name.
OWN_LAYER = "webanno.custom.Scansion"
LINK = "identifier"
LABEL = "value"
NOTE = "note"
UNSURE = "unsure"

_CHOSEN = "label"  # as in --map Entity.kind=label
_LABEL_NAME = re.compile(r"((named)?_?entity|ner?|span)?_?(value|label|type|tag|category|class|kind)?", re.IGNORECASE)
_NOTE_NAME = re.compile(r"(comment|note|remark|kommentar|commentaire)s?", re.IGNORECASE)
_LINK_NAME = re.compile(r"(?i:(.*_)?(identifier|id|qid|link|uri|url|iri|wikidata))|.*[a-z]I[dD]")
_ADDRESS = re.compile(r"https?://.*")
_UNSET = "false"  # a file has this for every span on which a flag is not set


def spans_of(layers: list[Layer], name: str, text: str, reading: Reading) -> list[Span]:
    spans = SpansById(reading)
    for layer in layers:
        if layer.is_grammar:
            reading.leave_out("Annotations of grammar", len(layer.annotations), name=layer.name)
        elif layer.kind == SPANS:
            feature = _label_feature(layer, reading)
            for annotation in layer.annotations.values():
                spans.add(annotation, _span(layer, annotation, feature, text, reading))
    for layer in layers:
        _read_slots(layer, layers, spans)
        if layer.kind == RELATIONS:
            _read_relations(layer, layers, spans, reading)
    chains = [chain for layer in layers if layer.kind == CHAINS for chain in _chains(layer, text, reading)]
    unchained = spans.spans()
    named = {(span.start, span.end) for span in unchained}
    for mention in (mention for chain in chains for mention in chain):
        if mention.label != MENTION and (mention.start, mention.end) in named:
            reading.leave_out("Types of mentions that are spans of another layer too", name=mention.label)
    return with_chains(unchained, chains, name, text, reading)


def _span(layer: Layer, annotation: Annotation, label_feature: str, text: str, reading: Reading) -> list[Span]:
    values = dict(annotation.values)
    if label_feature and label_feature not in values:
        reading.note("Spans with no label, which were given their layer's name", name=layer.name)
    label = values.pop(label_feature, layer.name)
    fields = _own_fields(values) if layer.full_name == OWN_LAYER else _guessed_fields(values)
    attributes = Attributes.of({name: attribute_value(value) for name, value in values.items() if value != _UNSET})
    return reading.spans(text, annotation.start, annotation.end, label, attributes=attributes, **fields)


def _own_fields(values: dict[str, str]) -> dict[str, Any]:
    """Take the span's own fields out of the values, which leaves its attributes."""
    return {"link": values.pop(LINK, ""), "note": values.pop(NOTE, ""), "unsure": values.pop(UNSURE, "") == SET}


def _guessed_fields(values: dict[str, str]) -> dict[str, Any]:
    """Take the span's note and link out of the values, which leaves its attributes."""
    notes = [values.pop(feature) for feature in list(values) if _NOTE_NAME.fullmatch(feature)]
    links = [feature for feature in values if _LINK_NAME.fullmatch(feature)]
    links += [feature for feature, value in values.items() if _ADDRESS.fullmatch(value)]
    link = values.pop(LINK if LINK in links else links[0]) if links else ""
    return {"link": link, "note": "; ".join(notes)}


def _read_slots(layer: Layer, layers: list[Layer], spans: SpansById) -> None:
    for annotation in layer.annotations.values():
        for role, target in annotation.slots:
            spans.relate(annotation, referred_to(target, layers), role)


def _read_relations(layer: Layer, layers: list[Layer], spans: SpansById, reading: Reading) -> None:
    joined: list[tuple[Annotation, Annotation | None, Annotation | None]] = []
    for annotation in layer.annotations.values():
        ends = [referred_to(end, layers) for end in annotation.ends or ()]
        if ends and all(map(spans.first, ends)):
            joined.append((annotation, ends[0], ends[1]))
        else:  # such as a dependency between two words
            reading.leave_out("Relations", name=layer.name)
    feature = _label_feature(layer, reading) if joined else ""
    for annotation, source, target in joined:
        spans.relate(source, target, annotation.values.get(feature, layer.name))
        for name, value in annotation.values.items():
            if name != feature and value != _UNSET:
                reading.leave_out("Features of relations", name=f"{layer.name}.{name}")


def _chains(layer: Layer, text: str, reading: Reading) -> list[list[Span]]:
    chains: dict[str, list[Span]] = defaultdict(list)
    for annotation in layer.annotations.values():
        label = annotation.values.get("referenceType", MENTION)
        chains[annotation.chain] += reading.spans(text, annotation.start, annotation.end, label)
        if kind := annotation.values.get("referenceRelation"):
            reading.leave_out("Kinds of reference within chains", name=kind)
    return list(chains.values())


def _label_feature(layer: Layer, reading: Reading) -> str:
    """The feature that holds the label. Empty if the layer's own name is the label."""
    features = list(layer.features.values())
    for feature in features:
        if reading.mapping.get(f"{layer.name}.{feature}", "").lower() == _CHOSEN:
            return feature
    if layer.full_name == OWN_LAYER and LABEL in features:
        return LABEL
    named_so = [feature for feature in features if _LABEL_NAME.fullmatch(feature)]
    if len(named_so) == 1:
        return named_so[0]
    possible = [feature for feature in named_so or features if _could_be_label(layer, feature)]
    if len(possible) > 1:
        examples = ", ".join(f"{feature} (such as {_values(layer, feature)[0][:30]!r})" for feature in possible)
        choices = " or ".join(f"--map {layer.name}.{feature}={_CHOSEN}" for feature in possible)
        raise FormatError(f"the label of the layer {layer.name} could be {examples}; say which with {choices}")
    return possible[0] if possible else ""


def _could_be_label(layer: Layer, feature: str) -> bool:
    if _NOTE_NAME.fullmatch(feature) or _LINK_NAME.fullmatch(feature):
        return False
    return not all(_ADDRESS.fullmatch(value) or value in (SET, _UNSET) for value in _values(layer, feature))


def _values(layer: Layer, feature: str) -> list[str]:
    return [each.values[feature] for each in layer.annotations.values() if feature in each.values]
