"""Projects on the poems of their collections. A poem's part is its verse and its title, without its signature."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet
from more_itertools import chunked
from rest_framework.request import Request

from annotations.core.part_sources import ChosenPart, PartOfPage, PartSource
from annotations.models import Project
from api_base.refusals import Refusal
from corpus.models import Book, Collection, Page
from corpus.text_versions.edits import line_starts
from formats.annotated.parts import joined
from poems.filters import PoemFilter, describe_filter, filter_poems
from poems.models import Poem, PoemPart

_PAGES_AT_ONCE = 500


class PoemsAsPart(PartSource):
    name = "poems"
    help_text = (
        "Put a span project on the poems of its collections. It takes the filters of the list of poems; "
        "give {} for all of them. Its pages follow the poems as they are found and corrected."
    )
    options = PoemFilter

    def choose(self, request: Request, collections: list[Collection], options: dict[str, Any]) -> ChosenPart:
        if not collections:
            raise Refusal("Choose the collections whose poems the project is on.")
        given = {name: value for name, value in options.items() if value != ""}
        if "book" in given and not Book.objects.filter(pk=given["book"], collection__in=collections).exists():
            raise Refusal(f"The book {given['book']} is not in the project's collections.")
        conditions = describe_filter(given)
        description = (
            f"The poems, with their titles. Filters: {conditions}." if given else "All the poems, with their titles."
        )
        return ChosenPart(self.name, description, given)

    def parts_in(self, book: Book, options: Mapping[str, Any]) -> Mapping[int, PartOfPage]:
        own = Poem.objects.filter(book=book)
        # A site admin made the project, so a reprint counts in whichever collection it is.
        printings = Poem.objects.filter(work__in=own.values("work"))
        return parts_of_poems(filter_poems(own, options, visible=printings))


def parts_of_poems(poems: QuerySet[Poem]) -> dict[int, PartOfPage]:
    """By page id. The poems that share a page make one part."""
    lines: dict[int, list[int]] = defaultdict(list)
    for page, verse, title in PoemPart.objects.filter(poem__in=poems).values_list("page", "lines", "title_lines"):
        lines[page] += [*title, *verse]
    parts = {}
    for some in chunked(lines, _PAGES_AT_ONCE):
        for page, text, version in Page.objects.filter(pk__in=some).values_list("pk", "text", "text_version"):
            starts = line_starts(text)
            # New OCR may have fewer lines than its poems, until they are assembled again a moment later.
            ranges = [(starts[line], starts[line + 1] - 1) for line in lines[page] if line + 1 < len(starts)]
            if part := joined(text, ranges):
                parts[page] = PartOfPage(part, version)
    return parts


def projects_on_poems() -> QuerySet[Project]:
    return Project.objects.filter(part__source=PoemsAsPart.name).order_by("pk")
