"""The standOff of a TEI file: its entities, relations, attributes and notes, and the spans that cross others."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from formats.annotated.chains import MENTION
from formats.annotated.documents import Document, Entity, Span
from formats.annotated.relations import numbered_relations
from formats.annotated.tei.names import JSON_VALUE, KINDS, OTHER, kind_of, one_word, unless_one_word
from formats.annotated.wikidata import wikidata_id, wikidata_uri
from formats.tei.markup import add, element, entity_id
from formats.xml import Element

URI = re.compile(r"https?://\S+|urn:\S+")


class StandOff:
    """Call `pointers` for each span and `add_relations` for each document, and then `element`."""

    def __init__(self) -> None:
        self._entities: dict[str, Entity] = {}
        self._wordings: dict[str, Counter[str]] = defaultdict(Counter)  # by link, as are the labels
        self._labels: dict[str, Counter[str]] = defaultdict(Counter)
        self._attribute_ids: dict[tuple[str, str], str] = {}
        self._relations = element("listRelation")
        self._notes: list[Element] = []
        self.crossing = element("spanGrp", type="crossing")

    def pointers(self, span: Span, span_id: str, document: Document) -> dict[str, str]:
        """The XML attributes by which a span points to its entity and its attributes."""
        if span.note:
            self._notes.append(element("note", span.note, target=f"#{span_id}"))
        ids = [
            self._attribute_ids.setdefault(each, f"attribute-{len(self._attribute_ids) + 1}")
            for each in span.attributes
        ]
        pointers = {"ana": " ".join(f"#{each}" for each in ids)}
        if span.link:
            self._wordings[span.link][" ".join(document.text[span.start : span.end].split())] += 1
            self._labels[span.link][span.label] += 1
            pointers["ref"] = f"#{entity_id(span.link)}"
        return pointers

    def add_entities(self, document: Document) -> None:
        for link, entity in document.entities.items():
            self._entities.setdefault(link, entity)

    def add_relations(self, spans: list[Span], span_ids: list[str]) -> None:
        """A relation is between the entities that its spans name. A span with no link stands for itself."""
        for source, target, label in numbered_relations(spans):
            active, passive = (entity_id(spans[n].link) if spans[n].link else span_ids[n] for n in (source, target))
            mentions = f"#{span_ids[source]} #{span_ids[target]}"
            add(
                self._relations,
                "relation",
                name=one_word(label),
                n=unless_one_word(label),
                active=f"#{active}",
                passive=f"#{passive}",
                corresp=mentions,
            )

    def element(self) -> Element | None:
        """None if there is nothing to say, since TEI allows no empty standOff."""
        attributes = element("interpGrp")
        for (name, value), attribute_id in self._attribute_ids.items():
            shown = json.loads(value)
            text = shown if isinstance(shown, str) else json.dumps(shown, ensure_ascii=False)
            subtype = "" if isinstance(shown, str) else JSON_VALUE
            add(
                attributes,
                "interp",
                text,
                id=attribute_id,
                type=one_word(name),
                subtype=subtype,
                n=unless_one_word(name),
            )
        root = element("standOff")
        root.extend(part for part in (*self._entity_lists(), self._relations, self.crossing, attributes) if len(part))
        root.extend(self._notes)
        return root if len(root) else None

    def _entity_lists(self) -> Iterable[Element]:
        lists = {kind: element(kind.entities, type="entities" if kind is OTHER else None) for kind in KINDS}
        for link in dict.fromkeys([*self._wordings, *self._entities]):
            entity = self._entities.get(link, Entity())
            labels = [label for label, _ in self._labels[link].most_common() if label != MENTION]
            entity_type = entity.type or next(iter(labels), "")
            kind = kind_of(entity_type)
            entry = add(lists[kind], kind.entity, id=entity_id(link), n=entity_type)
            add(entry, kind.name, entity.name or self._usual_name(link))
            for alias in entity.aliases:
                add(entry, kind.name, alias, type="alias")
            for identifier in dict.fromkeys([link, *entity.outside_ids]):
                _add_identifier(entry, identifier)
            if entity.note:
                add(entry, "note", entity.note)
        return lists.values()

    def _usual_name(self, link: str) -> str:
        """Pronouns are a chain's commonest mentions, so a wording counts for more the more capitals it has."""
        wordings = self._wordings[link]

        def weight(words: str) -> tuple[bool, int]:
            return len(words) > 2 and words[:1].isupper(), wordings[words] * sum(map(str.isupper, words))

        return max(wordings, key=weight, default=link)


def _add_identifier(entry: Element, identifier: str) -> None:
    if URI.fullmatch(identifier):
        add(entry, "idno", identifier, type="URI")
        return
    add(entry, "idno", identifier, type="identifier")
    if item := wikidata_id(identifier):
        add(entry, "idno", wikidata_uri(item), type="URI")
