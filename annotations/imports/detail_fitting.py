"""Fitting a file's links, attributes and relations to those that the project has."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from more_itertools import chunked

from annotations.authorities.actions import standing_links
from annotations.core.limits import LONGEST_ATTRIBUTE
from annotations.models import LONGEST_LINK, Attribute, AttributeType, Definition, Project, RelationLabel
from annotations.span_details.naming import is_fit_name, tidied_name
from corpus.naming import name_key
from formats.annotated.documents import Attributes, Document, Relation, Span
from formats.notes import Notes

_LINKS_AT_ONCE = 500
_FLAG_VALUES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

_Definition = TypeVar("_Definition", bound=Definition)


class DetailFitter:
    """What the project lacks is only tidied. So once that has been made, a new fitter must fit the spans again."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._links: dict[str, str] = {}  # what the project calls each
        self._present_links: set[str] = set()
        self._attributes_by_name: dict[str, Attribute | None] = {}
        self._relation_labels_by_name: dict[str, RelationLabel | None] = {}

    @cached_property
    def attributes(self) -> list[Attribute]:
        return list(self._project.attributes.all())

    @cached_property
    def relation_labels(self) -> list[RelationLabel]:
        return list(self._project.relation_labels.all())

    def attribute_named(self, name: str) -> Attribute | None:
        if name not in self._attributes_by_name:
            self._attributes_by_name[name] = _named(self.attributes, name)
        return self._attributes_by_name[name]

    def relation_label_named(self, name: str) -> RelationLabel | None:
        if name not in self._relation_labels_by_name:
            self._relation_labels_by_name[name] = _named(self.relation_labels, name)
        return self._relation_labels_by_name[name]

    def look_up_links(self, documents: Iterable[Document]) -> None:
        """Call it before fitting the documents' spans."""
        links = {span.link for document in documents for span in document.spans if _is_fit_link(span.link)}
        found = standing_links(self._project, links - self._links.keys())
        self._links |= found
        for some in chunked(set(found.values()), _LINKS_AT_ONCE):
            self._present_links.update(
                self._project.entities.standing().filter(link__in=some).values_list("link", flat=True)
            )

    def has_entity(self, link: str) -> bool:
        return link in self._present_links

    def fitted(self, spans: Sequence[Span], notes: Notes) -> list[Span]:
        return [self._fitted(span, notes) if span.has_details else span for span in spans]

    def _fitted(self, span: Span, notes: Notes) -> Span:
        link = self._links.get(span.link, span.link)
        if link and not _is_fit_link(link):
            notes.leave_out(f"Links that are not one line of at most {LONGEST_LINK} characters")
            link = ""
        return replace(
            span, link=link, attributes=self._attributes(span, notes), relations=self._relations(span, notes)
        )

    def _attributes(self, span: Span, notes: Notes) -> Attributes:
        values: dict[str, str | bool] = {}
        for typed, given in span.attributes.as_dict().items():
            name = tidied_name(typed)
            attribute = self.attribute_named(name)
            name = attribute.name if attribute else name
            if not is_fit_name(name):
                notes.leave_out("Attributes whose names are too long or cannot be printed", name=name[:50])
            elif name_key(name) in map(name_key, values):
                notes.leave_out("Further values of one attribute", name=name)
            elif (value := _value(attribute, name, given, notes)) is not None:
                values[name] = value
        return Attributes.of(values)

    def _relations(self, span: Span, notes: Notes) -> tuple[Relation, ...]:
        relations = set()
        for typed, target in span.relations:
            name = tidied_name(typed)
            label = self.relation_label_named(name)
            if not is_fit_name(name):
                notes.leave_out("Relations whose labels are too long or cannot be printed", name=name[:50])
            elif (target.start, target.end, _loose(target.label)) == (span.start, span.end, _loose(span.label)):
                notes.leave_out("Relations from a span to itself", name=name)
            else:
                relations.add(Relation(label.name if label else name, target))
        return tuple(sorted(relations))


def _is_fit_link(link: str) -> bool:
    return 0 < len(link) <= LONGEST_LINK and link.isprintable()


def _loose(name: str) -> str:
    """Some formats allow no space in a name, and write an underscore for it."""
    return name_key(tidied_name(name.replace("_", " ")))


def _named(definitions: Sequence[_Definition], name: str) -> _Definition | None:
    matches = [
        *(each for each in definitions if each.answers_to(name)),
        *(each for each in definitions if name_key(each.name) == name_key(name)),
        *(each for each in definitions if _loose(name) in map(_loose, [each.name, *each.former_names])),
    ]
    return matches[0] if matches else None


def _value(attribute: Attribute | None, name: str, given: Any, notes: Notes) -> str | bool | None:
    """None if it is empty, or is left out."""
    if isinstance(given, bool) and not attribute:
        return given
    text = given.strip() if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
    if given is None or not text:
        return None
    if attribute and attribute.type == AttributeType.FLAG:
        if text.lower() not in _FLAG_VALUES:
            notes.leave_out("Values that are neither true nor false, of flags", name=name)
        return _FLAG_VALUES.get(text.lower()) or None
    if len(text) > LONGEST_ATTRIBUTE or "\0" in text:
        notes.leave_out(f"Attributes that are not texts of at most {LONGEST_ATTRIBUTE:,} characters", name=name)
        return None
    if not isinstance(given, str):
        notes.note("Values of attributes that were not texts, read as texts", name=name)
    return _choice(attribute, text) if attribute and attribute.type == AttributeType.CHOICE else text


def _choice(attribute: Attribute, text: str) -> str:
    """The choice that it means, or else the new choice that it would be."""
    if choice := attribute.current_choice(text):
        return choice
    alike = (each for each in [*attribute.choices, *attribute.former_choices] if _loose(each) == _loose(text))
    return attribute.current_choice(next(alike, "")) or tidied_name(text)
