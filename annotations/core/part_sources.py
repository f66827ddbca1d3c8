"""Where a project's part comes from. The sources live in the packages above, and a kind's `Items` lists them."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from rest_framework import serializers
from rest_framework.request import Request

from corpus.models import Book, Collection
from formats.annotated.parts import Part


class PartOfPage(NamedTuple):
    ranges: Part | None  # None for the whole page
    text_version: int


@dataclass(frozen=True)
class ChosenPart:
    source: str
    description: str  # what the project is on, in a sentence or two
    options: Mapping[str, Any]  # JSON
    pages: Mapping[int, PartOfPage] = field(default_factory=dict)  # by id, if they are fixed from the start
    dims: bool = True  # False if it takes whole pages

    @property
    def stored(self) -> dict[str, Any]:
        """The value of `Project.part`."""
        return {"source": self.source, "description": self.description, "options": dict(self.options)}


class PartSource(Protocol):
    name: str  # the field of a new project that chooses it; stored, so it never changes
    help_text: str
    options: type[serializers.Serializer[Any]]

    @abstractmethod
    def choose(self, request: Request, collections: list[Collection], options: dict[str, Any]) -> ChosenPart:
        """Raise `Refusal` if the options, which have been validated, do not suit the collections."""

    @abstractmethod
    def parts_in(self, book: Book, options: Mapping[str, Any]) -> Mapping[int, PartOfPage] | None:
        """What the book holds now, by page id. None if the pages were fixed when the project was made."""
