"""What a TEI file of poems is written from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum


class Activity(StrEnum):
    """What a person did to a poem."""

    LINES = "lines"
    TITLE = "title"
    AUTHOR = "author"
    TEXT = "text"
    CHECK = "check"


@dataclass(frozen=True)
class Contribution:
    person: str
    activity: Activity
    day: date | None = None


@dataclass(frozen=True)
class SourceBook:
    identifier: str
    title: str = ""
    creator: str = ""
    year: int | None = None
    url: str = ""
    finder: str = ""  # the model that found its poems
    credit: str = ""
    rights: str = ""


@dataclass(frozen=True)
class PageStart:
    offset: int  # in the poem's text
    leaf: int
    scan_url: str = ""
    printed_number: str = ""


@dataclass(frozen=True)
class EncodedPoem:
    book: str  # its identifier
    number: int
    first_line: int  # its number on the first page
    title: str
    text: str  # with an empty line between stanzas
    pages: Sequence[PageStart]
    work: int | None = None
    is_excerpt: bool = False
    is_embedded: bool = False
    author: str = ""
    author_source: str = ""
    contributions: Sequence[Contribution] = ()
    title_correctors: Sequence[str] = ()
    line_correctors: Mapping[int, Sequence[str]] = field(default_factory=dict)  # by place in `text.split("\n")`


@dataclass(frozen=True)
class Header:
    title: str
    day: date
    software_version: str
    books: Sequence[SourceBook]
    extent: Mapping[str, int]  # such as the number of poems, by unit
    people: Mapping[str, Sequence[Activity]]
    selection: str  # how the poems were chosen, in words
    edition: str = ""  # a release's name
    licence: str = ""
    description: str = ""
    pseudonyms: bool = False
