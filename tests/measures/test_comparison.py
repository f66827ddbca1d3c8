from dataclasses import astuple, replace
from random import Random

import numpy as np
import pytest
from scipy.stats import permutation_test

from formats.annotated.documents import Span
from formats.errors import FormatError
from formats.tokens import tokenize
from measures.comparison import Rules, compare
from measures.scoring import MEASURES, paired_test
from tests.support.editions import marked, novel

GOLD = marked("[Mr. Darcy] met [[her] father] at [LOC:Bath] and [she] saw [Tom] run")
RUN = marked("Mr. [Darcy] met [her father] at [ORG:Bath] and she saw [Tom] [run]")


def counts(gold, run, measure="exact", **rules):
    return astuple(compare(gold, run, Rules(**rules)).cards[measure].total)[1:4]


@pytest.mark.parametrize(
    ("measure", "rules", "expected"),
    [
        ("exact", {}, (6, 5, 2)),
        ("overlap", {}, (6, 5, 3)),
        ("token", {}, (8, 6, 4)),
        ("nested", {}, (1, 0, 0)),
        ("exact", {"flatten": True}, (5, 5, 2)),
        ("exact", {"mapping": {"org": "LOC"}}, (6, 5, 3)),
        ("exact", {"mapping": {"ORG": "LOC"}, "labels": ["loc"]}, (1, 1, 1)),
        ("exact", {"mapping": {"PER": "O"}}, (1, 1, 0)),
    ],
)
def test_each_measure_and_rule(measure, rules, expected):
    assert counts([GOLD], [RUN], measure, **rules) == expected


def test_differences_are_sorted_and_explained():
    found = compare([GOLD], [RUN], Rules()).errors("exact")
    assert [(each.kind, each.pattern, each.side, each.words) for each in found.differences] == [
        ("boundary", "An honorific in front", "gold", "Mr. …"),
        ("missed", "Pronouns", "gold", "her"),
        ("label", "LOC against ORG", "", "Bath"),
        ("missed", "Pronouns", "gold", "she"),
        ("spurious", "Common-noun phrases", "predicted", "run"),
    ]
    assert astuple(found.patterns[0])[:4] == ("Pronouns", "gold", 2, 2 * 2 / (4 + 5))


def test_marked_punctuation_is_no_phrase():
    found = compare([marked("[Anne] ran [,] and [the boy] too")], [marked("[Anne] ran , and the boy too")], Rules())
    assert {pattern.name for pattern in found.errors("exact").patterns} == {
        "Punctuation on its own",
        "Common-noun phrases",
    }


def test_documents_with_nothing_in_them_do_not_enter_the_mean():
    gold = [marked("[A] b", "1"), marked("[C] [d]", "2"), marked("e f", "3"), marked("[G] h", "4")]
    run = [marked("[A] b"), marked("[C] d"), marked("e f"), marked("G h")]
    f1 = compare(gold, run, Rules()).cards["exact"].spreads[-1]
    assert (f1.mean, f1.deviation, f1.median) == pytest.approx((5 / 9, np.std([1, 2 / 3, 0], ddof=1), 2 / 3))


def test_pages_in_any_order_are_found_in_a_whole_book_and_the_reverse():
    written = [f"{novel(page, 4)} Then [Tom Jones] left. {novel(page + 50, 4)}" for page in range(12)]
    pages = [marked(each, f"page {number}") for number, each in enumerate(written)]
    Random(0).shuffle(pages)
    whole = [marked(" ".join(written).replace(".", " ."), own_tokens=True)]
    assert counts(pages, whole) == counts(whole, pages) == (12, 12, 12)


def test_what_one_gold_standard_lacks_is_counted_and_not_scored():
    shared = f"{novel(1, 5)} [Ann] came."
    extra = f"[Bob] slept. {novel(2, 3)}"
    rules = Rules().between_gold_standards()
    found = compare([marked(f"{shared} {extra}"), marked(f"[Cy] {novel(3, 5)}", "b")], [marked(shared)], rules)
    assert (found.cards["exact"].total.f1, found.coverage.gold_left_out) == (1, 2)
    assert [row.name for row in found.cards["exact"].documents] == ["a"]
    assert [(each.document, each.text[:3], each.label) for each in found.coverage.unaligned] == [
        ("a", "Bob", ""), ("b", "Cy ", ""), ("a", "Bob", "PER"), ("b", "Cy", "PER"),
    ]  # fmt: skip
    assert "2 gold, 0 predicted" in found.warnings[-1]


