"""The expansions combined (Foley §5.2.2), with weights learned from tagged poems by coordinate ascent.

A log likelihood is linear in its query's weights, so the combination is one search, by the mixture of the queries.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from formats.languages import ENGLISH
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
class _TrainingQuery:
    """A category's name as a query, with the poems that its expansions find."""

    expansions: dict[str, Weights]
    features: np.ndarray  # a row for each poem found, and a column for each expansion
    tagged: np.ndarray  # which of those poems are in the category
    all_tagged: list[int]  # the rows of all that are


@dataclass(frozen=True)
class LearnedMixture:
    mixture: dict[str, float]
    queries: int
    mean_ap: float  # of each fold's queries, by the weights learned from the others
    likelihood_mean_ap: float


def _queries(space: SearchSpace, source: SearchSpace | None, terms: Weights) -> dict[str, Weights]:
    """The query itself and each of its expansions, by the names under which their weights are stored."""
    queries: dict[str, Weights] = {"likelihood": mixed([(1, terms)])}
    for name, expanded_from in (("own", space), ("other", source)):
        if expanded_from:
            feedback = Feedback(expanded_from, terms)
            for documents, added in product(DOCUMENTS, TERMS):
                queries[f"{name}-{documents}-{added}"] = feedback.expanded(documents, added)
    return queries


def combination(query: RankingQuery) -> Ranked:
    expansions = _queries(query.space, query.source, query.terms)
    terms = mixed((query.mixture.get(name, 0), each) for name, each in expansions.items())
    return Ranked(likelihood(query.space.index, terms), terms)


def learn_mixture(
    poems: SearchSpace,
    source: SearchSpace | None,
    categories: Mapping[str, list[int]],
    on_progress: Callable[[float], None],
    language: str = ENGLISH,
) -> LearnedMixture | None:
    """Each category's name is a query, for which its rows are relevant. Returns None if too few names find any."""
    examples = []
    for done, (category, rows) in enumerate(categories.items()):
        on_progress(done / len(categories) / 2)
        if example := _training_query(poems, source, terms_of(category, language), rows):
            examples.append(example)
    if len(examples) < FOLDS:
        return None
    weights_by_fold = []
    held_out_ap = 0.0
    for fold in range(FOLDS):
        on_progress((1 + fold / FOLDS) / 2)
        weights = _coordinate_ascent([each for number, each in enumerate(examples) if number % FOLDS != fold])
        weights_by_fold.append(weights)
        for each in examples[fold::FOLDS]:
            terms = mixed(zip(weights, each.expansions.values(), strict=True))
            held_out_ap += _full_ap(poems, terms, each.all_tagged)
    likelihood_ap = sum(_full_ap(poems, each.expansions["likelihood"], each.all_tagged) for each in examples)
    return LearnedMixture(
        mixture=dict(zip(examples[0].expansions, np.mean(weights_by_fold, axis=0).tolist(), strict=True)),
        queries=len(examples),
        mean_ap=held_out_ap / len(examples),
        likelihood_mean_ap=likelihood_ap / len(examples),
    )


def _training_query(
    poems: SearchSpace, source: SearchSpace | None, terms: Weights, rows: list[int]
) -> _TrainingQuery | None:
    expansions = _queries(poems, source, terms)
    runs = [log_likelihoods(poems.index, expanded) for expanded in expansions.values()]
    rankings = [best_rows(np.where(unmatched, UNMATCHED, scores), _POOL_DEPTH) for scores, unmatched in runs]
    pool = np.unique(np.concatenate(rankings))
    tagged = np.isin(pool, rows)
    if not tagged.any():
        return None
    return _TrainingQuery(
        expansions=expansions,
        features=np.stack([scores[pool] for scores, _ in runs], axis=1),
        tagged=tagged,
        all_tagged=rows,
    )


def _full_ap(poems: SearchSpace, terms: Weights, tagged: list[int]) -> float:
    """Unmatched poems follow in a random order, or any added word would gain just by listing more of them."""
    scores = likelihood(poems.index, terms)
    shuffled = np.random.default_rng(0).permutation(len(scores))
    ranking = shuffled[np.argsort(-scores[shuffled], kind="stable")]
    return float(_precisions(np.isin(ranking, tagged)[None])[0]) / len(tagged)


def _precisions(hits: np.ndarray) -> np.ndarray:
    """For each ranking, the sum of its precision at each hit."""
    return np.asarray((hits * hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1)).sum(axis=1))


def _total_ap(examples: Sequence[_TrainingQuery], trials: np.ndarray) -> np.ndarray:
    """For each row of weights, the sum of the queries' average precisions."""
    total = np.zeros(len(trials))
    for example in examples:
        hits = example.tagged[np.argsort(-(trials @ example.features.T), axis=1)]
        total += _precisions(hits) / len(example.all_tagged)
    return total


def _coordinate_ascent(examples: Sequence[_TrainingQuery]) -> np.ndarray:
    count = examples[0].features.shape[1]
    weights = np.full(count, 1 / count)
    for _ in range(_ROUNDS):
        before = weights
        for feature in range(count):
            trials = np.tile(weights, (len(_STEPS) + 3, 1))
            trials[1:, feature] = [1e-6, weights[feature] / 2, *(weights[feature] + step for step in _STEPS)]
            trials /= trials.sum(axis=1, keepdims=True)
            weights = trials[np.argmax(_total_ap(examples, trials))]
        if np.allclose(weights, before):
            break
    return weights
