"""Links, attributes and relations in our own formats, and what becomes of them when spans are dropped."""

import json

import pyarrow.parquet as pq
import pytest

from formats.annotated.documents import Attributes, Document, Entity, Place, Relation, Span
from formats.annotated.files import read_documents, write_documents
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from formats.errors import FormatError

ROW = {
    "text": "Helen of Troy loved Paris",
    "spans": [
        {"start": 0, "end": 13, "label": "PER", "link": "Q164061", "attributes": {"gender": "f", "mythical": True}},
        {"start": 9, "end": 13, "label": "LOC"},
        {"start": 20, "end": 25, "label": "PER"},
    ],
    "relations": [{"from": 0, "to": 2, "label": "loves"}, {"from": 2, "to": 1, "label": "lives in"}],
    "linked_entities": {"Q164061": {"name": "Helen", "aliases": ["Helena"]}},
}


def read(tmp_path, row, reading=None):
    (tmp_path / "in.jsonl").write_text(json.dumps(row))
    return read_documents(tmp_path / "in.jsonl", reading or Reading())


def written(tmp_path, documents, writing=None):
    write_documents(documents, tmp_path / "out.jsonl", "jsonl", writing or Writing())
    return json.loads((tmp_path / "out.jsonl").read_text())


def test_a_row_is_read_and_written_in_its_fixed_shape(tmp_path):
    (document,) = read(tmp_path, ROW)
    assert document.spans[0].attributes == Attributes.of({"gender": "f", "mythical": True})
    assert document.spans[0].relations == (Relation("loves", Place(20, 25, "PER")),)
    assert document.entities == {"Q164061": Entity("Helen", aliases=("Helena",))}
    assert written(tmp_path, [document]) == ROW


def test_parquet_has_columns_for_details_only_if_there_are_some(tmp_path):
    path = tmp_path / "out.parquet"
    write_documents(read(tmp_path, ROW), path, "parquet", Writing())
    assert written(tmp_path, read_documents(path, Reading())) == ROW
    write_documents([Document("Helen", [Span(0, 5, "PER")])], path, "parquet", Writing())
    assert "relations" not in str(pq.read_schema(path))
    assert "link" not in str(pq.read_schema(path))


def test_relations_keep_their_ends_when_spans_are_sorted_renamed_or_dropped(tmp_path):
    row = ROW | {"spans": ROW["spans"][::-1], "relations": [{"from": 2, "to": to, "label": "r"} for to in (0, 1)]}
    reading = Reading({"PER": "NAME", "LOC": "O"})
    assert written(tmp_path, read(tmp_path, row, reading))["relations"] == [{"from": 0, "to": 1, "label": "r"}]
    assert reading.left_out == {"Relations": 1}


def test_flattening_counts_the_relations_that_lose_an_end(tmp_path):
    writing = Writing(flatten=True)
    assert written(tmp_path, read(tmp_path, ROW), writing)["relations"] == [{"from": 0, "to": 1, "label": "loves"}]
    assert writing.left_out == {"Overlapping spans": 1, "Relations": 1}


def test_a_repeated_span_has_the_details_of_both(tmp_path):
    again = {"start": 0, "end": 13, "label": "PER", "link": "other", "attributes": {"gender": "m", "age": 30}}
    reading = Reading()
    (document,) = read(tmp_path, ROW | {"spans": [*ROW["spans"], again]}, reading)
    assert document.spans[0].link == "Q164061"
    assert document.spans[0].attributes.as_dict() == {"gender": "f", "mythical": True, "age": 30}
    assert reading.left_out == {"Further links of one span": 1, "Further values of one attribute": 1}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"relations": [{"from": 0, "to": 3, "label": "r"}]}, "names span 3, but the row has 3 spans"),
        ({"relations": [{"from": -1, "to": 0, "label": "r"}]}, "names span -1"),
        ({"spans": [{"start": 0, "end": 5, "label": "PER", "link": ["a"]}]}, "one URI or id"),
        ({"spans": [{"start": 0, "end": 5, "label": "PER", "attributes": ["a"]}]}, "must be an object"),
        ({"linked_entities": ["Helen"]}, "an object for each link"),
    ],
)
def test_details_of_the_wrong_shape_are_refused(tmp_path, change, cause):
    with pytest.raises(FormatError, match=f"line 1: .*{cause}"):
        read(tmp_path, ROW | change)
