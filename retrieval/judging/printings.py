"""Naming a reprinted poem alike in all the runs of a query, so that it is judged once.

A cluster of reprints also holds excerpts, and poems that the finder ran together. So one printing stands for another
only if they are nearly the same text, and it has every word of the query that the other has.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from more_itertools import chunked
from rapidfuzz.distance import Indel

from annotations.models import Project, Topic
from corpus.models import Book
from formats.languages import ENGLISH
from formats.search_terms import terms_of
from poems.models import Poem
from poems.reprints import letters_of
from retrieval.indexes.documents import IDS_AT_ONCE, names_of, rows_of
from retrieval.models import RunResults, Unit

_SAME_FROM = 0.8  # the similarity of two printings' letters


@dataclass(frozen=True)
class _Printing:
    name: str
    poem_id: int
    cluster: int


class Printings:
    """The printings of some poems within a project's collection."""

    def __init__(self, project: Project, poem_ids: Collection[int]) -> None:
        self._project = project
        reprinted = Poem.objects.filter(book__collection__projects=project, reprint__isnull=False)
        clusters: dict[int, int] = {}
        for some in chunked(poem_ids, IDS_AT_ONCE):
            wanted = reprinted.filter(pk__in=some).values("reprint")
            members = reprinted.filter(reprint__in=wanted).values_list("pk", "reprint")
            clusters |= {poem: cluster for poem, cluster in members if cluster}
        names = names_of(Unit.POEMS, clusters)
        self._by_name = {name: _Printing(name, poem, clusters[poem]) for poem, name in names.items()}

    def substitutes(self, topic: Topic, found: Iterable[str]) -> dict[str, str]:
        """Map each of a query's results that reprints an earlier result to that earlier result's name."""
        printings = [self._by_name[name] for name in found if name in self._by_name]
        if not printings:
            return {}
        earlier = self._earlier_results(topic)
        substitutes = {}
        for printing in printings:
            others = earlier[printing.cluster]
            if printing in others:
                continue
            if same := _first_that_is_the_same(printing, others, topic.text):
                substitutes[printing.name] = same.name
            else:
                others.append(printing)
        return substitutes

    def _earlier_results(self, topic: Topic) -> dict[int, list[_Printing]]:
        """The query's stored results, by cluster. Those that are in the pool come first."""
        names = list(self._project.candidates.filter(topic=topic).values_list("passage__name", flat=True))
        for ranked in RunResults.objects.filter(topic=topic).order_by("pk").values_list("names", flat=True):
            names += ranked
        earlier = defaultdict(list)
        for name in dict.fromkeys(names):
            if printing := self._by_name.get(name):
                earlier[printing.cluster].append(printing)
        return earlier


def renamed(names: Iterable[str], substitutes: dict[str, str]) -> list[str]:
    return list(dict.fromkeys(substitutes.get(name, name) for name in names))


def _first_that_is_the_same(printing: _Printing, others: list[_Printing], query: str) -> _Printing | None:
    if not others:
        return None
    poems = rows_of(Unit.POEMS).filter(pk__in=[each.poem_id for each in (printing, *others)])
    texts = dict(poems.values_list("pk", "words"))
    text = texts.get(printing.poem_id, "")
    letters = letters_of(text)
    book = Book.objects.filter(poems=printing.poem_id).first()
    language = book.read_as if book else ENGLISH
    matched = terms_of(query, language).keys() & terms_of(text, language).keys()
    for other in others:
        other_text = texts.get(other.poem_id, "")
        alike = letters and Indel.normalized_similarity(letters, letters_of(other_text), score_cutoff=_SAME_FROM)
        if alike and matched <= terms_of(other_text, language).keys():
            return other
    return None
