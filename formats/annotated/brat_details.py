"""The lines of a brat file that refer to its spans: notes, attributes, links, relations and equivalences."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, pairwise
from urllib.parse import quote, unquote

from formats.annotated.documents import Attributes, Document, Entity, Place, Span
from formats.annotated.reading import Reading
from formats.annotated.spans_by_id import SpansById
from formats.annotated.text_attributes import SET, attribute_value, attributes_as_text
from formats.annotated.wikidata import wikidata_id
from formats.annotated.writing import Writing

OTHER_LINE = re.compile(r"([REAMN](?=\d)|[#*])\d*\s+([^\s:]*).*")
_NOTE = re.compile(r"#\d*\s+AnnotatorNotes (T\d+)\s(.*)")
_ATTRIBUTE = re.compile(r"[AM]\d+\s+(\S+) +(T\d+)(?:\s+(.*\S))?\s*")
_LINK = re.compile(r"N\d+\s+\S+ +(?:Annotation:)?(T\d+) +(?:Referent:)?(\S+)(?:\s(.*))?")
_RELATION = re.compile(r"R\d+\s+(\S+) +([^\s:]+):(T\d+) +([^\s:]+):(T\d+)\s*")
_EQUIVALENCE = re.compile(r"\*\d*\s+(\S+)((?: +T\d+){2,})\s*")
_SAME_ENTITY = re.compile(r"equiv|alias|coref|ident|same", re.IGNORECASE)
_KINDS = {
    "R": "Relations",
    "*": "Equivalences",
    "E": "Events",
    "A": "Attributes",
    "M": "Attributes",
    "N": "Links",
    "#": "Notes",
}
_UNSURE = "Unsure"
# brat wants a link as DATABASE:ID. These are the databases that we give to links which name none.
_WIKIDATA = "Wikidata:"
_OWN = "Scansion:"
_IN_A_DATABASE = re.compile(r"[^\s:]+:\S+")
_ENCODED = re.compile(r"(%[0-9A-F]{2})+")


class Details:
    """Reads the lines into `spans`. Those that it cannot use are counted as left out."""

    def __init__(self, text: str, spans: SpansById, reading: Reading) -> None:
        self._text = text
        self._spans = spans
        self._reading = reading
        self.entities: dict[str, Entity] = {}
        self._equivalents: dict[str, set[str]] = {}  # by id; the members of a set share one object

    @property
    def chains(self) -> list[list[Span]]:
        sets = {id(members): members for members in self._equivalents.values()}
        return [list(filter(None, map(self._spans.first, members))) for members in sets.values()]

    def read(self, lines: Iterable[re.Match[str]]) -> None:
        for line in lines:
            if not self._read_line(line[0]):
                self._reading.leave_out(_KINDS[line[1]], name=line[2])

    def _read_line(self, line: str) -> bool:
        if found := _NOTE.fullmatch(line):
            return self._read_note(found[1], found[2].strip())
        if found := _ATTRIBUTE.fullmatch(line):
            return self._read_attribute(found[2], found[1], found[3] or SET)
        if found := _LINK.fullmatch(line):
            return self._read_link(found[1], _link_of(found[2]), (found[3] or "").strip())
        if found := _RELATION.fullmatch(line):
            is_reversed = (found[2], found[4]) == ("Arg2", "Arg1")
            source, target = (found[5], found[3]) if is_reversed else (found[3], found[5])
            self._spans.relate(source, target, found[1])
            return True
        if found := _EQUIVALENCE.fullmatch(line):
            return self._read_equivalence(found[1], found[2].split())
        return False

    def _read_note(self, span_id: str, note: str) -> bool:
        if span := self._spans.first(span_id):
            self._spans.change(span_id, note="; ".join(filter(None, [span.note, note])))
        return span is not None

    def _read_attribute(self, span_id: str, name: str, value: str) -> bool:
        span = self._spans.first(span_id)
        if not span or name in span.attributes.as_dict():
            return False
        if (name, value) == (_UNSURE, SET):
            self._spans.change(span_id, unsure=True)
        else:
            attributes = span.attributes.as_dict() | {name: attribute_value(_decoded(value))}
            self._spans.change(span_id, attributes=Attributes.of(attributes))
        return True

    def _read_link(self, span_id: str, link: str, name: str) -> bool:
        span = self._spans.first(span_id)
        if not span or not link or span.link not in ("", link):
            return False
        self._spans.change(span_id, link=link)
        if name and name.split() != self._text[span.start : span.end].split():
            self.entities.setdefault(link, Entity(name))
        return True

    def _read_equivalence(self, label: str, ids: list[str]) -> bool:
        """Some join spans in another way than as one entity, such as times that overlap."""
        if not _SAME_ENTITY.match(label):
            for source, target in pairwise(ids):
                self._spans.relate(source, target, label)
            return True
        members = set(filter(self._spans.first, ids))
        if len(members) < 2:
            return False
        joined = members.union(*(self._equivalents.get(member, ()) for member in members))
        self._equivalents |= dict.fromkeys(joined, joined)
        return True


def _link_of(reference: str) -> str:
    if reference.startswith(_OWN):
        return _decoded(reference.removeprefix(_OWN))
    if reference.startswith(_WIKIDATA):
        return wikidata_id(reference) or reference
    return reference


def _reference_to(link: str) -> str:
    if wikidata_id(link) == link:
        return _WIKIDATA + link
    if _IN_A_DATABASE.fullmatch(link) and _link_of(link) == link:
        return link
    return _OWN + _encoded(link)


def _encoded(value: str) -> str:
    """brat allows no white space in a value, so it is escaped as in a URL."""
    return re.sub(r"\s|%(?=[0-9A-F]{2})", lambda found: quote(found[0]), value)


def _decoded(value: str) -> str:
    return _ENCODED.sub(lambda found: unquote(found[0]), value)


def _one_word(name: str, writing: Writing) -> str:
    word = "_".join(name.split()) or "_"
    if word != name:
        writing.note("Attributes and relations written with _ for the spaces in their names", name=name)
    return word


def detail_lines(document: Document, numbers: Mapping[Place, int], writing: Writing) -> Iterator[str]:
    """`numbers` are those of the spans' T lines."""
    attribute_numbers = count(max(numbers.values(), default=0) + 1)  # an unsure flag has its span's number
    relation_numbers = count(1)
    for span in document.spans:
        number = numbers[span.place]
        for name, value in attributes_as_text(span, writing):
            if name == _UNSURE and (value == SET or span.unsure):
                writing.leave_out("Attributes", name=name)
                continue
            ending = "" if value == SET else f" {_encoded(value)}"
            yield f"A{next(attribute_numbers)}\t{_one_word(name, writing)} T{number}{ending}"
        if span.link:
            name = document.entities.get(span.link, Entity()).name or document.text[span.start : span.end]
            yield f"N{number}\tReference T{number} {_reference_to(span.link)}\t{' '.join(name.split())}"
        for label, target in span.relations:
            yield f"R{next(relation_numbers)}\t{_one_word(label, writing)} Arg1:T{number} Arg2:T{numbers[target]}"
