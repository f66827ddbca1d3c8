"""Reading an annotation's results: spans, a class label and a comment. Other kinds are noted as left out."""

from collections import defaultdict

from formats.annotated.documents import Document
from formats.annotated.label_studio.texts import PlainText
from formats.annotated.reading import Reading
from formats.annotated.records import Record, optional_text

_LABELS = ("labels", "hypertextlabels", "htmllabels", "paragraphlabels")
_PLACE = ("start", "end", "startOffset", "endOffset")
_OTHER_VALUES = ("choices", "taxonomy", "rating", "number", "datetime")
_KEYS_OF_REGIONS = {*_LABELS, *_PLACE, *_OTHER_VALUES, "globalOffsets", "text"}
_KEYS_OF_RESULTS = {"id", "from_name", "to_name", "type", "value", "meta", "origin", "readonly", "hidden", "source"}
_NOT_IN_TEXT = ("channel", "instant", "timeserieslabels")  # their starts and ends are times


def read_results(results: list[Record], source: PlainText, document: Document, reading: Reading) -> None:
    regions: dict[str, list[Record]] = defaultdict(list)  # each control has a result of its own for a region
    for result in results:
        value = result.get("value") or {}
        if "start" not in value or any(key in value for key in _NOT_IN_TEXT) or "original_length" in result:
            _read_whole_text(result, value, document, reading)
        elif result.get("to_name") in source.other_texts:
            reading.leave_out("Regions of a task's other texts", name=str(result.get("to_name")))
        else:
            identity = str([result.get("id"), *map(value.get, _PLACE)])
            regions[identity].append(result)
    for region in regions.values():
        _read_region(region, source, document, reading)


def _read_region(results: list[Record], source: PlainText, document: Document, reading: Reading) -> None:
    """If no Labels control marked the region, its taxonomy or its choice is its label."""
    labels = []
    chosen = []
    notes = []
    unsure = False
    for result in results:
        value = result["value"]
        meta = result.get("meta") or {}
        start, end = source.place(value)
        labels += [label for key in _LABELS for label in _as_list(value.get(key))]
        chosen += _chosen(value)
        notes += _as_list(meta.get("text"))
        if isinstance(value.get("text"), list):
            notes += value["text"]
        notes += [f"{key} {value[key]}" for key in ("rating", "number", "datetime") if key in value]
        unsure |= meta.get("unsure") is True
        reading.leave_out_keys("Keys of spans", value, _KEYS_OF_REGIONS)
        reading.leave_out_keys("Keys of spans", result, _KEYS_OF_RESULTS)
        reading.leave_out_keys("Keys of spans", meta, ("text", "unsure", "lead_time"))
    if labels:
        notes += chosen
    elif not chosen:
        reading.leave_out("Regions with no label")
    note = optional_text("; ".join(dict.fromkeys(notes)))
    for label in labels or chosen:
        document.spans += reading.spans(document.text, start, end, label, note=note, unsure=unsure)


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
    elif result.get("type") == "relation":
        reading.leave_out("Relations", name=", ".join(_as_list(result.get("labels"))))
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
