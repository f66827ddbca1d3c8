"""The filters of the list of poems, as a command's flags."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from api_base.refusals import Refusal
from corpus.models import Collection
from corpus.naming import find_named
from poems.filters import PoemFilter


def add_filter_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("filters")
    group.add_argument("--book", metavar="IDENTIFIER", help="Only the poems of this book.")
    for name, field in PoemFilter().fields.items():
        if isinstance(field, serializers.ChoiceField):
            group.add_argument(_flag(name), dest=name, choices=list(field.choices), help=str(field.help_text))
        elif name != "book":
            metavar = "WORDS" if isinstance(field, serializers.CharField) else "NUMBER"
            group.add_argument(_flag(name), dest=name, metavar=metavar, help=str(field.help_text))


def chosen_filters(options: Mapping[str, Any], collection: Collection) -> dict[str, Any]:
    typed = {name: options[name] for name in map(str, PoemFilter().fields) if options[name] is not None}
    if "book" in typed:
        book = find_named(collection.books.all(), typed["book"], "identifier")
        if not book:
            raise Refusal(f"the collection has no book with the identifier {typed['book']!r}")
        typed["book"] = book.pk
    filters = PoemFilter(data=typed)
    if not filters.is_valid():
        raise Refusal(" ".join(f"{_flag(name)}: {errors[0]}" for name, errors in filters.errors.items()))
    return dict(filters.validated_data)


def _flag(name: str) -> str:
    return "--words" if name == "q" else f"--{name.replace('_', '-')}"
