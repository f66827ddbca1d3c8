"""The part of the index that one person asks about, and may see."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

from django.core.cache import cache
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.authorities.keys import words_key
from annotations.blindness.hidden_results import collections_with_names, collections_with_results
from annotations.blindness.viewer import Viewer
from annotations.models import OwnDescription
from corpus.matching import containing
from entities.indexing.totals import COUNTS
from entities.models import IndexedBook, IndexedMention, IndexedRelation, Name, NameIndex, Total
from entities.models.index import ALL_DECADES, PlacedBy, Sources
from formats.digests import text_digest
from formats.mentions import one_line

Result = TypeVar("Result")
_MOST_LISTED = 10_000


@dataclass(frozen=True)
class Filters:
    sources: Sources = Sources.ALL
    book: int | None = None
    decade: str = ALL_DECADES
    label: int | None = None
    q: str = ""
    phrases: bool = False


class Access:
    """What the viewer may not see: other collections and, if they are blind, the pages that they may still answer."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self.project = viewer.project
        self.collections = sorted(collections_with_names(viewer.user).values_list("pk", flat=True))

    @cached_property
    def index(self) -> NameIndex | None:
        return NameIndex.objects.filter(project=self.project).first()

    @cached_property
    def hidden_pages(self) -> list[int]:
        return sorted(self.viewer.hidden.values_list("page", flat=True))

    @property
    def hidden_in_query(self) -> list[int] | QuerySet[Any, Any]:
        """The same pages. A list is quicker, but a query can take only so many values."""
        return self.hidden_pages if len(self.hidden_pages) <= _MOST_LISTED else self.viewer.hidden.values("page")

    @cached_property
    def hidden_names(self) -> list[int]:
        """Those of the entities that colleagues have made, and linked only on the hidden pages."""
        if not self.hidden_pages:
            return []
        links = IndexedMention.objects.filter(name=OuterRef("pk"), placed_by=PlacedBy.LINK)
        is_own = Exists(OwnDescription.objects.filter(entity=OuterRef("entity"), user=self.viewer.user))
        unshared = self.project.names.filter(~is_own, entity__shared=False)
        return list(unshared.exclude(Exists(links.exclude(page__in=self.hidden_in_query))).values_list("pk", flat=True))

    @cached_property
    def is_whole(self) -> bool:
        others = self.project.indexed_books.exclude(book__collection__in=self.collections)
        return not (self.hidden_pages or others.exists())

    @cached_property
    def collections_with_poems(self) -> list[int]:
        """Those whose poems the viewer may be told of."""
        return list(collections_with_results(self.viewer.user).values_list("pk", flat=True))


@dataclass(frozen=True)
class Selection:
    access: Access
    filters: Filters

    def books(self) -> QuerySet[IndexedBook]:
        books = self.access.project.indexed_books.filter(book__collection__in=self.access.collections)
        if self.filters.book:
            books = books.filter(book=self.filters.book)
        return books.filter(decade=self.filters.decade) if self.filters.decade else books

    def mentions(self) -> QuerySet[IndexedMention]:
        """Those of all names. The filters on names do not apply."""
        return self._mentions(Q(indexed__in=self.books()))

    def mentions_of(self, names: list[int]) -> QuerySet[IndexedMention]:
        """The names must be the project's."""
        is_everywhere = self.access.is_whole and not (self.filters.book or self.filters.decade)
        return self._mentions(Q(name__in=names) if is_everywhere else Q(name__in=names, indexed__in=self.books()))

    def _mentions(self, where: Q) -> QuerySet[IndexedMention]:
        mentions = IndexedMention.objects.filter(where, source__in=self.filters.sources.members)
        hidden = self.access.hidden_in_query
        return (
            mentions.exclude(page__in=hidden)
            .exclude(follows_page__in=hidden)
            .exclude(name__in=self.access.hidden_names)
        )

    def relations(self) -> QuerySet[IndexedRelation]:
        relations = IndexedRelation.objects.filter(indexed__in=self.books(), source__in=self.filters.sources.members)
        return relations.exclude(page__in=self.access.hidden_in_query)

    def totals(self, names: list[int] | None = None) -> QuerySet[Any, Any]:
        """A row for each name that the filters keep, with `name_id` and the counts.

        The stored totals serve, unless they take in a book or a page that this selection leaves out.
        """
        filters = self.filters
        if self.access.is_whole and not filters.book:
            stored = Total.objects.filter(project=self.access.project, sources=filters.sources, decade=filters.decade)
            wanted = self._of_wanted_names("") if names is None else Q(name__in=names)
            rows: QuerySet[Any, Any] = stored.filter(wanted).values("name_id", *COUNTS)
            return rows
        mentions = self.mentions().filter(self._of_wanted_names("name__")) if names is None else self.mentions_of(names)
        return mentions.values("name_id").annotate(**COUNTS)

    def _of_wanted_names(self, prefix: str) -> Q:
        wanted = Q() if self.filters.phrases else Q(**{f"{prefix}is_phrase": False})
        if self.filters.label:
            wanted &= Q(**{f"{prefix}label": self.filters.label})
        return wanted & Q(name__in=self._found_names()) if self.filters.q else wanted

    def _found_names(self) -> QuerySet[Name]:
        typed = one_line(self.filters.q)
        found = self.access.project.names.filter(search_keys__contains=words_key(typed))
        if self.access.is_whole:
            return found
        # A wording that only a hidden page has must find nothing.
        visible = self._mentions(Q(name=OuterRef("pk"), indexed__book__collection__in=self.access.collections))
        return found.filter(containing(typed, "known_as") | Exists(visible.filter(containing(typed, "words"))))

    def cached(self, question: object, work_out: Callable[[], Result]) -> Result:
        """The result is reused until the index changes, by whoever may see the same of it."""
        access = self.access
        changed_at = access.index and access.index.changed_at
        seen = (access.collections, access.hidden_pages, access.hidden_names)
        key = (access.project.pk, changed_at, seen, self.filters, question)
        return cast(Result, cache.get_or_set(f"names:{text_digest(repr(key))}", work_out))
