"""Finding the annotations in a file, and the targets of each."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from formats.annotated.records import Record, optional_text
from formats.errors import FormatError
from formats.json_ld import listed
from formats.notes import Notes

POSITION = "TextPositionSelector"
QUOTE = "TextQuoteSelector"
_CONTAINERS = ("AnnotationPage", "AnnotationCollection")
_LISTS = ("items", "@graph", "rows", "annotations")  # the last two are Hypothesis's


class Target(NamedTuple):
    source: str  # the id of what is annotated
    text: object  # None unless the file holds it
    name: str
    selectors: dict[str, Record]  # by type

    @property
    def marks_words(self) -> bool:
        return POSITION in self.selectors or QUOTE in self.selectors


def id_of(resource: object) -> str:
    if isinstance(resource, dict):
        return optional_text(resource.get("id", resource.get("@id")))
    return optional_text(resource)


def types_of(record: Record) -> list[Any]:
    return listed(record.get("type", record.get("@type")))


def is_web_annotation(record: Record) -> bool:
    """Whether the record is an annotation, or holds some."""
    if "spans" in record:
        return False
    firsts = [each for key in _LISTS for each in listed(record.get(key))[:1]]
    return _is_container(record) or any(map(_is_annotation, [record, *firsts]))


def _is_container(record: Record) -> bool:
    return "export_userid" in record or any(kind in _CONTAINERS for kind in types_of(record))


def _is_annotation(record: object) -> bool:
    if not isinstance(record, dict) or "target" not in record:
        return False
    has_source = any(isinstance(target, dict) and "source" in target for target in listed(record["target"]))
    return has_source or "Annotation" in types_of(record)


def annotations_in(record: object, notes: Notes) -> Iterator[Record]:
    if not isinstance(record, dict):
        raise FormatError("it gives only the address of an annotation or a page of them; save those, and give them")
    if "target" in record:
        yield record
        return
    inner = [key for key in (*_LISTS, "first") if key in record]
    if not inner:
        raise FormatError("an annotation has no target")
    for key in inner:
        for each in listed(record[key]):
            yield from annotations_in(each, notes)
    following = record.get("next")
    if isinstance(following, dict) and "items" in following:
        yield from annotations_in(following, notes)
    elif following:
        notes.leave_out("Further pages of annotations, given only by their address", name=id_of(following))


def targets_of(annotation: Record) -> list[Target]:
    return [_target(each) for each in listed(annotation["target"])]


def _target(given: object) -> Target:
    if not isinstance(given, dict):
        return Target(optional_text(given), None, "", {})
    source = given.get("source", given if "selector" not in given else None)
    described = source if isinstance(source, dict) else {}
    selectors = {}
    for selector in listed(given.get("selector")):
        kinds = types_of(selector) if isinstance(selector, dict) else []
        # A refined selector marks only part of what it would mark alone.
        name = "refined selectors" if kinds and "refinedBy" in selector else "".join(map(str, kinds[:1]))
        selectors[name] = selector
    label = described.get("label")
    return Target(id_of(source), described.get("value"), label if isinstance(label, str) else "", selectors)
