from dataclasses import astuple, replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from formats.annotated.documents import Document, Span, TokenScores
from formats.tokens import tokenize
from measures.comparison import Rules, compare
from measures.token_aucs import auc
from tests.support.editions import novel

TEXT = "Ann Lee saw Bath again"
GOLD = Document(TEXT, [Span(0, 7, "PER"), Span(12, 16, "LOC")])


def rows(gold, run, **rules):
    found = compare(gold, run, Rules(**rules)).aucs
    return [astuple(row) for row in (*found.labels, found.any_label)]


@pytest.mark.parametrize("decimals", [0, 1, 9])
def test_it_is_scikit_learns_auc_with_ties_or_without(decimals):
    random = np.random.default_rng(0)
    truth = random.random(500) < 0.1
    scores = (random.random(500) + 0.3 * truth).round(decimals)
    assert auc(truth, scores) == pytest.approx(roc_auc_score(truth, scores))


@pytest.mark.parametrize("truth", [[], [True], [False, False]])
def test_it_needs_tokens_of_both_kinds(truth):
    assert auc(truth, [0.5] * len(truth)) is None


def test_a_token_outside_every_span_scores_nothing():
    run = Document(TEXT, [Span(0, 3, "PER", score=0.6), Span(17, 22, "PER", score=0.9)])
    assert rows([GOLD], [run]) == [("LOC", 1, 0.5), ("PER", 2, 3 / 6), ("any label", 3, 2 / 6)]
    assert compare([GOLD], [run], Rules()).aucs.from_spans


def test_token_scores_follow_the_rules_for_labels():
    labels = {"person": [0.3, 0, 0.2, 0, 0], "poet": [0, 0.3, 0, 0, 0], "LOC": [0, 0, 0, 0, 0.9], "VERSE": [1] * 5}
    run = Document(TEXT, token_scores=TokenScores(tokenize(TEXT), labels))
    mapping = {"PERSON": "PER", "POET": "PER"}
    assert rows([GOLD], [run], mapping=mapping, labels=["per"]) == [("PER", 2, 1), ("any label", 2, 1)]
    assert rows([GOLD], [run], mapping=mapping)[-1] == ("any label", 3, 2 / 6)
    assert rows([GOLD], [run], labels=["ORG"]) == [("any label", 0, None)]


def test_there_is_none_unless_every_span_has_a_score():
    assert compare([GOLD], [GOLD], Rules()).aucs is None
    found = compare([GOLD], [Document(TEXT, [Span(0, 7, "PER", score=0.6), Span(12, 16, "LOC")])], Rules())
    assert (found.aucs, found.warnings) == (
        None,
        ["There is no AUC, because only some spans have scores. Spans without one: 1."],
    )


def test_scores_are_carried_to_another_copy_of_the_text():
    random = np.random.default_rng(0)
    texts = [novel(seed, 6) for seed in (1, 2, 3)]
    truth = [random.random(len(tokenize(text))) < 0.2 for text in texts]
    scores = [(random.random(len(each)) + each / 2) / 2 for each in truth]
    gold = [
        Document(text, [Span(*token, "PER") for token, is_in in zip(tokenize(text), marks, strict=True) if is_in])
        for text, marks in zip(texts, truth, strict=True)
    ]
    whole = "\n\n".join(texts[:2]).replace(" ", "  ")
    run = Document(whole, token_scores=TokenScores(tokenize(whole), {"PER": np.concatenate(scores[:2]).tolist()}))

    shared = roc_auc_score(np.concatenate(truth[:2]), np.concatenate(scores[:2]))
    assert rows(gold, [run], lacking_is_missed=False)[0][2] == pytest.approx(shared)
    with_lacking = roc_auc_score(np.concatenate(truth), np.concatenate([*scores[:2], 0 * scores[2]]))
    assert rows(gold, [run])[0][2] == pytest.approx(with_lacking)
    assert compare(gold, [replace(run, token_scores=None)], Rules()).aucs is None
