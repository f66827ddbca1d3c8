"""What a TEI file says of its spans away from the text: their entities, attributes, relations and notes."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from more_itertools import map_reduce

from formats.annotated.documents import Attributes, Entity, Span
from formats.annotated.reading import Reading
from formats.annotated.relations import NumberedRelation, with_relations
from formats.annotated.tei.names import JSON_VALUE, KINDS
from formats.annotated.tei.stand_off import URI
from formats.annotated.wikidata import wikidata_id, wikidata_uri
from formats.ocr.tei.header import name_in
from formats.xml import XML_ID, Element, all_text, local_name, tidy_text, tidy_texts

_ENTITY_TYPES = {"person": "PER", "personGrp": "PER", "place": "LOC", "org": "ORG"}
_NAME_ELEMENTS = {kind.name for kind in KINDS}
_PLAIN_ATTRIBUTES = ("subtype", "role")  # of other people's names. So is `type`, where it is not the label


def label_of(element: Element) -> str:
    """Its type, which is one word. Where that has `_` for a space, Scansion writes the label itself in n."""
    stated = element.get("type") or element.get("name", "")
    return element.get("n", stated) if "_" in stated else stated


class Pointers:
    """`name` is the file's. It keeps the file's own ids apart from those of other files."""

    def __init__(self, root: Element, name: str, reading: Reading, is_export: bool) -> None:
        self._name = name
        self._reading = reading
        self._is_export = is_export
        self._by_id = {f"#{each.get(XML_ID)}": each for each in root.iter() if each.get(XML_ID)}
        self._notes = map_reduce(root.iterfind("{*}standOff/{*}note"), lambda note: note.get("target"))
        spans = [span for span in root.iter("{*}span") if label_of(span)]
        self._spans = map_reduce(spans, lambda span: self.target(span.get("from") or span.get("target", "")))
        self._relations = map_reduce(root.iter("{*}relation"), lambda relation: self._ends(relation)[0])
        self._entries = root.findall("{*}standOff/*/*") if is_export else []
        self._entities: dict[str, Entity] = {}
        self._unread = set(root.iter("{*}span", "{*}relation"))

    def target(self, pointer: str) -> Element | None:
        return self._by_id.get(pointer)

    def spans_from(self, first: Element) -> list[tuple[Element, Element | None]]:
        """The stand-off spans that begin at an element, each with the element at which it ends."""
        spans = self._spans.get(first, [])
        self._unread.difference_update(spans)
        return [(span, self.target(span.get("to", "")) if span.get("to") else first) for span in spans]

    def with_details(self, span: Span, element: Element) -> Span:
        if span.region and not self._is_export:
            return span
        return replace(
            span,
            note="\n".join(map(all_text, self._notes.get(f"#{element.get(XML_ID)}", []))),
            unsure=element.get("cert") == "low",
            link=self._link(element),
            attributes=Attributes.of(self._attributes(element)),
        )

    def with_relations(self, spans: list[tuple[Element, Span]]) -> list[Span]:
        places = {element: place for place, (element, _) in enumerate(spans)}
        numbered = []
        for element, place in places.items():
            for relation in self._relations.get(element, []):
                _, target = self._ends(relation)
                if target in places:
                    label = self._reading.label(label_of(relation) or "related")
                    numbered.append(NumberedRelation(place, places[target], label))
                    self._unread.discard(relation)
        return with_relations([span for _, span in spans], numbered)

    def entities_of(self, spans: Iterable[Span]) -> dict[str, Entity]:
        return {span.link: self._entities[span.link] for span in spans if span.link in self._entities}

    def unused_entities(self) -> dict[str, Entity]:
        """Those that an export describes, though no span names them."""
        used = set(self._entities)
        for entry in self._entries:
            if entry.find("{*}idno") is not None:
                self._describe(entry)
        return {link: entity for link, entity in self._entities.items() if link not in used}

    def note_unread(self) -> None:
        for element in self._unread:
            self._reading.leave_out("Relations" if local_name(element) == "relation" else "Stand-off spans")

    def _ends(self, relation: Element) -> tuple[Element | None, Element | None]:
        pointers = relation.get("corresp", "").split()
        if len(pointers) != 2:
            pointers = [relation.get("active", ""), relation.get("passive", "")]
        return self.target(pointers[0]), self.target(pointers[1])

    def _link(self, element: Element) -> str:
        attribute = "corresp" if local_name(element) == "span" else "ref"
        pointers = element.get(attribute, "").split()
        if not pointers:
            return element.get("key", "").strip()
        for further in pointers[1:]:
            self._reading.leave_out("Further links of one span", name=further)
        entry = self.target(pointers[0])
        return pointers[0].removeprefix("#") if entry is None else self._describe(entry)

    def _describe(self, entry: Element) -> str:
        """Record the entity, and return its link."""
        identifiers = [all_text(each) if self._is_export else tidy_text(each) for each in entry.iterfind("{*}idno")]
        if self._is_export and identifiers:
            link = identifiers[0]
            entity_type = entry.get("n", "")
            spelled_out = {wikidata_uri(wikidata_id(each)) for each in identifiers if not URI.fullmatch(each)}
        else:
            identifiers += entry.get("sameAs", "").split()
            link = next(filter(URI.fullmatch, identifiers), f"{self._name}#{entry.get(XML_ID)}")
            entity_type = _ENTITY_TYPES.get(local_name(entry), "")
            spelled_out = set()
        names = [name_in(each) for each in entry if local_name(each) in _NAME_ELEMENTS] or [""]
        outside_ids = tuple(each for each in identifiers if each != link and each not in spelled_out)
        note = "\n".join(tidy_texts(entry.iterfind("{*}note")))
        self._entities.setdefault(link, Entity(names[0], entity_type, tuple(names[1:]), outside_ids, note))
        return link

    def _attributes(self, element: Element) -> dict[str, Any]:
        values: dict[str, Any] = {}
        if not self._is_export:
            is_labelled_by_type = local_name(element) in ("name", "rs", "span")
            names = _PLAIN_ATTRIBUTES if is_labelled_by_type else ("type", *_PLAIN_ATTRIBUTES)
            values = {name: element.get(name) for name in names if element.get(name)}
        for pointer in element.get("ana", "").split():
            interpretation = self.target(pointer)
            if interpretation is None or not label_of(interpretation):
                self._reading.leave_out("Attributes", name=pointer)
            else:
                values[label_of(interpretation)] = _value_of(interpretation)
        return values


def _value_of(interpretation: Element) -> Any:
    text = all_text(interpretation)
    if interpretation.get("subtype") == JSON_VALUE:
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return text
