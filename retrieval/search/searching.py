"""One search of a collection."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from api_base.refusals import Conflict, Refusal
from corpus.matching import with_phrase
from corpus.models import Collection
from formats.search_terms import terms_of
from retrieval.indexes.documents import current_ids, rows_of
from retrieval.indexes.encoder import installed_encoder, load_encoder
from retrieval.indexes.job_kinds import ensure_index
from retrieval.indexes.loading import is_ready, load_search_space
from retrieval.models import SearchResource, StoredIndex, Unit
from retrieval.ranking import RANKERS, Need
from retrieval.ranking.base import RankingQuery, SearchSpace
from retrieval.ranking.expansion import distinctive_terms
from retrieval.ranking.index import UNMATCHED, Weights
from retrieval.ranking.reading import QueryReading, read_query
from retrieval.resources.outside_corpus import load_outside_corpus
from retrieval.resources.tables import load_table

MOST_TERMS = 100
_MOST_WITH_A_PHRASE = 2000  # documents, counted before reprints are grouped
_ENOUGH_ENCODED = 0.9  # once this share of the documents is encoded, fusion is the default ranker
_LACKING = {
    Need.ENCODER: "It needs a sentence model to have read the collection.",
    Need.LEXICON: "It needs a lexicon of emotions.",
    Need.TAGGED_POEMS: "It needs a set of tagged poems.",
    Need.OUTSIDE_CORPUS: "It needs an outside corpus.",
}


@dataclass(frozen=True)
class Method:
    """A ranker with its options. Runs store it as JSON."""

    ranker: str = ""  # empty for the best one that can be used
    documents: int = 10
    terms: int = 50
    source: int | None = None  # the collection whose pages it expands from

    def without_unused_options(self) -> "Method":
        return Method(self.ranker, **{option: getattr(self, option) for option in RANKERS[self.ranker].options})

    @property
    def tag(self) -> str:
        """The name of its run in TREC files."""
        options = ((option, getattr(self, option)) for option in RANKERS[self.ranker].options)
        return "-".join([self.ranker, *(f"{option[0]}{value}" for option, value in options if value)])


class Results(NamedTuple):
    rows: np.ndarray
    ids: list[int]
    scores: np.ndarray  # of every row
    terms: Weights
    expanded_terms: Weights


class Searcher:
    def __init__(self, stored: StoredIndex) -> None:
        if not is_ready(stored):
            raise Conflict(f"The {stored.unit} of {stored.collection} are still being indexed. Try again shortly.")
        self.stored = stored
        self.space = load_search_space(stored)
        self._resources = SearchResource.in_use(stored.collection_id)
        encoder = installed_encoder()
        self._encoder = encoder if encoder and stored.encoder == encoder.name and stored.encoded else None

    def why_unavailable(self, ranker: str) -> str:
        """Empty if the ranker can be used."""
        need = RANKERS[ranker].needs
        if need is None:
            return ""
        is_met = self._encoder is not None if need == Need.ENCODER else need in self._resources
        return "" if is_met else _LACKING[need]

    @property
    def default_ranker(self) -> str:
        ready = self._encoder and self.stored.encoded >= _ENOUGH_ENCODED * self.stored.documents
        return "fusion" if ready else "expansion"

    def resolve(self, method: Method) -> Method:
        """Fill in the default ranker, and refuse one that cannot be used."""
        method = replace(method, ranker=method.ranker or self.default_ranker).without_unused_options()
        if reason := self.why_unavailable(method.ranker):
            raise Refusal(f"{RANKERS[method.ranker].title} cannot be used here yet. {reason}")
        return method

    def source_of(self, method: Method) -> int | None:
        """The collection to expand queries from. The learned combination uses the one that it was trained with."""
        resource = self._resources.get(Need.TAGGED_POEMS) if method.ranker == "combination" else None
        return resource.source_id if resource else method.source

    def read(self, text: str) -> QueryReading:
        return read_query(text, self.space.index, self.stored.language_sizes)

    def search(self, text: str, method: Method, most: int, books: Sequence[int] | None = None) -> Results:
        terms = dict(islice(self.read(text).terms.items(), MOST_TERMS))
        return self._results(self._ranking_query(text, terms, method), method, most, books)

    def like(self, document: int, method: Method, most: int, books: Sequence[int] | None = None) -> Results:
        """Find documents like this one, leaving out itself and its reprints."""
        current = current_ids(self.stored.unit, [document]).get(document, 0)
        rows = rows_of(self.stored.unit).filter(pk=current, book__collection=self.stored.collection_id)
        text, book = rows.values_list("words", "book").first() or (None, 0)
        if text is None:
            raise Refusal("What this search began from has gone: its book was deleted, or searched for poems again.")
        terms = terms_of(text, self.stored.language_of(book))
        query = self._ranking_query(text, distinctive_terms(self.space.index, terms), method)
        found = self._results(query, method, most + 1, books)
        others = np.array(found.ids) != current
        own_rows = np.flatnonzero(self.space.index.ids == document)
        if self.space.reprint_keys and len(own_rows):
            own_key, *keys = self.space.reprint_keys(np.append(own_rows, found.rows))
            others &= np.array([key != own_key for key in keys], bool)
        return found._replace(rows=found.rows[others][:most], ids=list(compress(found.ids, others))[:most])

    def phrase(self, text: str, most: int, books: Sequence[int] | None = None) -> Results:
        """Find these words in this order. It reads the texts themselves, since the index has no stop words."""
        rows = rows_of(self.stored.unit).filter(with_phrase(text, "words"), book__collection=self.stored.collection_id)
        if books is not None:
            rows = rows.filter(book__in=books)
        ids = list(rows.order_by("pk").values_list("pk", flat=True)[:_MOST_WITH_A_PHRASE])
        scores = np.where(np.isin(self.space.index.ids, ids), np.float32(1), UNMATCHED)
        best, best_ids = self._best(scores, most)
        return Results(best, best_ids, scores, terms={}, expanded_terms={})

    def _ranking_query(self, text: str, terms: Weights, method: Method) -> RankingQuery:
        need = RANKERS[method.ranker].needs
        resource = self._resources.get(need or "")
        corpus = resource if need == Need.OUTSIDE_CORPUS else None
        languages = frozenset(self.stored.language_sizes)
        return RankingQuery(
            space=self.space,
            text=text,
            terms=terms,
            feedback_documents=method.documents,
            feedback_terms=method.terms,
            source=load_outside_corpus(corpus.table) if corpus else self._source_pages(method),
            encoder=load_encoder(self._encoder.folder) if self._encoder and need == Need.ENCODER else None,
            table=load_table(resource.table, languages) if resource and not corpus else None,
            mixture=resource.mixture if resource else {},
        )

    def _source_pages(self, method: Method) -> SearchSpace | None:
        if not (source := self.source_of(method)):
            return None
        if not (pages := StoredIndex.objects.filter(collection=source, unit=Unit.PAGES).first()):
            raise Refusal("The collection to expand from has gone.")
        return Searcher(pages).space

    def _results(self, query: RankingQuery, method: Method, most: int, books: Sequence[int] | None) -> Results:
        scores, expanded = RANKERS[method.ranker].rank(query)
        if books is not None:
            scores = np.where(np.isin(self.space.index.books, list(books)), scores, UNMATCHED)
        rows, ids = self._best(scores, most)
        return Results(rows, ids, scores, query.terms, expanded)

    def _best(self, scores: np.ndarray, most: int) -> tuple[np.ndarray, list[int]]:
        """The best rows and their documents' ids. The index may be behind, so rows of deleted documents are skipped."""
        for looked_at in (most, 4 * most + 200):
            rows = self.space.best(scores, looked_at)
            ids = self.space.index.ids[rows].tolist()
            current = current_ids(self.stored.unit, ids)
            best_row: dict[int, int] = {}
            for row, indexed in zip(rows.tolist(), ids, strict=True):
                if indexed in current:
                    best_row.setdefault(current[indexed], row)
            if len(best_row) >= most or len(rows) < looked_at:
                break
        return np.array(list(best_row.values())[:most], np.intp), list(best_row)[:most]


def ensure_source_index(searcher: Searcher, method: Method) -> None:
    """Queue the index that the method expands from, if it is missing. A backup holds no indexes."""
    source = searcher.source_of(method)
    if source and Collection.objects.filter(pk=source).exists():
        ensure_index(source, Unit.PAGES)
