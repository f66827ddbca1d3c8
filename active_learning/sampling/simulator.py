"""Replaying the production strategies against known labels."""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from active_learning.models import next_training
from active_learning.profiles.profile import Profile
from active_learning.sampling.mixing import WINDOW, RecentPage, mix
from active_learning.sampling.strategies.base import SamplingContext
from active_learning.sampling.strategies.expansion import relevance_model
from formats.languages import ENGLISH
from poetry_model.training import fit_trees

ENOUGH = 0.9  # of the positives


@dataclass(frozen=True, eq=False)
class Corpus:
    pages: Profile
    positive: NDArray[np.bool_]
    texts: Sequence[str]
    terms: list[str] = field(default_factory=list)
    matching_books: set[int] = field(default_factory=set)
    languages: Mapping[int, str] = field(default_factory=dict)  # by book

    def language_of(self, row: int) -> str:
        return self.languages.get(int(self.pages.book_ids[row]), ENGLISH)

    def thinned(self, prevalence: float, random: np.random.Generator) -> "Corpus":
        """Drop positive pages at random, until they are that share of the corpus."""
        wanted = max(1, round((~self.positive).sum() * prevalence / (1 - prevalence)))
        kept = ~self.positive
        kept[random.permutation(np.flatnonzero(self.positive))[:wanted]] = True
        texts = list(compress(self.texts, kept))
        return replace(self, pages=self.pages.only(kept), positive=self.positive[kept], texts=texts)


def replay(corpus: Corpus, weights: Mapping[str, float], budget: int, seed: int) -> NDArray[np.int64]:
    """The positives found after each label, for the budget or until there are enough, whichever is longer.

    The model is the forest. As on a site, each retraining replaces the queue. Labels are right, and come at once.
    """
    random = np.random.default_rng(seed)
    pages = corpus.pages
    positive = corpus.positive
    random_order = iter(random.permutation(len(pages)).tolist())
    undrawn = np.ones(len(pages), dtype=bool)
    order: list[int] = []
    recent: deque[RecentPage | None] = deque(maxlen=WINDOW)
    while undrawn.any() and (len(order) < budget or positive[order].sum() < ENOUGH * positive.sum()):
        context = SamplingContext(pages, random, corpus.terms, corpus.matching_books)
        if weights.get("expansion"):
            texts = ((corpus.texts[row], corpus.language_of(row)) for row in order if positive[row])
            context.relevance_model = relevance_model(texts, ENGLISH_STOP_WORDS)
        if (weights.get("certain") or weights.get("uncertain")) and len(set(positive[order])) == 2:
            trees = fit_trees(pages.features[order], positive[order], seed)
            context.model_scores = trees.predict_proba(pages.features)[:, 1]
        until = min(len(pages), next_training(len(order)))
        draws = mix(context, weights, undrawn, list(recent))
        while len(order) < until:
            pick = next(draws).pick
            row = pick.row if pick else next(each for each in random_order if undrawn[each])
            if undrawn[row]:
                undrawn[row] = False
                order.append(row)
                recent.append(RecentPage(int(pages.book_ids[row]), pages.signatures[row]) if pick else None)
    return np.cumsum(positive[order])


def labels_for_enough(found: NDArray[np.int64], positives: int) -> int:
    return int(np.searchsorted(found, math.ceil(ENOUGH * positives))) + 1
