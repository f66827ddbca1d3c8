"""A tagger's scores, for spans and for tokens."""

import json

import pytest

from formats.annotated.documents import Document, Span, TokenScores
from formats.annotated.files import read_documents, write_documents
from formats.annotated.parts import cut_to_parts
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from formats.errors import FormatError

TEXT = "Keats saw Rome"
SCORES = TokenScores([(0, 5), (6, 9), (10, 14)], {"PER": [0.9, 0.0, 0.2], "LOC": [0.1, 0.3, 0.6]})
RUN = Document(TEXT, [Span(0, 5, "PER", score=0.9), Span(10, 14, "LOC", score=0.0)], token_scores=SCORES)


def read(tmp_path, record, reading):
    (tmp_path / "in.json").write_text(json.dumps([record]))
    return read_documents(tmp_path / "in.json", reading)


def test_a_score_is_no_difference_between_spans():
    assert {Span(0, 5, "PER", score=0.9)} == {Span(0, 5, "PER")}


@pytest.mark.parametrize("name", ["jsonl", "parquet"])
def test_our_own_formats_keep_scores(tmp_path, name):
    write_documents([RUN], tmp_path / f"run.{name}", name, Writing())
    [found] = read_documents(tmp_path / f"run.{name}", Reading())
    assert [span.score for span in found.spans] == [0.9, 0.0]
    assert (found.token_scores, found.meta) == (SCORES, {})


@pytest.mark.parametrize("name", ["conll", "conll-2012", "doccano", "label-studio", "tei"])
def test_other_formats_count_them_as_lost(tmp_path, name):
    writing = Writing()
    write_documents([RUN], tmp_path / "run.out", name, writing)
    assert (writing.left_out["Spans' scores"], writing.left_out["Texts' token scores"]) == (2, 1)


@pytest.mark.parametrize("score", [97, -0.1, "high", True, [0.5]])
def test_what_is_no_score_is_counted(tmp_path, score):
    reading = Reading()
    [found] = read(tmp_path, {"text": TEXT, "spans": [{"start": 0, "end": 5, "label": "PER", "score": score}]}, reading)
    assert found.spans[0].score is None
    assert reading.notes == ["Scores that are not numbers from 0 to 1 left out: 1"]


@pytest.mark.parametrize(
    "given",
    [[0.5], {"PER": [0.5]}, *({"tokens": [[0, 5]], "labels": {"PER": scores}} for scores in ([], [2], [None], 1))],
)
def test_broken_token_scores_are_refused(tmp_path, given):
    with pytest.raises(FormatError, match="token_scores must have"):
        read(tmp_path, {"text": TEXT, "spans": [], "token_scores": given}, Reading())


def test_token_scores_follow_renamed_labels_and_cut_texts(tmp_path):
    record = {"text": TEXT, "spans": [], "token_scores": vars(SCORES), "part_ranges": [[6, 14]]}
    reading = Reading({"LOC": "PER"})
    [found] = cut_to_parts(read(tmp_path, record, reading), reading)
    assert found.token_scores == TokenScores([(0, 3), (4, 8)], {"PER": [0.3, 0.6]})


def answer(start, end, score):
    return {"result": [{"type": "labels", "score": score, "value": {"start": start, "end": end, "labels": ["PER"]}}]}


@pytest.mark.parametrize(
    ("mode", "annotated", "expected"),
    [
        ("never", False, []),
        ("alone", False, [(0, 0.8)]),
        ("alone", True, [(10, None)]),  # a person's answer never has a score
        ("instead", True, [(0, 0.8)]),
    ],
)
def test_label_studios_predictions(tmp_path, mode, annotated, expected):
    task = {"data": {"text": TEXT}, "predictions": [answer(6, 9, 0.1), answer(0, 5, 0.8)]}
    task["annotations"] = [answer(10, 14, 0.7)] if annotated else []
    [found] = read(tmp_path, task, Reading(predictions=mode))
    assert [(span.start, span.score) for span in found.spans] == expected
    assert (found.meta.get("made_by") == "machine") == (expected == [(0, 0.8)])


def test_predictions_listed_by_number_are_refused(tmp_path):
    with pytest.raises(FormatError, match="by number only"):
        read(tmp_path, {"data": {"text": TEXT}, "predictions": [7]}, Reading(predictions="alone"))
