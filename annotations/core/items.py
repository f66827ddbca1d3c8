"""The part of a task kind that says what people are asked about, and how those items are split."""

from abc import abstractmethod
from collections.abc import Collection, Mapping
from typing import Any, Protocol

from django.db.models import Q

from annotations.core.kind_table import kinds_by_name
from annotations.core.part_sources import PartSource
from annotations.models import Project
from corpus.models import Collection as BookCollection
from formats.datasets import Row


class Items(Protocol):
    """Items are grouped into *units*, such as books. A unit lies in one split, and agreement resamples whole units."""

    # Which of the collections' pages enter the pool. None if the items are not pages, and the kind fills the pool.
    pooled_pages: Q | None
    part_sources: Mapping[str, PartSource]  # by name: the ways to put a project on part of its collections
    unit: str  # such as "book"
    unit_heading: str  # such as "Books"
    unit_field: str  # the lookup from a draw to its unit
    unit_key_field: str  # the lookup from a draw to the name under which its unit's split is stored
    reading_order: tuple[str, ...]  # the lookups that sort draws for a release
    columns: Mapping[str, str]  # a release's extra columns that identify an item, each with its lookup from a draw

    @abstractmethod
    def collections_for(self, chosen: list[BookCollection], source: Project | None) -> list[BookCollection]:
        """The collections of a new project. Refuse a choice, or a source project, that does not suit the kind."""

    @abstractmethod
    def set_up(self, project: Project) -> None:
        """Called in the transaction that makes a project."""

    @abstractmethod
    def unit_titles(self, unit_ids: Collection[int]) -> dict[int, str]:
        """The title of each unit, by its id, for the rows of the agreement report."""

    @abstractmethod
    def pages_by_reprint(self, project: Project) -> dict[int, set[int]]:
        """The groups of drawn pages that print the same text, which a release keeps from leaking between splits."""

    @abstractmethod
    def note_moment(self, project: Project) -> dict[str, Any]:
        """Return JSON that fixes the items' state when a release is asked for. It comes back as `Snapshot.moment`."""

    @abstractmethod
    def manifest_fields(self, project: Project, moment: Mapping[str, Any], gold_units: Collection[str]) -> Row:
        """What a release's manifest says of the items."""

    @abstractmethod
    def describe_splits(self, manifest: Row) -> list[str]:
        """Paragraphs for the data card, under its table of counts."""

    @abstractmethod
    def describe_sampling(self, manifest: Row) -> list[str]:
        """The data card's section on how the items were chosen."""

    @abstractmethod
    def title_of(self, gold_row: Row) -> str:
        """What an item is listed under when two releases are compared."""


def items_of(project: Project) -> Items:
    items: Items = kinds_by_name()[project.kind].items
    return items


def asks_about_pages(project: Project) -> bool:
    """Whether the items are pages of the project's collections. Only then is there a random sample."""
    return items_of(project).pooled_pages is not None
