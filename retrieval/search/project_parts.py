"""Projects on a search's results. A ranking shifts with every new book, so they are fixed when the project is made."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.utils import timezone
from rest_framework.request import Request

from annotations.core.part_sources import ChosenPart, PartOfPage, PartSource
from api_base.refusals import Refusal
from corpus.models import Book, Collection
from formats.messages import counted
from poems.models import Poem
from poems.project_parts import parts_of_poems
from retrieval.models import Unit
from retrieval.search.api.results import MOST_RESULTS, BestResults, opening_words, run_search

_FILTERS = {
    "book": "in books with “{}” in their title or identifier",
    "author": "in books by “{}”",
    "from_year": "in books of {} or later",
    "to_year": "in books of {} or earlier",
}


class ResultsAsPart(PartSource):
    name = "search"
    help_text = (
        f"Put a span project on the best results of a search of its one collection, at most {MOST_RESULTS:,}. "
        "They are fixed when the project is made. The reply is 409 until the index has been built."
    )
    options = BestResults

    def choose(self, request: Request, collections: list[Collection], options: dict[str, Any]) -> ChosenPart:
        if len(collections) != 1:
            raise Refusal("Choose the one collection to search.")
        _, method, found = run_search(request, collections[0], options, options["results"])
        of_poems = options["unit"] == Unit.POEMS
        if of_poems:
            pages = parts_of_poems(Poem.objects.filter(pk__in=found.ids))
        else:
            pages = dict.fromkeys(found.ids, PartOfPage(None, 0))
        if not pages:
            raise Refusal("That search finds nothing, so the project would have no pages.")
        used = {name: value for name, value in (options | asdict(method)).items() if value not in ("", None)}
        return ChosenPart(self.name, _describe(used, len(found.ids)), used, pages, dims=of_poems)

    def parts_in(self, book: Book, options: Mapping[str, Any]) -> None:
        return None


def _describe(options: dict[str, Any], count: int) -> str:
    results = counted(count, "poem" if options["unit"] == Unit.POEMS else "page")
    sought = f"more like “{opening_words(options)}”" if "like" in options else f"“{options['q']}”"
    filters = [description.format(options[name]) for name, description in _FILTERS.items() if name in options]
    sentences = [f"The best results of a search for {sought} on {timezone.now().date().isoformat()}: {results}."]
    if filters:
        sentences.append(f"Filters: {'; '.join(filters)}.")
    return " ".join(sentences)
