"""What an annotation says, and who said it."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from formats.annotated.reading import Reading
from formats.annotated.records import Record, optional_text
from formats.annotated.web_annotation.shapes import id_of, types_of
from formats.json_ld import listed

_LABELLING = {"tagging", "classifying"}
_LINKING = {"identifying", "linking"}
_COMMENTING = {"", "commenting", "describing", "questioning", "highlighting", "bookmarking", "assessing"}
_RECOGITO_TYPES = ("PERSON", "PLACE", "EVENT")  # it gives one in place of a link, if the entity has none
_ADDRESS = re.compile(r"(https?://|urn:)\S+")
_ACCOUNT = re.compile(r"acct:([^@]+)@.*|https?://.*/([^/]+)/?")


@dataclass
class Bodies:
    labels: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def bodies_of(annotation: Record, reading: Reading) -> Bodies:
    bodies = Bodies()
    motivations = listed(annotation.get("motivation"))
    usual_purpose = motivations[0] if len(motivations) == 1 else ""
    given = listed(annotation.get("body"))
    if "bodyValue" in annotation:
        given = [*given, {"value": annotation["bodyValue"]}]
    for body in given:
        _read_body(body if isinstance(body, dict) else {"id": body}, usual_purpose, bodies, reading)
    # Hypothesis's own shape.
    bodies.labels += map(optional_text, listed(annotation.get("tags")))
    bodies.notes.append(optional_text(annotation.get("text")))
    return Bodies(_distinct(bodies.labels), _distinct(bodies.links), _distinct(bodies.notes))


def _distinct(values: list[str]) -> list[str]:
    return [value for value in dict.fromkeys(values) if value.strip()]


def _read_body(body: Record, usual_purpose: str, bodies: Bodies, reading: Reading) -> None:
    purposes = listed(body.get("purpose")) or [usual_purpose]
    purpose = optional_text(purposes[0]).removeprefix("oa:")
    is_resource = "SpecificResource" in types_of(body)
    value = body.get("value")
    if isinstance(value, dict | list):
        reading.leave_out("Bodies of annotations", name=purpose)
        return
    words = optional_text(value)
    address = id_of(body.get("source")) or (id_of(body) if is_resource or value is None else "")
    if purpose == "georeferencing":
        reading.leave_out("Coordinates of places")
        bodies.labels = bodies.labels or ["PLACE"]
    elif is_resource and words in _RECOGITO_TYPES:
        bodies.labels.append(words)
    elif address or purpose in _LINKING or (is_resource and _ADDRESS.fullmatch(words)):
        is_label = purpose == "linking" and not address and not _ADDRESS.fullmatch(words)  # of a relation
        (bodies.labels if is_label else bodies.links).append(address or words)
    elif purpose in _LABELLING:
        bodies.labels.append(words)
    elif purpose in _COMMENTING and body.get("format") != "text/html":
        bodies.notes.append(words)
    else:
        reading.leave_out("Bodies of annotations", name="HTML" if purpose in _COMMENTING else purpose)


def author_of(annotation: Record) -> str:
    """Recogito names the author of each body, and not of the annotation. The first is taken."""
    bodies = [body for body in listed(annotation.get("body")) if isinstance(body, dict)]
    given = [annotation.get("creator"), annotation.get("user"), *(body.get("creator") for body in bodies)]
    creator = next((listed(each)[0] for each in given if each), "")
    if isinstance(creator, dict) and (name := creator.get("nickname") or creator.get("name")):
        return optional_text(name)
    account = _ACCOUNT.fullmatch(id_of(creator))
    return unquote(account[1] or account[2]) if account else id_of(creator)


def time_of(annotation: Record) -> str:
    """When it was last changed."""
    records = [annotation, *(body for body in listed(annotation.get("body")) if isinstance(body, dict))]
    return max(optional_text(record.get(key)) for record in records for key in ("created", "modified", "updated"))
