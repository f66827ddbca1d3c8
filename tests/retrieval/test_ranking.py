"""The rankers against their formulas, written out plainly here, and against bm25s."""

import math
from collections import Counter
from dataclasses import replace

import bm25s
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from formats.search_terms import places_of, terms_of
from retrieval.ranking import RANKERS, lexical
from retrieval.ranking.base import RankingQuery, SearchSpace
from retrieval.ranking.combination import learn_mixture
from retrieval.ranking.index import UNMATCHED, Index, best_rows
from retrieval.ranking.segments import Document, build_segment, merge_segments
from retrieval.ranking.vectors import category_table, lexicon_table
from tests.support.searching import POEMS

WORDS = st.sampled_from(["rose", "thorn", "night", "star", "sea", "ship", "tear", "grave", "the"])
TEXTS = st.lists(st.lists(WORDS, max_size=12).map(" ".join), min_size=1, max_size=12)


def segment_of(texts, first=0):
    return build_segment(Document(number, 0, text) for number, text in enumerate(texts, first))


def ranked(ranker, query, texts=POEMS, **more):
    space = SearchSpace(Index([segment_of(texts.values())]))
    scores = RANKERS[ranker].rank(RankingQuery(space, query, terms_of(query), **more)).scores
    return [list(texts)[row] for row in space.best(scores, 10)]


def test_spellings_of_a_word_are_one_term():
    assert terms_of("Loved lov’d LOVING love's lov-\ning, thou and I") == {b"love": 5}
    assert terms_of("belovèd ﬁre") == terms_of("beloved fires")
    assert len(terms_of("печаль 1914 " + "é" * 99)) == 3
    assert [found[:2] for found in places_of({b"sorrow"}, "Of sor-\nrow, and Sorrows")] == [(3, 11), (17, 24)]


@given(TEXTS, st.lists(WORDS, min_size=1, max_size=3), st.integers(0, 12))
def test_likelihood_is_dirichlets_however_the_index_is_divided(texts, words, cut):
    index = Index([segment_of(texts[:cut]), segment_of(texts[cut:], cut)])
    documents = list(map(terms_of, texts))
    query = terms_of(" ".join(words))
    everything = sum(documents, Counter())
    mu = lexical.PRIOR_LENGTHS * max(1, everything.total() / len(texts))
    chances = {term: everything[term] / everything.total() for term in query if everything[term]}
    for document, score in zip(documents, lexical.likelihood(index, query), strict=True):
        logs = (query[t] * math.log((document[t] + mu * p) / (document.total() + mu) / p) for t, p in chances.items())
        assert score == (pytest.approx(sum(logs), abs=1e-4) if document.keys() & query else UNMATCHED)


def test_bm25_is_that_of_bm25s():
    peer = bm25s.BM25(k1=lexical.K1, b=lexical.B)
    peer.index([[term.decode() for term in terms_of(text).elements()] for text in POEMS.values()], show_progress=False)
    ours = lexical.bm25(Index([segment_of(POEMS.values())]), terms_of("winter sorrow")).clip(min=0)
    assert ours == pytest.approx(peer.get_scores(["winter", "sorrow"]) * (lexical.K1 + 1), rel=1e-5)


@given(TEXTS, TEXTS, st.randoms(use_true_random=False))
def test_merging_gives_what_reading_the_kept_texts_would(first, second, random):
    masks = [np.array([random.random() < 0.7 for _ in texts]) for texts in (first, second)]
    merged = merge_segments(list(zip([segment_of(first), segment_of(second)], masks, strict=True)))
    fresh = segment_of([text for text, kept in zip(first + second, np.concatenate(masks), strict=True) if kept])
    for name in ("terms", "uses", "lengths", "term_starts", "term_rows", "term_counts"):
        assert getattr(merged, name).tolist() == getattr(fresh, name).tolist()
    assert (merged.counts() != fresh.counts()).nnz == 0


@pytest.mark.parametrize("share", [0.001, 0.1, 1])
def test_the_best_rows_are_those_of_a_full_sort(share):
    random = np.random.default_rng(0)
    scores = np.where(random.random(20_000) < share, random.integers(500, size=20_000), UNMATCHED)
    in_order = [row for row in np.argsort(-scores, kind="stable") if scores[row] > UNMATCHED]
    assert best_rows(scores, 50).tolist() == in_order[:50]


def test_expansion_finds_a_poem_without_the_word_and_can_learn_from_elsewhere():
    assert ranked("likelihood", "sorrow")[0] == "grief"
    assert {"weeping", "lament"} & {*ranked("likelihood", "sorrow")} == set()
    assert {"weeping", "lament"} & {*ranked("expansion", "sorrow")} == {"weeping"}
    elsewhere = SearchSpace(Index([segment_of(["An elegy is a way to mourn our woe"])]))
    assert (ranked("expansion", "elegy"), ranked("expansion", "elegy", source=elsewhere)) == ([], ["lament"])


def test_emotion_and_category_vectors_find_like_poems_with_no_word_in_common():
    entries = [(word, "sadness", 1) for word in ["sorrow", "tears", "grief", "mourn", "woe"]] + [("loved", "joy", 1)]
    tagged = segment_of(["tears of grief and woe, we mourn", "ship on the ocean sea", "soap for grocers"])
    categories = category_table(tagged, {"loss": [0], "sea": [1], "trade": [2]})
    for ranker, table in {"emotions": lexicon_table(entries), "categories": categories}.items():
        found = ranked(ranker, "grave", table=table)
        assert found.index("lament") < min(found.index("sailor"), found.index("ferry"))
        assert ranked(ranker, "zebra", table=table) == []


def test_the_combination_gains_nothing_by_listing_more_poems_at_random():
    """Every expansion lists all the poems, by a word that says nothing of their tags."""
    texts = [f"topic{number} common" if number < 6 else "common filler" for number in range(60)]
    categories = {f"topic{topic}": list(range(topic, 60, 6)) for topic in range(6)}
    learned = learn_mixture(SearchSpace(Index([segment_of(texts)])), None, categories, lambda _: None)
    assert learned.mean_ap == pytest.approx(learned.likelihood_mean_ap, abs=0.06)


def test_coordinate_ascent_learns_to_expand_when_tags_are_rarely_in_the_text():
    texts = []
    for topic in range(6):
        poems = [f"word{topic} sign{topic} filler{number}" for number in range(6)]
        texts += [f"topic{topic} {poem}" for poem in poems[:2]] + poems[2:]
    categories = {f"topic{t}": list(range(6 * t, 6 * t + 6)) for t in range(6)}
    space = SearchSpace(Index([segment_of(texts)]))
    learned = learn_mixture(space, None, categories, lambda _: None)
    assert (learned.mean_ap, len(learned.mixture), sum(learned.mixture.values())) == pytest.approx((1, 10, 1))
    assert 2 / 6 < learned.likelihood_mean_ap < 0.7  # the four poems that it misses come at random among the rest
    query = RankingQuery(space, "", terms_of("topic3"), mixture=learned.mixture)
    assert sorted(space.best(RANKERS["combination"].rank(query).scores, 6)) == categories["topic3"]
    assert len(space.best(RANKERS["combination"].rank(replace(query, mixture={"likelihood": 1})).scores, 6)) == 2
