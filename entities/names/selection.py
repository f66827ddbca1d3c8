"""The part of the index that one person asks about, and may see."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

from django.core.cache import cache
from django.db.models import Exists, OuterRef, Q, QuerySet
from more_itertools import chunked

from annotations.authorities.keys import words_key
from annotations.blindness.hidden_results import collections_with_names, collections_with_results
from annotations.blindness.viewer import Viewer
from annotations.models import OwnDescription
from entities.models import IndexedBook, IndexedMention, IndexedRelation, Name, NameIndex
from entities.models.index import ALL_DECADES, PlacedBy, Sources
from formats.digests import text_digest
from formats.mentions import one_line

Result = TypeVar("Result")
_MOST_LISTED = 3000  # a query may list them eight times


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
        is_own = Exists(OwnDescription.objects.filter(entity=OuterRef("pk"), user=self.viewer.user))
        unshared = Name.objects.filter(entity__in=self.project.entities.filter(~is_own, shared=False))
        return list(unshared.exclude(Exists(links.exclude(page__in=self.hidden_in_query))).values_list("pk", flat=True))

    @property
    def other_books(self) -> QuerySet[IndexedBook]:
        return self.project.indexed_books.exclude(book__collection__in=self.collections)

    @cached_property
    def sees_every_book(self) -> bool:
        return not self.other_books.exists()

    @property
    def is_whole(self) -> bool:
        return self.sees_every_book and not self.hidden_pages

    @cached_property
    def unseen(self) -> Q:
        """The condition for a mention of the project that the viewer may not see."""
        hidden = self.hidden_in_query
        unseen = Q(page__in=hidden) | Q(follows_page__in=hidden) | Q(name__in=self.hidden_names)
        return unseen if self.sees_every_book else unseen | Q(indexed__in=self.other_books)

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
        return self._of_sources().filter(indexed__in=self.books()).exclude(self.access.unseen)

    def mentions_of(self, names: list[int]) -> QuerySet[IndexedMention]:
        """The names must be the project's."""
        is_everywhere = not (self.filters.book or self.filters.decade)
        return self.visible(name__in=names) if is_everywhere else self.mentions().filter(name__in=names)

    def visible(self, **lookups: object) -> QuerySet[IndexedMention]:
        """In all books. The lookups must keep to the project."""
        return self._of_sources_and_decade().filter(**lookups).exclude(self.access.unseen)

    def left_out(self) -> QuerySet[IndexedMention]:
        """In all books: the mentions that the stored totals count, and that the viewer may not see."""
        return self._of_sources_and_decade().filter(self.access.unseen, indexed__project=self.access.project)

    def _of_sources(self) -> QuerySet[IndexedMention]:
        sources = self.filters.sources
        return IndexedMention.objects.filter(Q() if sources == Sources.ALL else Q(source__in=sources.members))

    def _of_sources_and_decade(self) -> QuerySet[IndexedMention]:
        return self._of_sources().filter(Q(decade=self.filters.decade) if self.filters.decade else Q())

    def relations(self) -> QuerySet[IndexedRelation]:
        relations = IndexedRelation.objects.filter(indexed__in=self.books(), source__in=self.filters.sources.members)
        return relations.exclude(page__in=self.access.hidden_in_query)

    def wanted_names(self, prefix: str) -> Q:
        """The filters on names, for a table that has `name`, and its `label` and `is_phrase` after the prefix."""
        wanted = Q() if self.filters.phrases else Q(**{f"{prefix}is_phrase": False})
        if self.filters.label:
            wanted &= Q(**{f"{prefix}label": self.filters.label})
        return wanted & Q(name__in=self._found_names) if self.filters.q else wanted

    @cached_property
    def _found_names(self) -> QuerySet[Name]:
        key = words_key(one_line(self.filters.q))
        found = self.access.project.names.filter(search_keys__contains=key)
        return found if self.access.is_whole else found.exclude(pk__in=self._found_only_if_seen(found, key))

    def _found_only_if_seen(self, found: QuerySet[Name], key: str) -> list[int]:
        """A wording that only a hidden page has must find nothing."""
        everything = Selection(self.access, Filters())
        unseen = everything.left_out().filter(name__in=found).values_list("name", "name__known_as", "words").distinct()
        doubtful = {
            name
            for name, known_as, words in unseen
            if key in words_key(words) and not any(key in words_key(each) for each in known_as.split("\n"))
        }
        for some in chunked(sorted(doubtful), _MOST_LISTED):
            seen = everything.mentions_of(some).values_list("name", "words").distinct()
            doubtful -= {name for name, words in seen if key in words_key(words)}
        return sorted(doubtful)

    def cached(self, question: object, work_out: Callable[[], Result]) -> Result:
        """The result is reused until the index changes, by whoever may see the same of it."""
        access = self.access
        changed_at = access.index and access.index.changed_at
        seen = (access.collections, access.hidden_pages, access.hidden_names)
        key = (access.project.pk, changed_at, seen, self.filters, question)
        return cast(Result, cache.get_or_set(f"names:{text_digest(repr(key))}", work_out))
