from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from sklearn.metrics import cohen_kappa_score

from formats.annotated.documents import Span
from formats.tokens import tokenize
from measures.agreement_scores import AgreementScorer, count_labels, count_spans
from measures.intervals import band
from measures.spans import comparable, confusions, overlapping_pairs
from tests.support.spans import SPANS

LABELS = st.sampled_from("abcd")


def scorer(items, units=()):
    """An item is each rater's label, or a dot where they gave none."""
    rated = [{f"{rater:02}": label for rater, label in enumerate(item) if label != "."} for item in items]
    return AgreementScorer([count_labels(item) for item in rated if len(item) > 1], units)


def span_scores(text, *people, labels="AB"):
    spans = {str(number): {Span(*span) for span in theirs} for number, theirs in enumerate(people)}
    return AgreementScorer([count_spans(spans, tokenize(text))]).span_scores(labels)


@given(st.lists(st.tuples(LABELS, LABELS, LABELS), min_size=1, max_size=60))
def test_kappa_is_the_mean_of_scikit_learns_over_pairs(items):
    pairs = list(combinations(zip(*items, strict=True), 2))
    assume(all(len({*first, *second}) > 1 for first, second in pairs))
    expected = np.mean([cohen_kappa_score(*pair) for pair in pairs])
    assert scorer(items).label_scores().cohen.value == pytest.approx(expected, abs=1e-12)


def test_fleiss_kappa_of_the_worked_example_on_wikipedia():
    votes = [
        (0, 0, 0, 0, 14),
        (0, 2, 6, 4, 2),
        (0, 0, 3, 5, 6),
        (0, 3, 9, 2, 0),
        (2, 2, 8, 1, 1),
        (7, 7, 0, 0, 0),
        (3, 2, 6, 3, 0),
        (2, 5, 3, 2, 2),
        (6, 5, 2, 1, 0),
        (0, 2, 2, 3, 7),
    ]
    scores = scorer("".join(str(label) * count for label, count in enumerate(item)) for item in votes).label_scores()
    assert (scores.observed.value, scores.fleiss.value) == pytest.approx((0.378, 0.210), abs=5e-4)


def test_alpha_of_krippendorffs_example_with_four_observers_and_missing_values():
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    assert scorer(zip(*observers, strict=True)).label_scores().alpha.value == pytest.approx(0.743, abs=5e-4)


def test_ac1_of_gwets_2008_example_where_kappa_is_negative():
    scores = scorer(["++"] * 118 + ["+-"] * 5 + ["-+"] * 2).label_scores()
    found = [scores.observed.value, scores.cohen.value, scores.fleiss.value, scores.ac1.value]
    assert found == pytest.approx([0.944, -0.0234, -0.0288, 0.9408], abs=5e-5)


def test_what_is_undefined_has_no_value_and_says_why():
    assert scorer([]).label_scores().cohen.undefined == "no page has answers from two people"
    constant = scorer(["aa"] * 9).label_scores()
    assert (constant.observed.value, constant.observed.low) == (1, None)
    for found in (constant.cohen, constant.fleiss, constant.alpha):
        assert (found.value, found.band) == (None, "")
        assert "same answer" in found.undefined
    assert span_scores("No names here", [], []).span_f1.undefined == "nobody marked a span"


def test_the_interval_widens_when_disagreement_gathers_in_a_few_books():
    items = ["ab", "ba"] * 20 + ["aa", "bb"] * 80
    by_page, by_book = (scorer(items, units).label_scores().cohen for units in ((), np.arange(200) // 20))
    assert by_page.value == by_book.value == pytest.approx(0.6)
    assert (by_page.low, by_page.high) == pytest.approx((0.49, 0.71), abs=0.02)  # by Cohen's standard error
    assert by_book.high - by_book.low > 3 * (by_page.high - by_page.low)


@pytest.mark.parametrize(
    ("kappa", "words"),
    [
        (0.91, "almost perfect"),
        (0.90, "strong"),
        (0.796, "strong"),
        (0.79, "moderate"),
        (0.59, "weak"),
        (-1, "no agreement"),
    ],
)
def test_bands(kappa, words):
    assert band(kappa) == words


def test_token_kappa_tells_a_beginning_from_a_continuation():
    scores = span_scores("Tom Ann saw Old Jack go", [(0, 7, "A"), (12, 20, "A")], [(0, 3, "A"), (4, 7, "A")])
    assert scores.cohen.value == pytest.approx(cohen_kappa_score(list("BIOBIO"), list("BBOOOO")))
    assert (scores.span_f1.value, scores.overlap_f1.value) == (0, 0.5)


def test_stacked_spans_count_one_by_one():
    scores = span_scores("Duke of York", [(0, 12, "A"), (0, 12, "B"), (8, 12, "B")], [(0, 12, "A"), (8, 12, "B")])
    assert scores.span_f1.value == pytest.approx(4 / 5)


def test_merged_labels_keep_the_outermost_spans_without_their_spaces():
    spans = [Span(0, 9, "PERX"), Span(4, 8, "PERSON"), Span(9, 13, "PERSON")]
    assert comparable(spans, "old Jack Jill", "P") == {Span(0, 8, "P"), Span(9, 13, "P")}


@given(SPANS, SPANS)
def test_overlaps_are_matched_as_fully_as_by_scipy(firsts, seconds):
    assume(firsts and seconds)
    touching = [[a.label == b.label and a.start < b.end and b.start < a.end for b in seconds] for a in firsts]
    assert len(overlapping_pairs(firsts, seconds)) == (maximum_bipartite_matching(csr_array(touching)) >= 0).sum()


@given(SPANS, SPANS)
def test_each_span_is_in_the_confusion_matrix_once(firsts, seconds):
    pairs = confusions(firsts, seconds)
    for side, spans in enumerate((firsts, seconds)):
        assert sorted(pair[side] for pair in pairs if pair[side]) == sorted(spans)
