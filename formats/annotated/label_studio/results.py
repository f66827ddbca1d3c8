"""Reading an annotation's results: spans, relations, a class label and a comment. Other kinds are noted as left out."""

from collections import defaultdict
from typing import Any

from formats.annotated.documents import MACHINE, Attributes, Document, Span
from formats.annotated.label_studio.controls import LINK_NAME, NOTE_NAME, chosen_value
from formats.annotated.label_studio.texts import PlainText
from formats.annotated.reading import Reading
from formats.annotated.records import Record, optional_text
from formats.annotated.scores import score_of
from formats.annotated.spans_by_id import SpansById

_LABELS = ("labels", "hypertextlabels", "htmllabels", "paragraphlabels")
_PLACE = ("start", "end", "startOffset", "endOffset")
_MEASURES = ("rating", "number", "datetime")
_OTHER_VALUES = ("choices", "taxonomy", *_MEASURES)
_KEYS_OF_REGIONS = {*_LABELS, *_PLACE, *_OTHER_VALUES, "globalOffsets", "text"}
_KEYS_OF_RESULTS = {"id", "from_name", "to_name", "type", "value", "meta", "origin", "readonly", "hidden", "source"}
_NOT_IN_TEXT = ("channel", "instant", "timeserieslabels")  # their starts and ends are times


def read_results(results: list[Record], source: PlainText, document: Document, reading: Reading) -> None:
    regions: dict[str, list[Record]] = defaultdict(list)  # each control has a result of its own for a region
    relations = []
    for result in results:
        value = result.get("value") or {}
        if result.get("type") == "relation":
            relations.append(result)
        elif "start" not in value or any(key in value for key in _NOT_IN_TEXT) or "original_length" in result:
            _read_whole_text(result, value, document, reading)
        elif result.get("to_name") in source.other_texts:
            reading.leave_out("Regions of a task's other texts", name=str(result.get("to_name")))
        else:
            identity = str([result.get("id"), *map(value.get, _PLACE)])
            regions[identity].append(result)
    spans = SpansById(reading)
    has_scores = document.meta.get("made_by") == MACHINE  # a person who accepts a prediction inherits its score
    for region in regions.values():
        spans.add(str(region[0].get("id")), _region_spans(region, source, has_scores, reading))
    for relation in relations:
        _read_relation(relation, spans)
    document.spans = spans.spans()


def _read_relation(relation: Record, spans: SpansById) -> None:
    """An arrow that points both ways is two relations, as is one with two labels."""
    right = (str(relation.get("from_id", "")), str(relation.get("to_id", "")))
    left = (right[1], right[0])
    for source, target in {"left": [left], "bi": [right, left]}.get(str(relation.get("direction")), [right]):
        for label in _as_list(relation.get("labels")) or [""]:
            spans.relate(source, target, label)


def _region_spans(results: list[Record], source: PlainText, has_scores: bool, reading: Reading) -> list[Span]:
    """If no Labels control marked the region, its first taxonomy or choice is its label."""
    labels = [label for result in results for key in _LABELS for label in _as_list(result["value"].get(key))]
    links = []
    notes = []
    attributes: dict[str, Any] = {}
    unsure = False
    score = None
    for result in results:
        value = result["value"]
        meta = result.get("meta") or {}
        start, end = source.place(value)
        control = optional_text(result.get("from_name"))
        notes += _as_list(meta.get("text"))
        unsure |= meta.get("unsure") is True
        attributes |= meta.get("attributes") or {}
        if LINK_NAME.fullmatch(control) and (entered := _chosen(value) + _typed(value)):
            links += [link for each in entered if (link := optional_text(each).strip())]
        elif not labels and _chosen(value):
            labels = _chosen(value)
        elif NOTE_NAME.fullmatch(control) or not control:
            notes += _chosen(value) + _typed(value) + [f"{key} {value[key]}" for key in _MEASURES if key in value]
        elif (attribute := _attribute(control, value)) is not None:
            attributes[control] = attribute
        if has_scores and score is None:
            score = score_of(result.get("score", value.get("score")), reading)
        also_read = {"score"} if has_scores else set()
        reading.leave_out_keys("Keys of spans", value, _KEYS_OF_REGIONS | also_read)
        reading.leave_out_keys("Keys of spans", result, _KEYS_OF_RESULTS | also_read)
        reading.leave_out_keys("Keys of spans", meta, ("text", "unsure", "attributes", "lead_time"))
    if not labels:
        reading.leave_out("Regions with no label")
    for link in links[1:]:
        reading.leave_out("Further links of one span", name=link)
    fields = {
        "note": optional_text("; ".join(dict.fromkeys(notes))),
        "unsure": unsure,
        "link": links[0] if links else "",
        "attributes": Attributes.of(attributes),
        "score": score,
    }
    return [span for label in labels for span in reading.spans(source.text, start, end, label, **fields)]


def _attribute(control: str, value: Record) -> Any:
    """What was entered in one control of a region, or None."""
    if chosen := _chosen(value):
        return chosen_value(control, list(map(optional_text, chosen)))
    if typed := _typed(value):
        return optional_text("; ".join(typed))
    return next((value[key] for key in _MEASURES if key in value), None)


def _typed(value: Record) -> list[str]:
    """A TextArea's entries. They take the place of the words that a region quotes."""
    typed = value.get("text")
    return typed if isinstance(typed, list) else []


def _read_whole_text(result: Record, value: Record, document: Document, reading: Reading) -> None:
    is_a_shape = "x" in value or "points" in value
    chosen = [] if is_a_shape else _chosen(value)
    if len(chosen) == 1 and not document.page_label:
        document.page_label = reading.label(chosen[0])
    elif chosen:
        for label in chosen:
            reading.leave_out("Further class labels", name=str(label))
    elif value.keys() == {"text"}:
        document.comment = optional_text("\n".join(filter(None, [document.comment, *_as_list(value["text"])])))
    else:
        reading.leave_out("Other kinds of result", name=str(result.get("type") or result.get("from_name") or ""))


def _chosen(value: Record) -> list[str]:
    """The chosen values. A choice from a tree is given as its whole path, as in PER/Poet."""
    choices = _as_list(value.get("choices")) + _as_list(value.get("taxonomy"))
    return ["/".join(map(str, choice)) if isinstance(choice, list) else choice for choice in choices]


def _as_list(value: object) -> list[str]:
    if value is None:
        return []
    return value if isinstance(value, list) else [str(value)]