def test_gold_spans_in_passages_and_documents_that_a_run_lacks_are_missed():
    shared = f"{novel(1, 5)} [Ann] came."
    extra = f"[Bob] slept. {novel(2, 3)}"
    whole = marked(f"[Di] {novel(4, 5)}", "c")
    gold = [marked(f"{shared} {extra}"), marked(f"[Cy] {novel(3, 5)}", "b"), whole]
    found = compare(gold, [marked(shared), whole], Rules())
    assert [astuple(row)[:4] for row in found.cards["exact"].documents] == [
        ("a", 2, 1, 1),
        ("b", 1, 0, 0),
        ("c", 1, 1, 1),
    ]
    for measure in ("exact", "overlap", "token"):
        assert found.cards[measure].total.recall == 0.5
        assert [(each.name, each.count) for each in found.errors(measure).patterns] == [
            ("In text that the run lacks", 2)
        ]
    assert found.warnings[-1] == "Gold spans counted as missed because the run lacks their words: 2."
    assert counts(gold, [whole]) == (4, 1, 1)


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("overlap", [("missed", "her"), ("label", "Bath"), ("missed", "she"), ("spurious", "run")]),
        ("token", [("missed", "Mr"), ("missed", "."), ("label", "Bath"), ("missed", "she"), ("spurious", "run")]),
        ("nested", [("missed", "her")]),
    ],
)
def test_the_errors_listed_are_those_that_the_measure_counts(measure, expected):
    found = compare([GOLD], [RUN], Rules()).errors(measure)
    assert [(each.kind, each.words) for each in found.differences] == expected


@pytest.mark.parametrize("measure", MEASURES)
def test_the_errors_of_random_spans_add_up_to_the_score(measure):
    random = Random(0)
    text = marked(novel(1, 6))
    tokens = tokenize(text.text)

    def with_random_spans():
        firsts = random.choices(range(len(tokens) - 3), k=25)
        spans = [Span(tokens[at][0], tokens[at + random.randrange(3)][1], random.choice("AB")) for at in firsts]
        return [replace(text, spans=spans)]

    for _ in range(20):
        found = compare(with_random_spans(), with_random_spans(), Rules())
        total = found.cards[measure].total
        listed = found.errors(measure).differences
        assert sum(bool(each.gold) for each in listed) == total.gold - total.correct
        assert sum(bool(each.predicted) for each in listed) == total.predicted - total.correct


def test_passages_that_have_moved_are_found():
    parts = [f"{novel(seed, 6)} [Ann] came. {novel(seed + 9, 2)}" for seed in range(4)]
    assert counts([marked(" ".join(parts))], [marked(" ".join(parts[::-1]))]) == (4, 4, 4)


def test_short_documents_in_another_order_and_one_shared_novel_among_others():
    lines = ["[Ann], run!", "Go, [Bob].", "[Cy]? No."]
    assert counts([*map(marked, lines)], [marked(line.replace(",", " ,").upper()) for line in lines[::-1]]) == (3, 3, 3)
    gold, run = ([marked(f"[Ann] {novel(seed, 30)}") for seed in seeds] for seeds in (range(8), range(7, 15)))
    assert counts(gold, run, lacking_is_missed=False) == (1, 1, 1)
    assert counts(gold, run) == (8, 1, 1)


def test_the_remains_of_a_span_that_a_gap_cut_are_no_error_and_rewording_is_counted():
    gold = marked(f"{novel(1, 3)} [Mrs. Darcy] {novel(2, 3)} [a good wife for a single man in want of one]")
    found = compare([gold], [marked(f"{novel(1, 3)} [Darcy] {novel(2, 3)} [a good]")], Rules(lacking_is_missed=False))
    assert (found.errors("exact").differences, found.coverage.reworded, found.coverage.predicted_left_out) == ([], 1, 1)


