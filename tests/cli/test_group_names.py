import io
import json

import pytest
from django.core.management import CommandError, call_command

from formats.annotated.files import annotation_files, read_documents
from formats.annotated.reading import Reading
from measures.groups import GroupScores, group_scores, groups_by_link
from tests.support.files import write

TEXT = "Mr. Bennet told Mrs. Bennet that Lizzy was Elizabeth Bennet , and she knew it ."
NAMES = ["Mr. Bennet", "Mrs. Bennet", "Lizzy", "Elizabeth Bennet", "she"]
SPANS = [{"start": TEXT.index(name), "end": TEXT.index(name) + len(name), "label": "PER"} for name in NAMES]


def group(source, target, *arguments):
    out = io.StringIO()
    err = io.StringIO()
    call_command("group_names", str(source), "--out", str(target), *arguments, stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def read(path):
    return [each for file in annotation_files(path) for each in read_documents(file, Reading())]


def rows(*spans):
    return "\n".join(json.dumps({"text": TEXT, "spans": each}) for each in spans)


def test_the_inputs_links_are_neither_used_nor_kept(tmp_path):
    write(tmp_path, {"bare.jsonl": rows(SPANS), "linked.jsonl": rows([span | {"link": "Q1"} for span in SPANS])})
    assert group(tmp_path / "bare.jsonl", tmp_path / "a.jsonl") == ("Documents 1, spans 5, left out 0.\n", "")
    assert "links were dropped for the machine's: 5" in group(tmp_path / "linked.jsonl", tmp_path / "b.jsonl")[1]
    assert (tmp_path / "a.jsonl").read_text() == (tmp_path / "b.jsonl").read_text()
    [document] = read(tmp_path / "a.jsonl")
    lizzy = "1/Elizabeth_Bennet"
    assert [span.link for span in document.spans] == ["1/Mr_Bennet", "1/Mrs_Bennet", lizzy, lizzy, ""]
    assert (document.text, document.meta["made_by"]) == (TEXT, "machine")


def test_the_spans_keep_their_places_in_the_list(tmp_path):
    row = {"text": TEXT, "spans": SPANS[::-1], "relations": [{"from": 0, "to": 3, "label": "knows"}]}
    group(write(tmp_path, {"in.jsonl": json.dumps(row)}) / "in.jsonl", tmp_path / "out.jsonl")
    written = json.loads((tmp_path / "out.jsonl").read_text())
    assert [span["start"] for span in written["spans"]] == [span["start"] for span in row["spans"]]
    assert written["relations"] == row["relations"]


@pytest.mark.parametrize("target", ["out.parquet", "out.conll", "out.ann", "out.json"])
def test_the_groups_come_back_from_other_formats(tmp_path, target):
    assert "left out 0" in group(write(tmp_path, {"in.jsonl": rows(SPANS)}) / "in.jsonl", tmp_path / target)[0]
    mr, mrs, lizzy, elizabeth, she = (span.link for span in read(tmp_path / target)[0].spans)
    assert (len({mr, mrs, lizzy, she}), lizzy) == (4, elizabeth)


def test_no_two_documents_of_a_folder_share_a_link(tmp_path):
    group(write(tmp_path / "in", {"a.jsonl": rows(SPANS, SPANS), "deep/a.jsonl": rows(SPANS)}), tmp_path / "out")
    assert len({document.spans[0].link for document in read(tmp_path / "out")}) == 3


def test_hipe_loses_its_wikidata_links_even_where_there_is_no_name(tmp_path):
    header = "TOKEN NE-COARSE-LIT NE-COARSE-METO NE-FINE-LIT NE-FINE-METO NE-FINE-COMP NE-NESTED NEL-LIT NEL-METO MISC"
    lines = [
        header,
        "Ajax B-pers _ B-pers.myth _ _ O Q1 _ _",
        "he B-pers _ O _ _ O Q1 _ _",
        "AJAX B-pers _ O _ _ O Q2 _ _",
    ]
    write(tmp_path, {"in.tsv": "\n".join(lines).replace(" ", "\t") + "\n"})
    assert "left out 0" in group(tmp_path / "in.tsv", tmp_path / "out.tsv")[0]
    first, _fine, pronoun, second = (span.link for span in read(tmp_path / "out.tsv")[0].spans)
    assert (first.endswith("/Ajax"), pronoun, second) == (True, "", first)
    assert "Q" not in (tmp_path / "out.tsv").read_text()


@pytest.mark.parametrize(
    ("source", "target", "arguments", "cause"),
    [
        ("in.jsonl", "out.tsv", [], "conll cannot hold links"),
        ("in.jsonl", "out.jsonl", ["--to", "doccano"], "doccano cannot hold links"),
        ("in.jsonl", "in.jsonl", [], "overwrite the input"),
        ("in.txt", "out.jsonl", [], "tag_ner"),
        ("missing.jsonl", "out.jsonl", [], "missing.jsonl"),
    ],
)
def test_what_cannot_be_grouped_is_refused(tmp_path, source, target, arguments, cause):
    write(tmp_path, {"in.jsonl": rows(SPANS), "in.txt": TEXT})
    with pytest.raises(CommandError, match=cause):
        group(tmp_path / source, tmp_path / target, *arguments)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "in.txt"]


def test_the_people_of_the_training_novels_stay_well_grouped(tmp_path, shared_data):
    source = shared_data / "litbank-names" / "train.jsonl"
    group(source, tmp_path / "out.jsonl")
    scores = GroupScores()
    for pair in zip(read(source), read(tmp_path / "out.jsonl"), strict=True):
        scores += group_scores(*(groups_by_link(s for s in each.spans if s.label == "PER") for each in pair))
    assert scores.b_cubed.f1 > 0.96
