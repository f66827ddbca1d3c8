import json
from dataclasses import replace

import pytest

from formats.annotated.documents import Document, Relation, Span
from formats.annotated.evaluation_sets import read_set
from formats.annotated.files import read_documents, write_documents
from formats.annotated.parts import cut_to_parts, joined, part_of, put_back, tokens_inside
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from formats.errors import FormatError
from formats.notes import Notes
from formats.tokens import tokenize

TEXT = "Essay\n𝔒 Helen\nOn Paris\nTroy fell"
PART = [(6, 13), (23, 32)]
TROY = Span(23, 27, "LOC")
PARIS = Span(17, 22, "PER")
HELEN = Span(8, 13, "PER", relations=(Relation("at", TROY.place),))
DOCUMENT = Document(TEXT, [HELEN, PARIS, TROY], tokens=tokenize(TEXT), meta={"part_ranges": [[6, 13], [23, 32]]})


def test_lines_with_only_white_space_between_are_one_stretch():
    assert joined(" ab\n\n cd\nef\ngh", [(12, 14), (5, 8), (0, 3), (4, 4)]) == [(1, 8), (12, 14)]


def test_a_word_broken_at_the_edge_of_the_part_is_cut():
    assert tokens_inside([(0, 10)], tokenize("a nightin-\ngale")) == [(0, 1), (2, 10)]


def test_cutting_moves_spans_relations_and_tokens_and_can_be_reversed():
    notes = Notes()
    (cut,) = cut_to_parts([DOCUMENT], notes)
    assert [cut.text[start:end] for start, end in cut.tokens] == ["𝔒", "Helen", "Troy", "fell"]
    assert [cut.text[span.start : span.end] for span in cut.spans] == ["Helen", "Troy"]
    assert cut.spans[0].relations[0].to == cut.spans[1].place
    assert notes.left_out.total() == 1
    assert put_back(cut, TEXT, PART).spans == [HELEN, TROY]


@pytest.mark.parametrize("name", ["jsonl", "parquet"])
def test_our_own_formats_keep_the_part_and_scoring_uses_only_that(tmp_path, name):
    path = tmp_path / f"gold.{name}"
    write_documents([replace(DOCUMENT)], path, name, Writing())
    assert part_of(read_documents(path, Reading())[0]) == PART
    assert [each.text for each in read_set(path, Reading())] == ["𝔒 Helen\n\nTroy fell"]


@pytest.mark.parametrize("ranges", [[0, 2], [[0, 99]], [[2, 3], [0, 1]], [["0", 1]], "all"])
def test_a_malformed_part_is_refused(tmp_path, ranges):
    path = tmp_path / "gold.jsonl"
    path.write_text(json.dumps({"text": "Helen", "spans": [], "part_ranges": ranges}))
    with pytest.raises(FormatError, match="part_ranges must list"):
        read_documents(path, Reading())