def test_a_run_that_stops_early_loses_the_paired_test_unless_only_shared_text_counts():
    written = [f"{novel(seed, 25)} [Ann] came." for seed in range(8)]
    gold = [marked(" ".join(written))]
    whole = [marked(" ".join([written[0], *(each.replace("[Ann]", "Ann") for each in written[1:])]))]
    opening = [marked(written[0] + " " + novel(1, 25))]
    assert paired_test(*(compare(gold, run, Rules()).counts["exact"] for run in (opening, gold))).difference < -0.7
    test = paired_test(
        *(compare(gold, run, Rules(lacking_is_missed=False)).counts["exact"] for run in (opening, whole))
    )
    assert (test.difference, test.p, test.passages_left_out > 5) == (0, 1, True)


@pytest.mark.parametrize("texts", [(novel(1, 300), novel(2, 300)), ("John runs .", "Mary sleeps here ."), ("a b", "")])
def test_unrelated_texts_are_refused(texts):
    with pytest.raises(FormatError, match="not the same text"):
        compare([marked(texts[0])], [marked(texts[1])], Rules())


@pytest.mark.parametrize(
    ("gold", "run", "correct"),
    [
        ("we saw [Emma] 's hat", "we saw [Emma's] hat", 1),
        ("we saw [Emma's] hat", "we saw [Emma] 's hat", 1),
        ("we saw [Emma] 's hat", "we  saw [Emma 's] hat", 0),
        ("we saw [Anglo-French] hats", "we saw [Anglo] - French hats", 0),
    ],
)
def test_an_edge_that_only_tokens_decide_is_forgiven(gold, run, correct):
    assert counts([marked(gold, own_tokens=True)], [marked(run, own_tokens=True)]) == (1, 1, correct)


def test_that_holds_where_the_texts_are_the_same_too():
    assert counts([marked("we saw [Emma]'s hat")], [marked("we saw [Emma's] hat", own_tokens=True)]) == (1, 1, 1)


def test_labels_that_never_meet_are_pointed_out():
    run = replace(GOLD, spans=[replace(span, label="PERSON") for span in GOLD.spans])
    assert "never meet" in compare([GOLD], [run], Rules()).warnings[0]


def runs_of(documents, seed, *qualities):
    random = Random(seed)
    golds = [random.randint(5, 30) for _ in range(documents)]
    return [
        [
            (f"d{n}", "0", 200, gold, gold + 2, sum(random.random() < quality for _ in range(gold)))
            for n, gold in enumerate(golds)
        ]
        for quality in qualities
    ]


@pytest.mark.parametrize(("documents", "within"), [(7, 1e-9), (15, 0.02)])
def test_the_paired_test_matches_scipys(documents, within):
    first, second = runs_of(documents, 1, 0.7, 0.62)
    table = np.array([row[3:] for row in first + second])

    def difference(x, y, axis):
        a, b = (np.moveaxis(table[each.astype(int)].sum(-2), -1, 0) for each in (x, y))
        return 2 * a[2] / (a[0] + a[1]) - 2 * b[2] / (b[0] + b[1])

    rows = np.arange(2 * documents).reshape(2, -1)
    theirs = permutation_test(rows, difference, permutation_type="samples", n_resamples=np.inf, vectorized=True)
    ours = paired_test(first, second)
    assert (ours.difference, ours.p) == pytest.approx((theirs.statistic, theirs.pvalue), abs=within)
    assert ours.low < ours.difference < ours.high
    assert paired_test(first, first).p == 1


def test_patterns_use_the_word_lists_of_the_texts_language():
    written = "Am Abend kam {} nach Hause, und {} erzählte, dass {} den ganzen Tag im Garten gearbeitet habe, weil "
    written += "das Wetter so schön gewesen sei."
    gold = marked(written.format("[Graf Otto]", "[er]", "[die Anna]"))
    run = marked(written.format("Graf [Otto]", "er", "die [Anna]"))
    assert [each.pattern for each in compare([gold], [run], Rules()).errors("exact").differences] == [
        "An honorific in front",
        "Pronouns and other stop words",
        "An article or other stop word in front",
    ]
