"""Which of TEI's elements suit a label."""

import re
from typing import NamedTuple

from formats.annotated.chains import MENTION
from formats.annotated.documents import Span


class Kind(NamedTuple):
    """The elements for one kind of entity."""

    name: str
    entity: str
    entities: str


PERSON = Kind("persName", "person", "listPerson")
PLACE = Kind("placeName", "place", "listPlace")
ORGANISATION = Kind("orgName", "org", "listOrg")
OTHER = Kind("name", "item", "list")
KINDS = (PERSON, PLACE, ORGANISATION, OTHER)

REGION = "region"  # the subtype of a span of whole lines
JSON_VALUE = "json"  # the subtype of an attribute that is not a text

_KINDS_BY_LABEL = {
    **dict.fromkeys(("per", "pers", "perx", "person", "people", "persname", "character", "char", "poet"), PERSON),
    **dict.fromkeys(("loc", "location", "gpe", "fac", "facility", "place", "placename"), PLACE),
    **dict.fromkeys(("org", "organisation", "organization", "orgname"), ORGANISATION),
}


def kind_of(label: str) -> Kind:
    """A fine label, such as pers.author or PER/Poet, goes by its first word."""
    return _KINDS_BY_LABEL.get(re.split(r"[\W_]", label.lower())[0], OTHER)


def element_for(span: Span) -> str:
    if span.region and not span.link:
        return "seg"
    return "rs" if span.region or span.label == MENTION else kind_of(span.label).name


def one_word(label: str) -> str:
    """As TEI wants a type or a relation's name."""
    return "".join(letter if letter.isprintable() and letter != " " else "_" for letter in label) or "_"


def unless_one_word(label: str) -> str:
    """The label itself, for the attribute n, if `one_word` changes it."""
    return "" if one_word(label) == label else label
