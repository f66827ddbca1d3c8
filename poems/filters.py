"""Choosing poems. The list and every export take the same filters."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Count, Q, QuerySet
from rest_framework import serializers

from api_base.views import id_field, share_field
from corpus.matching import matching
from corpus.models import Book
from poems.models import AuthorSource, Poem

_CHECKED = {"yes": Q(checked_by__isnull=False), "no": Q(checked_by=None), "changed": Q(changed_since_check=True)}
_LOOKUPS = {
    "book": "book",
    "year_from": "book__year__gte",
    "year_to": "book__year__lte",
    "min_ocr_quality": "ocr_quality__gte",
    "max_ocr_quality": "ocr_quality__lte",
}
_NO_AUTHOR = "none"
_DESCRIPTIONS = {
    "q": "with the words “{}”",
    "author": "by “{}”",
    "year_from": "in books of {} or later",
    "year_to": "in books of {} or earlier",
    "min_ocr_quality": "with OCR of {:.0%} or better",
    "max_ocr_quality": "with OCR of {:.0%} or worse",
}
_DESCRIPTIONS_OF_CHOICES = {
    ("only", "embedded"): "quoted within prose",
    ("only", "reprinted"): "printed in more than one book",
    ("checked", "yes"): "checked by a person",
    ("checked", "no"): "not checked by a person",
    ("checked", "changed"): "changed since they were checked",
    ("author_source", AuthorSource.SIGNATURE): "whose author is from a signature",
    ("author_source", AuthorSource.HEADING): "whose author is from a heading",
    ("author_source", AuthorSource.BOOK): "whose author is the book's",
    ("author_source", AuthorSource.PERSON): "whose author was typed",
    ("author_source", _NO_AUTHOR): "with no author",
}


def _year_field(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(required=False, min_value=-9999, max_value=9999, help_text=help_text)


class PoemFilter(serializers.Serializer):
    q = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=200,
        help_text="Words to look for in the poem, its title or its author, or in its book's title, author or "
        "identifier. Words in quotation marks must match whole, and in that order.",
    )
    book = id_field(required=False, help_text="Only the poems of the book with this id.")
    only = serializers.ChoiceField(
        ["embedded", "reprinted"],
        allow_blank=True,
        default="",
        help_text="Only poems that are quoted within prose, or only those that have reprints: their work is in "
        "more than one book that you may see.",
    )
    author = serializers.CharField(
        default="", allow_blank=True, max_length=200, help_text="Words to look for in the poem's author."
    )
    author_source = serializers.ChoiceField(
        [*AuthorSource.values, _NO_AUTHOR],
        allow_blank=True,
        default="",
        help_text="Only poems whose author came from there. `none` gives those that have no author.",
    )
    checked = serializers.ChoiceField(
        list(_CHECKED),
        allow_blank=True,
        default="",
        help_text="Only poems that a person has checked, or only the others, or only those changed since a check.",
    )
    year_from = _year_field("Only books of this year or later.")
    year_to = _year_field("Only books of this year or earlier.")
    min_ocr_quality = share_field(1, required=False, help_text="Only poems whose worst page is at least this good.")
    max_ocr_quality = share_field(1, required=False, help_text="Only poems whose worst page is at most this good.")


def filter_poems(poems: QuerySet[Poem], query: Mapping[str, Any], visible: QuerySet[Poem]) -> QuerySet[Poem]:
    """`query` holds any of the fields of `PoemFilter`, validated. The poems' order is left as it is.

    Only the `visible` poems count as reprints.
    """
    poems = poems.filter(
        matching(query.get("q", ""), "title", "text", "author", "book__title", "book__creator", "book__identifier"),
        matching(query.get("author", ""), "author"),
        _CHECKED.get(query.get("checked", ""), Q()),
        **{lookup: query[name] for name, lookup in _LOOKUPS.items() if query.get(name) is not None},
    )
    if query.get("only") == "embedded":
        poems = poems.filter(embedded=True)
    elif query.get("only") == "reprinted":
        works = visible.order_by().values("work").annotate(books=Count("book", distinct=True))
        poems = poems.filter(work__in=works.filter(books__gt=1).values("work"))
    if source := query.get("author_source"):
        poems = poems.filter(author_source="" if source == _NO_AUTHOR else source)
    return poems


def describe_filter(given: Mapping[str, Any]) -> str:
    """Put the fields of `PoemFilter` that are set into words."""
    return "; ".join(_describe(name, value) for name, value in given.items())


def _describe(name: str, value: Any) -> str:
    if name == "book":
        return f"in “{Book.objects.get(pk=value)}”"
    return _DESCRIPTIONS[name].format(value) if name in _DESCRIPTIONS else _DESCRIPTIONS_OF_CHOICES[name, value]
