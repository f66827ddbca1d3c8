"""The expansions combined (Foley §5.2.2), with weights learned from tagged poems by coordinate ascent.

A log likelihood is linear in its query's weights, so the combination is one search, by the mixture of the queries.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from formats.search_terms import terms_of
from retrieval.ranking.base import Ranked, RankingQuery, SearchSpace
from retrieval.ranking.expansion import DOCUMENTS, TERMS, Feedback, mixed
from retrieval.ranking.index import UNMATCHED, Weights, best_rows
from retrieval.ranking.lexical import likelihood, log_likelihoods

FOLDS = 5
_POOL_DEPTH = 200
_STEPS = (0.05, 0.15, 0.4, 1, 3)
_ROUNDS = 4


@dataclass(frozen=True)
class _Lesson:
    features: np.ndarray  # a row for each pooled poem
    tagged: np.ndarray
    all_tagged: int


@dataclass(frozen=True)
class Learned:
    mixture: dict[str, float]
    queries: int
    mean_ap: float  # of each fold's queries, by the weights learned from the others
    likelihood_mean_ap: float


def _queries(space: SearchSpace, source: SearchSpace | None, terms: Weights) -> dict[str, Weights]:
    queries: dict[str, Weights] = {"likelihood": mixed([(1, terms)])}
    for name, each in (("own", space), ("other", source)):
        if each:
            feedback = Feedback(each, terms)
            queries |= {f"{name}-{d}-{k}": feedback.expanded(d, k) for d, k in product(DOCUMENTS, TERMS)}
    return queries


def combination(asked: RankingQuery) -> Ranked:
    queries = _queries(asked.space, asked.source, asked.terms)
    query = mixed((asked.mixture.get(name, 0), each) for name, each in queries.items())
    return Ranked(likelihood(asked.space.index, query), query)


def learn_mixture(
    poems: SearchSpace,
    source: SearchSpace | None,
    categories: Mapping[str, list[int]],
    on_progress: Callable[[float], None],
) -> Learned | None:
    """Each category's name is a query, and its rows are the answers. None if too few names find anything."""
    lessons, names, alone = [], [], 0.0
    for done, (category, rows) in enumerate(categories.items()):
        on_progress(done / len(categories) / 2)
        queries = _queries(poems, source, terms_of(category))
        runs = [log_likelihoods(poems.index, query) for query in queries.values()]
        best = [best_rows(np.where(unmatched, UNMATCHED, scores), _POOL_DEPTH) for scores, unmatched in runs]
        if (tagged := np.isin(pool := np.unique(np.concatenate(best)), rows)).any():
            lessons.append(_Lesson(np.stack([scores[pool] for scores, _ in runs], axis=1), tagged, len(rows)))
            names, alone = list(queries), alone + float(_precisions(np.isin(best[0], rows)[None])[0]) / len(rows)
    if len(lessons) < FOLDS:
        return None
    weights, held_out = [], 0.0
    for fold in range(FOLDS):
        on_progress((1 + fold / FOLDS) / 2)
        weights.append(_ascend([lesson for number, lesson in enumerate(lessons) if number % FOLDS != fold]))
        held_out += float(_total_ap(lessons[fold::FOLDS], weights[-1][None])[0])
    mixture = dict(zip(names, np.mean(weights, axis=0).tolist(), strict=True))
    return Learned(mixture, len(lessons), held_out / len(lessons), alone / len(lessons))


def _precisions(hits: np.ndarray) -> np.ndarray:
    """For each ranking, the sum of its precision at each hit."""
    return np.asarray((hits * hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1)).sum(axis=1))


def _total_ap(lessons: Sequence[_Lesson], candidates: np.ndarray) -> np.ndarray:
    """For each row of weights."""
    total = np.zeros(len(candidates))
    for lesson in lessons:
        hits = lesson.tagged[np.argsort(-(candidates @ lesson.features.T), axis=1)]
        total += _precisions(hits) / lesson.all_tagged
    return total


def _ascend(lessons: Sequence[_Lesson]) -> np.ndarray:
    count = lessons[0].features.shape[1]
    weights = np.full(count, 1 / count)
    for _ in range(_ROUNDS):
        before = weights
        for feature in range(count):
            candidates = np.tile(weights, (len(_STEPS) + 3, 1))
            candidates[1:, feature] = [1e-6, weights[feature] / 2, *(weights[feature] + step for step in _STEPS)]
            candidates /= candidates.sum(axis=1, keepdims=True)
            weights = candidates[np.argmax(_total_ap(lessons, candidates))]
        if np.allclose(weights, before):
            break
    return weights
