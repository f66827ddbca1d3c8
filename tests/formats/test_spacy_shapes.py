"""JSON that people's own scripts write from spaCy, in shapes close to other tools' exports."""

import json

import pytest

from formats.annotated.files import read_documents
from formats.annotated.reading import Reading

TEXT = "😀 Tom met Ann."
TOM = {"start": 2, "end": 5, "label": "PER"}


@pytest.fixture
def read(tmp_path):
    def read_row(**row):
        path = tmp_path / "row.jsonl"
        path.write_text(json.dumps({"text": TEXT} | row))
        reading = Reading()
        (document,) = read_documents(path, reading)
        return [TEXT[span.start : span.end] for span in document.spans], document.page_label, reading.notes

    return read_row


@pytest.mark.parametrize(
    "row",
    [
        {"ents": [TOM], "spans": []},
        {"entities": [[2, 5, "PER"]]},
        {"id": 1, "entities": [[3, 6, "PER"]], "cats": []},  # doccano's own, in UTF-16 units
    ],
)
def test_each_shape_marks_the_name(read, row):
    assert read(**row) == (["Tom"], "", [])


@pytest.mark.parametrize("key", ["ents", "entities", "label"])
def test_a_span_that_quotes_other_words_is_named(read, key):
    assert read(**{key: [TOM | {"text": "Ann"}]})[2] == [
        "Spans whose offsets mark other words than they quote: 1 (Ann)"
    ]


def test_a_class_score_may_be_text_or_missing(read):
    assert read(ents=[], cats={"POETRY": "0.9", "PROSE": None}) == ([], "POETRY", [])
