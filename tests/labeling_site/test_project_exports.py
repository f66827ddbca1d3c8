"""INCEpTION's and doccano's exports, in the commands."""

import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.support.files import write, zipped
from tests.support.webanno import entities, project_export


def run(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), "--json", stdout=out, stderr=io.StringIO())
    return json.loads(out.getvalue())


@pytest.fixture
def export(tmp_path):
    return write(tmp_path, {"poets.zip": zipped(project_export())}) / "poets.zip"


@pytest.mark.parametrize("form", ["zip", "folder", "converted"])
def test_agreement_is_among_the_annotators_alone(tmp_path, export, form):
    source = export
    if form == "folder":
        source = write(tmp_path / "unpacked", project_export())
    elif form == "converted":
        source = tmp_path / "all.jsonl"
        run("convert", export, source)
    found = run("agreement", source)
    assert [(pair["first"], pair["second"]) for pair in found["pairs"]] == [("ann", "ben")]
    assert found["span_f1"] == pytest.approx(6 / 7)
    assert "Curated answers left out: 1" in found["notes"]


def test_the_files_of_one_document_may_be_given_one_by_one(tmp_path):
    write(tmp_path, project_export())
    found = run("agreement", *sorted(tmp_path.glob("*/tale.txt/[!k]*.tsv")))
    assert (len(found["pairs"]), found["span_f1"]) == (1, pytest.approx(2 / 3))


def test_convert_names_documents_and_people_and_counts_the_rest(tmp_path, export):
    counts = run("convert", export, tmp_path / "ann.jsonl", "--annotator", "ann")["left_out_by_kind"]
    rows = [json.loads(line) for line in (tmp_path / "ann.jsonl").read_text().splitlines()]
    assert [(row["name"], row.get("time")) for row in rows] == [
        ("ode.txt", "2001-09-09T01:46:40+00:00"),
        ("tale.txt", None),
    ]
    assert (counts["Other files of the project export"], counts["Spans that are nobody's work"]) == (4, 1)


def test_the_curation_is_the_gold_standard(tmp_path, export):
    write(tmp_path, {"run.tsv": entities("Hunt left Pisa", Pisa="LOC")})
    assert run("evaluate", export, tmp_path / "run.tsv")["f1"] == 1


@pytest.mark.parametrize(
    "answers",
    [
        {},
        {"annotation_ser/ode.txt/ann.ser": b"\xac\xed"},
        {"annotation/ode.txt/ann.zip": zipped({"ann.xmi": "<xmi/>"}), "annotation/ode.txt/ben.zip": b"PK"},
        {"annotation/ode.txt/ann.json": '{"%TYPES": {}}'},
        {"annotation/ode.txt/ann.txt": "Keats"},
    ],
)
def test_an_export_in_another_format_is_refused_with_the_fix(tmp_path, answers):
    write(tmp_path, {"a.zip": zipped({"exportedproject.json": "{}", "source/ode.txt": "Keats"} | answers)})
    with pytest.raises(CommandError, match=r"a\.zip/.*WebAnno TSV v3"):
        run("convert", tmp_path / "a.zip", tmp_path / "out.jsonl")


def test_doccanos_members_are_two_people_though_they_agree(tmp_path):
    row = json.dumps({"id": 1, "text": "Keats ran", "label": [[0, 5, "PER"]], "Comments": []})
    write(tmp_path, {"a.zip": zipped({"john.doe.jsonl": row, "john.roe.jsonl": row})})
    (pair,) = run("agreement", tmp_path / "a.zip")["pairs"]
    assert (pair["first"], pair["second"]) == ("john.doe", "john.roe")


def test_books_and_people_match_in_any_case(tmp_path):
    rows = ["Odes,1,A,ann", "odes,2,B,Ann", "odes,3,B,ann", "odes,1,A,bob", "ODES,2,A,bob", "odes,3,B,bob"]
    write(tmp_path, {"a.csv": "\n".join(["book,leaf,label,annotator", *rows])})
    assert run("agreement", tmp_path / "a.csv")["kappa"] == pytest.approx(0.4)


def test_agreement_reads_the_encoding_that_it_is_given(tmp_path):
    rows = "Иван\tB-PER\nшёл\tO\n"
    write(tmp_path, {"a.conll": rows.encode("koi8-r"), "b.conll": rows.encode("koi8-r")})
    assert run("agreement", tmp_path / "a.conll", tmp_path / "b.conll", "--encoding", "koi8-r")["span_f1"] == 1
