"""Spans and documents, which every annotation format is read into and written from."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from formats.tokens import Token

LABELLED = "labelled"
SKIPPED = "skipped"
UNLABELLED = "unlabelled"
STATUSES = (LABELLED, SKIPPED, UNLABELLED)

PEOPLE = "people"
MACHINE = "machine"
MAKERS = (PEOPLE, MACHINE)  # the values of `made_by`

OUTSIDE = "O"


class Place(NamedTuple):
    """What tells a span from the others on its text."""

    start: int
    end: int
    label: str


class Relation(NamedTuple):
    """It is kept with the span that it starts from. `formats.annotated.relations` has the tools for them."""

    label: str
    to: Place


class Attributes(tuple[tuple[str, str], ...]):
    """A span's attributes, as names with JSON texts. Unlike a dictionary, they can be hashed and sorted."""

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "Attributes":
        return cls(sorted((name, json.dumps(value, sort_keys=True)) for name, value in values.items()))

    def as_dict(self) -> dict[str, Any]:
        return {name: json.loads(value) for name, value in self}


NO_ATTRIBUTES = Attributes()


@dataclass(frozen=True, order=True)
class Span:
    start: int  # in code points
    end: int
    label: str
    note: str = ""
    unsure: bool = False
    region: bool = False  # it marks whole lines, such as POETRY, rather than an entity
    boxes: tuple[tuple[int, ...], ...] = ()  # on the scan, one for each line
    # Its words were corrected after it was marked. That is no difference between two answers.
    text_changed: bool = field(default=False, compare=False)
    link: str = ""  # a URI or an id; spans with one link name one entity
    attributes: Attributes = NO_ATTRIBUTES
    relations: tuple[Relation, ...] = ()  # sorted
    score: float | None = field(default=None, compare=False)  # how sure a tagger is of it, from 0 to 1

    @property
    def place(self) -> Place:
        return Place(self.start, self.end, self.label)

    @property
    def has_details(self) -> bool:
        """Links, attributes and relations are together called a span's details."""
        return bool(self.link or self.attributes or self.relations)


@dataclass(frozen=True)
class Entity:
    """What is known about the person, place or thing that a link names."""

    name: str = ""
    type: str = ""  # such as PER
    aliases: tuple[str, ...] = ()
    outside_ids: tuple[str, ...] = ()  # URIs or ids in other lists, such as Wikidata
    note: str = ""


@dataclass(frozen=True)
class TokenScores:
    """How likely a tagger thinks it that each of its tokens lies in a span of each label."""

    tokens: list[Token]
    labels: dict[str, list[float]]  # a score for each token


@dataclass
class Document:
    """One annotator's work on one text."""

    text: str
    spans: list[Span] = field(default_factory=list)
    name: str = ""
    annotator: str = ""
    status: str = LABELLED  # labelled with no spans means that nothing was found
    page_label: str = ""
    comment: str = ""
    time: str = ""  # ISO 8601
    seconds: float = 0
    tokens: list[Token] | None = None  # if its file brought its own
    meta: dict[str, Any] = field(default_factory=dict)  # its id and whatever else its file said of it, as JSON values
    columns: dict[str, list[str]] = field(default_factory=dict)  # such as lemmas: by name, a cell for each token
    entities: dict[str, Entity] = field(default_factory=dict)  # by link; a span's link need not be among them
    token_scores: TokenScores | None = None

    @property
    def after_feedback(self) -> bool:
        """Whether the annotator had seen other people's answers. Scansion's own exports record this."""
        return self.flag("after_feedback")

    @property
    def answered_at(self) -> datetime | None:
        """When the answer was made, in UTC. None if the file gives no ISO 8601 time."""
        try:
            given = datetime.fromisoformat(self.time)
            return given.astimezone(UTC) if given.tzinfo else given.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            return None

    def flag(self, name: str) -> bool:
        return str(self.meta.get(name)).lower() in ("true", "1", "yes")
