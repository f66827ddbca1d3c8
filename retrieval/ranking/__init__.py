"""The index and its rankers. No Django."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from retrieval.ranking import combination, expansion, lexical, meaning, vectors
from retrieval.ranking.base import Ranked, RankingQuery


class Need(StrEnum):
    """What a ranker needs besides the index."""

    ENCODER = "encoder"
    LEXICON = "lexicon"
    TAGGED_POEMS = "tagged-poems"
    OUTSIDE_CORPUS = "outside-corpus"


class Ranker(NamedTuple):
    title: str
    rank: Callable[[RankingQuery], Ranked]
    options: tuple[str, ...] = ()  # which of documents, terms and source it uses
    needs: Need | None = None


RANKERS = {
    "fusion": Ranker("Words and meaning", meaning.fusion, ("documents", "terms"), Need.ENCODER),
    "expansion": Ranker("Expansion", expansion.expansion, ("documents", "terms", "source")),
    "outside": Ranker("Outside expansion", expansion.expansion, ("documents", "terms"), Need.OUTSIDE_CORPUS),
    "likelihood": Ranker("Query likelihood", lexical.rank_by_likelihood),
    "bm25": Ranker("BM25", lexical.rank_by_bm25),
    "embeddings": Ranker("Meaning alone", meaning.embeddings, (), Need.ENCODER),
    "combination": Ranker("Learned combination", combination.combination, (), Need.TAGGED_POEMS),
    "emotions": Ranker("Emotion vectors", vectors.emotions, ("documents",), Need.LEXICON),
    "categories": Ranker("Category vectors", vectors.categories, ("documents",), Need.TAGGED_POEMS),
}
