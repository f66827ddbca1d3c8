from collections import Counter
from itertools import islice

import numpy as np
import pytest

from active_learning.profiles.profile import Profile
from active_learning.profiles.terms import count_terms
from active_learning.sampling.mixing import WINDOW, RecentPage, mix
from active_learning.sampling.strategies.base import SamplingContext
from active_learning.sampling.strategies.expansion import relevance_model
from tests.support.files import prose, verse
from tests.support.team import page_of


def context_of(books, **facts):
    profiles = [Profile.of_book(n, range(len(texts)), list(map(page_of, texts))) for n, texts in enumerate(books)]
    return SamplingContext(Profile.joined(profiles), np.random.default_rng(0), **facts)


def draws(context, count, recent=(), **weights):
    return list(islice(mix(context, weights, np.ones(len(context.pages), dtype=bool), recent), count))


def rows(drawn):
    return [draw.pick.row for draw in drawn if draw.pick]


def distinct_books(books, pages):
    return [[verse(f"{book}/{page}") for page in range(pages)] for book in range(books)]


def test_strategies_are_drawn_by_their_weights():
    context = context_of(distinct_books(30, 20), matching_books=set(range(30)), terms=["moonlight"])
    shares = Counter(draw.strategy for draw in draws(context, 600, random=6, metadata=3, text=1))
    assert [shares[name] / 600 for name in ("random", "metadata", "text")] == pytest.approx([0.6, 0.3, 0.1], abs=0.05)


def test_the_models_strategies_follow_its_scores():
    scores = np.array([0.1, 0.52, 0.97, 0.45, 0.8, 0.5])
    context = context_of(distinct_books(1, 6), model_scores=scores, model_version=4)
    assert rows(draws(context, 3, uncertain=1)) == [5, 1, 3]
    certain = draws(context, 2, certain=1)
    assert [(draw.pick.score, draw.pick.model_version) for draw in certain] == [(0.97, 4), (0.8, 4)]


def test_unseen_books_only_gives_each_new_book_once():
    context = context_of(distinct_books(3, 2), model_scores=np.linspace(1, 0, 6), seen_books={0})
    drawn = draws(context, 3, certain=1)
    assert rows(drawn) == [2, 4]
    assert (drawn[2].strategy, drawn[2].fallback) == ("random", "certain: every book has been seen")


def test_text_match_is_stemmed_and_crosses_line_ends():
    texts = ["Two POEMS here", "of poe-\ntry indeed", "a poet alone", "nothing", "poem's end"]
    drawn = draws(context_of([texts], terms=list(count_terms("poem poetry"))), 5, text=1)
    assert sorted(rows(drawn)) == [0, 1, 4]
    assert [draw.pick.probability for draw in drawn[:3]] == [1 / 3, 1 / 2, 1]


def test_expansion_finds_pages_worded_like_the_positives():
    positive = prose("positive")
    model = relevance_model([(f"the the the {positive}", "en")], english_stop_words=["the"])
    assert "the" not in model
    alike = [f"{' '.join(positive.split()[n::2])} {verse(n)}" for n in range(2)]
    context = context_of([[*map(prose, range(20)), *alike]], relevance_model=model)
    queries = set()
    for _ in range(20):
        (draw,) = draws(context, 1, expansion=1)
        assert draw.pick.row in (20, 21)
        queries.add(draw.pick.query)
    assert {len(query.split()) for query in queries} == {5, 10, 100}
    assert len(queries) == 20


def test_no_book_floods_the_draws_even_across_fills():
    books = distinct_books(20, 30)
    context = context_of(books, model_scores=np.linspace(1, 0, 600))
    earlier = [RecentPage(0, context.pages.signatures[row]) for row in (28, 29)]
    order = [0, 0, *context.pages.book_ids[rows(draws(context, 80, earlier, certain=1))]]
    assert len(order) == 82
    assert max(max(Counter(order[n : n + WINDOW]).values()) for n in range(63)) == 2


def test_a_batch_has_at_most_one_of_many_near_copies():
    copies = [f"{prose('copy')} smudge{'x' * n}" for n in range(50)]
    context = context_of([copies + list(map(prose, range(50)))], model_scores=np.repeat([0.5, 0.45], 50))
    drawn = rows(draws(context, 10, uncertain=1))
    assert (len(set(drawn)), sum(row < 50 for row in drawn)) == (10, 1)


@pytest.mark.parametrize("texts", [distinct_books(20, 30), [[""] * 30] * 20], ids=["text", "bare images"])
def test_a_few_matching_books_keep_their_turn(texts):
    drawn = draws(context_of(texts, matching_books={0, 1, 2}), 120, random=1, metadata=1)
    assert all(5 <= len(rows(drawn[start : start + WINDOW])) <= 6 for start in (40, 60, 100))
