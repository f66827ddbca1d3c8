"""Telling which tool wrote a JSON file by the keys of its records. Any other key may be metadata."""

from itertools import islice

from formats.annotated.records import Record, records
from formats.annotated.web_annotation.shapes import is_web_annotation
from formats.errors import FormatError

_RECORDS_LOOKED_AT = 200


def format_of_json(text: str) -> str:
    kinds = (_format_of(record) for _, record in islice(records(text), _RECORDS_LOOKED_AT))
    return next(filter(None, kinds), "jsonl")


def _format_of(record: Record) -> str | None:
    keys = record.keys()
    has_spans = isinstance(record.get("spans"), list)
    if is_web_annotation(record):
        return "web-annotation"
    if isinstance(record.get("data"), dict) and "text" not in keys:
        return "label-studio"
    if keys & {"_input_hash", "_task_hash"} or record.get("answer") in ("accept", "reject", "ignore"):
        return "prodigy"
    if "annotation_id" in keys and (not has_spans or _has_regions(record["spans"])):
        return "label-studio"
    if not has_spans and ("ents" in keys or isinstance(record.get("spans"), dict)):
        return "spacy"
    if record.get("spans") == [] and isinstance(record.get("ents"), list):
        return "spacy"
    if "paragraphs" in keys and "text" not in keys:
        raise FormatError("it is in spaCy 2's training format; make a .spacy file of it with python -m spacy convert")
    if "spans" in keys:
        return "jsonl"
    if "book" in keys and "text" not in keys:
        return "page-labels"
    if any(map(_has_regions, record.values())):
        return "label-studio"
    has_labels = bool(keys & {"label", "labels", "entities", "annotations", "cats"})
    tags = keys & {"ner_tags", "tags", "ner"}
    if tags and ("tokens" in keys or not has_labels):
        raise FormatError(
            f"it has a list of {min(tags)}, a shape that is not read; give spans with start, end and label"
        )
    return "doccano" if has_labels else None


def _has_regions(value: object) -> bool:
    """Whether the value is a list of regions, as Label Studio's JSON-MIN has under the name of a control."""
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and "start" in first and "labels" in first
