import numpy as np
import pytest

from measures.agreement_scores import AgreementScorer, count_labels
from measures.comparison import Rules, compare
from measures.paired import paired_differences
from measures.scoring import paired_test
from tests.support.editions import marked, novel


def kappa(books):
    pages = [
        count_labels(dict(zip("xy", given, strict=True))) for given in ["aa", "bb", "ab", "aa", "bb", "bb", "aa"] * 20
    ]
    return AgreementScorer(pages, [page % books for page in range(len(pages))][::-1]).label_scores().cohen


def test_many_pages_of_few_books_give_agreement_no_interval():
    few = kappa(9)
    enough = kappa(11)
    assert (few.low, few.high, few.no_interval) == (None, None, "an interval needs 10 books, and this rests on 9")
    assert enough.low < enough.value == few.value < enough.high
    assert not enough.no_interval


def test_the_passages_of_few_documents_give_neither_an_interval_nor_a_small_p():
    passages = [f"{novel(seed, 25)} [Ann] came." for seed in range(12)]
    gold = [marked(" ".join(passages))]
    poor = [marked(" ".join(each.replace("[Ann]", "Ann") if at % 4 else each for at, each in enumerate(passages)))]
    right, wrong = (compare(gold, run, Rules()) for run in (gold, poor))
    reason = "an interval needs 5 documents, and this rests on 1"
    assert {(each.low, each.high, each.no_interval) for each in wrong.cards["exact"].spreads} == {(None, None, reason)}
    test = paired_test(right.counts["exact"], wrong.counts["exact"])
    assert (test.low, test.no_interval, test.p, test.units) == (None, reason, 1, 1)


@pytest.mark.parametrize(
    ("gains", "reason"),
    [
        (np.linspace(0, 0.3, 9), "an interval needs 10 queries, and this rests on 9"),
        ([0.2] * 12, "the difference is the same for nearly every query"),
        ([0] * 11 + [0.4], "the difference is the same for nearly every query"),
    ],
)
def test_few_queries_give_a_run_no_interval(gains, reason):
    [found] = paired_differences([gains], [0] * len(gains))
    assert (found.difference, found.low, found.high, found.no_interval) == (
        pytest.approx(np.mean(gains)),
        None,
        None,
        reason,
    )


def test_an_interval_from_five_documents_holds_the_truth_nine_times_in_ten():
    random = np.random.default_rng(0)
    held = []
    for _ in range(300):
        first, second = (
            [(str(number), "", 1, 100, 100, random.binomial(100, random.beta(*skill))) for number in range(5)]
            for skill in ((7, 3), (6, 4))
        )
        test = paired_test(first, second)
        held.append(test.low <= 0.1 <= test.high)
    assert np.mean(held) > 0.9
