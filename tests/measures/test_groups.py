import json
import random

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from formats.annotated.documents import Span
from measures.groups import GroupScores, best_matching, group_scores, groups_by_link

KEY = "a bc def"
# The test cases that come with the CoNLL-2012 scorer: key, response, and recall and precision by measure.
PUBLISHED = {
    "A1": (KEY, KEY, {"muc": (1, 1), "b_cubed": (1, 1), "ceaf_e": (1, 1)}),
    "A2": (KEY, "a de", {"muc": (1 / 3, 1), "b_cubed": (7 / 18, 1), "ceaf_e": (0.6, 0.9)}),
    "A3": (KEY, "a bcx defy z", {"muc": (1, 3 / 5), "b_cubed": (1, 55 / 108), "ceaf_e": (0.88571, 0.66429)}),
    "A4": (KEY, "a bcx dy z", {"muc": (1 / 3, 1 / 3), "b_cubed": (5 / 9, 17 / 42), "ceaf_e": (0.73333, 0.55)}),
    "A5": (KEY, "a bcxB dy z", {"muc": (1 / 3, 1 / 4), "b_cubed": (5 / 9, 5 / 16), "ceaf_e": (0.68889, 0.51667)}),
    "A6": (KEY, "a bcx dy Bz", {"muc": (1 / 3, 1 / 4), "b_cubed": (5 / 9, 17 / 48), "ceaf_e": (0.73333, 0.55)}),
    "A10": (KEY, "a b c d e f", {"muc": (0, 0), "b_cubed": (1 / 2, 1)}),
    "A11": (KEY, "abcdef", {"muc": (1, 3 / 5), "b_cubed": (1, 7 / 18)}),
    "A12": (KEY, "a x y c d e z", {"muc": (0, 0), "b_cubed": (13 / 36, 4 / 7)}),
    "A13": (KEY, "axycdez", {"muc": (1 / 3, 1 / 6), "b_cubed": (17 / 36, 6 / 49)}),
    "D1": ("12345 67 89ABC", "12345 6789ABC", {"muc": (1, 9 / 10), "b_cubed": (1, 16 / 21)}),
    "E1": ("12345 67 89ABC", "1234589ABC 67", {"muc": (1, 9 / 10), "b_cubed": (1, 7 / 12)}),
    "F1": ("ABCD", "AB CD", {"muc": (2 / 3, 1)}),
    "G1": ("AB CD", "ABCD", {"muc": (1, 2 / 3)}),
    "J1": ("ABC", "AC", {"muc": (1 / 2, 1)}),
    "K1": ("BCDEGHJ", "ABC DEF GHI", {"muc": (1 / 2, 1 / 2)}),
    "L1": ("ABC DEFG", "AB CD FGH", {"muc": (2 / 5, 1 / 2)}),
    "N1": ("a b c d e f", "a b c d e f", {"muc": (0, 0), "b_cubed": (1, 1), "ceaf_e": (1, 1)}),
}


def scored(key, response):
    sides = [{mention: group for group in side.split() for mention in group} for side in (key, response)]
    return group_scores(*sides)


@pytest.mark.parametrize("case", PUBLISHED)
def test_the_reference_scorers_cases(case):
    key, response, expected = PUBLISHED[case]
    scores = scored(key, response)
    for measure, figures in expected.items():
        credit = getattr(scores, measure)
        assert (credit.recall, credit.precision) == pytest.approx(figures, abs=1e-5), measure


def test_conll_f1_is_the_mean_of_three():
    assert scored(KEY, "a de").conll_f1 == pytest.approx((0.5 + 14 / 25 + 0.72) / 3)
    assert scored(KEY, "").conll_f1 == scored("", "").conll_f1 == 0


def test_documents_add_up_as_one_with_no_group_in_common():
    apart = scored(KEY, "a bcx dy z") + scored("ABC DEFG", "AB CD FGH")
    assert apart.conll_f1 == pytest.approx(scored(f"{KEY} ABC DEFG", "a bcx dy z AB CD FGH").conll_f1)


def test_the_matching_is_as_good_as_a_dense_solvers():
    rng = random.Random(0)
    for _ in range(60):
        weights = {(rng.randrange(7), rng.randrange(9)): rng.choice([0.1, 1 / 3, 0.5, 1]) for _ in range(12)}
        table = np.zeros((7, 9))
        table[tuple(zip(*weights, strict=True))] = list(weights.values())
        best = table[linear_sum_assignment(table, maximize=True)].sum()
        assert sum(weights[pair] for pair in best_matching(weights)) == pytest.approx(best)


def test_spans_with_no_link_are_not_one_group():
    spans = [Span(0, 1, "PER"), Span(2, 3, "PER"), Span(4, 5, "PER", link="x"), Span(6, 7, "PER", link="x")]
    assert len(set(groups_by_link(spans).values())) == 3


def test_equal_strings_on_litbank(shared_data):
    total = GroupScores()
    for line in (shared_data / "litbank-names/dev.jsonl").read_text().splitlines():
        row = json.loads(line)
        spans = [Span(**span) for span in row["spans"] if span["label"] == "PER"]
        total += group_scores(groups_by_link(spans), {span.place: row["text"][span.start : span.end] for span in spans})
    assert round(total.b_cubed.f1, 3) == 0.849
