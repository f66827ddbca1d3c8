"""A poetry corpus: the poems of a collection that pass the filters, and how they are to be presented."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from corpus.models import Collection
from poems.access import visible_poems
from poems.filters import filter_poems
from poems.models import Poem, PoemPart

_FILTERS_WITH_VALUES = {
    "q": "the poem or its book has the words “{}”",
    "book": "its book is “{}”",
    "author": "its author has the words “{}”",
    "year_from": "its book is of {} or later",
    "year_to": "its book is of {} or earlier",
    "min_ocr_quality": "its worst page has an OCR quality of at least {}",
    "max_ocr_quality": "its worst page has an OCR quality of at most {}",
}
_FILTERS_WITH_CHOICES = {
    ("only", "embedded"): "it is quoted within prose",
    ("only", "reprinted"): "its work is in more than one book",
    ("checked", "yes"): "a person has checked it",
    ("checked", "no"): "nobody has checked it as it is now",
    ("checked", "changed"): "it has changed since it was checked",
    ("author_source", "signature"): "its author is named in a signature",
    ("author_source", "heading"): "its author is named in a heading",
    ("author_source", "book"): "its author is the creator of its book",
    ("author_source", "person"): "its author was given by a person",
    ("author_source", "none"): "it has no author",
}


@dataclass(frozen=True)
class Publication:
    """What a release says of itself."""

    name: str = ""
    description: str = ""
    licence: str = ""
    pseudonyms: bool = False


@dataclass(frozen=True)
class CorpusCounts:
    books: int
    pages: int  # those that a poem stands on
    poems: int
    works: int
    checked: int  # poems


@dataclass(frozen=True)
class PoetryCorpus:
    collection: Collection
    filters: Mapping[str, Any]  # validated by PoemFilter
    site_url: str  # with its closing slash, for the addresses of scans
    publication: Publication = field(default_factory=Publication)
    on_book: Callable[[float], None] = lambda _: None  # told the share of the books read, in each pass over them
    viewer: User | None = None  # only the books that they may see count for reprints; with nobody, all books do

    @property
    def poems(self) -> QuerySet[Poem]:
        visible = visible_poems(self.viewer) if self.viewer else Poem.objects.all()
        return filter_poems(Poem.objects.filter(book__collection=self.collection), self.filters, visible)

    @cached_property
    def book_ids(self) -> list[int]:
        """Read once, so that a book imported during an export is in neither its header nor its body."""
        return list(self.poems.order_by("book").values_list("book", flat=True).distinct())

    def counts(self) -> CorpusCounts:
        poems = self.poems
        return CorpusCounts(
            books=len(self.book_ids),
            pages=PoemPart.objects.filter(poem__in=poems).order_by().values("page").distinct().count(),
            poems=poems.count(),
            works=poems.values("work").distinct().count(),
            checked=poems.exclude(checked_by=None).count(),
        )

    def selection(self) -> str:
        """A sentence that says how the poems were chosen."""
        chosen = {name: value for name, value in self.filters.items() if value not in ("", None)}
        if "book" in chosen:
            chosen["book"] = self.collection.books.filter(pk=chosen["book"]).first() or chosen["book"]
        conditions = [_condition(name, value) for name, value in chosen.items()]
        every_poem = f"Every poem found in the collection “{self.collection.name}”"
        return f"{every_poem}, if {', and '.join(conditions)}." if conditions else f"{every_poem}."

    def person_name(self, username: str) -> str:
        """A pseudonym is the same in all the releases of one collection, and tells nothing of those in others."""
        if not self.publication.pseudonyms:
            return username
        if username not in self._pseudonyms:
            user_id = User.objects.values_list("pk", flat=True).get(username=username)
            digest = salted_hmac("poetry-release", f"{self.collection.pk}/{user_id}", algorithm="sha256").hexdigest()
            self._pseudonyms[username] = f"editor-{digest[:8]}"
        return self._pseudonyms[username]

    @cached_property
    def _pseudonyms(self) -> dict[str, str]:
        return {}


def _condition(name: str, value: Any) -> str:
    if name in _FILTERS_WITH_VALUES:
        return _FILTERS_WITH_VALUES[name].format(value)
    return _FILTERS_WITH_CHOICES[name, value]
