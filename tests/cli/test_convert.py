import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.support.files import write, zipped

NESTED = {
    "text": "University of Oxford",
    "spans": [{"start": 0, "end": 20, "label": "ORG"}, {"start": 14, "end": 20, "label": "LOC"}],
}


def convert(*arguments):
    out = io.StringIO()
    err = io.StringIO()
    call_command("convert", *map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def test_flattening_keeps_the_outer_span_and_says_what_it_left_out(tmp_path):
    source = write(tmp_path, {"in.jsonl": json.dumps(NESTED)}) / "in.jsonl"
    out, err = convert(source, tmp_path / "flat", "--to", "conll", "--flatten", "--json")
    assert (tmp_path / "flat").read_text() == "University\tB-ORG\nof\tI-ORG\nOxford\tI-ORG\n\n"
    assert (json.loads(out)["left_out"], err) == (1, "Overlapping spans left out: 1\n")


def test_nested_spans_come_back_through_a_chain_of_formats(tmp_path):
    write(tmp_path, {"0.jsonl": json.dumps(NESTED)})
    chain = ["0.jsonl", "1.conll", "2.ann", "3.json", "4.parquet", "5.jsonl"]
    for source, target in zip(chain, chain[1:], strict=False):  # noqa: RUF007
        convert(tmp_path / source, tmp_path / target)
    assert json.loads((tmp_path / "5.jsonl").read_text()) == NESTED | {"name": "2"}  # as brat named it


def test_a_folder_becomes_a_folder_or_one_file_and_a_typo_writes_nothing(tmp_path):
    folder = write(tmp_path / "in", {"a.tsv": "x\tB-PER\ny\tO\n", "deep/b.tsv": "x\tB-PER\ny\tО\n", "README.md": "Hi"})
    with pytest.raises(CommandError, match=r"b\.tsv: line 2: .*--map О=O"):
        convert(folder, tmp_path / "out", "--to", "jsonl")
    assert not (tmp_path / "out").exists()
    convert(folder, tmp_path / "out", "--to", "jsonl", "--map", "О=O")
    assert sorted(path.name for path in (tmp_path / "out").rglob("*.jsonl")) == ["a.jsonl", "b.jsonl"]
    assert convert(folder, tmp_path / "all.jsonl", "--map", "О=O")[0] == "Documents 2, spans 2, left out 0.\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["out.xyz"], "give --to"),
        (["o.jsonl", "--map", "PER"], "OLD=NEW"),
        (["o.jsonl", "--annotator", "x"], "no annotator x"),
    ],
)
def test_bad_arguments_get_one_line(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(write(tmp_path, {"in.jsonl": json.dumps(NESTED)}))
    with pytest.raises(CommandError, match=cause):
        convert("in.jsonl", *arguments)


def test_brat_output_never_overwrites_another_text(tmp_path):
    source = write(tmp_path, {"gold.txt": "John B-PER\nran O\n"}) / "gold.txt"
    with pytest.raises(CommandError, match="would overwrite"):
        convert(source, tmp_path / "gold.ann")
    assert source.read_text() == "John B-PER\nran O\n"


def test_a_folder_keeps_whose_work_is_whose_and_losses_are_counted(tmp_path):
    folder = write(tmp_path / "in", {"Emma_1.tsv": "x\tB-PER\n", "Emma_2.tsv": "x\tO\n", "plain.txt": "Not begun."})
    convert(folder, tmp_path / "all.jsonl")
    rows = map(json.loads, (tmp_path / "all.jsonl").read_text().splitlines())
    assert [(row["name"], row.get("annotator")) for row in rows] == [("Emma", "1"), ("Emma", "2"), ("plain", None)]
    assert (
        "Unlabelled texts, written just like those with nothing in them: 1" in convert(folder, tmp_path / "a.conll")[1]
    )


def test_the_closing_count_has_what_the_reader_and_the_writer_left_out(tmp_path):
    row = {"text": "Keats", "spans": [{"start": 0, "end": 5, "label": "PER", "colour": 1}], "source": "odes"}
    source = write(tmp_path, {"in.jsonl": json.dumps(row)}) / "in.jsonl"
    assert convert(source, tmp_path / "out.ann") == (
        "Documents 1, spans 1, left out 2.\n",
        "Keys of spans left out: 1 (colour)\nMetadata left out: 1 (source)\n",
    )
    counts = json.loads(convert(source, tmp_path / "out.json", "--json")[0])
    assert (counts["spans"], counts["left_out"], counts["left_out_by_kind"]) == (1, 1, {"Keys of spans": 1})


def test_the_encoding_can_be_given_and_is_named(tmp_path):
    source = write(tmp_path, {"in.conll": "Пушкин\tB-PER\n".encode("koi8-r")}) / "in.conll"
    _, err = convert(source, tmp_path / "out.conll", "--encoding", "koi8-r")
    assert (tmp_path / "out.conll").read_text(encoding="utf-8") == "Пушкин\tB-PER\n\n"
    assert "koi8-r" in err.lower()


def test_a_file_of_a_zip_is_named_without_the_folder_that_it_was_unpacked_in(tmp_path):
    write(tmp_path, {"in.zip": zipped({"a.conll": "Brontë\tB-PER\nwrote\tO\n".encode("cp1252")})})
    assert "Read as windows-1252: a.conll. " in convert(tmp_path / "in.zip", tmp_path / "out.jsonl")[1]


def test_pairs_of_text_and_entities_are_refused_with_the_fix(tmp_path):
    write(tmp_path, {"in.json": json.dumps([["Ann wrote", {"entities": [[0, 3, "PER"]]}]], indent=1)})
    with pytest.raises(CommandError, match="make each an object"):
        convert(tmp_path / "in.json", tmp_path / "out.jsonl")


def test_the_ending_chooses_tei_and_chains_stay_conll_2012(tmp_path):
    write(tmp_path, {"a.conll": "#begin document (a); part 0\na\t0\t0\tAnn\t(4)\na\t0\t1\tshe\t(4)\n\n#end document\n"})
    convert(tmp_path / "a.conll", tmp_path / "b.conll")
    convert(tmp_path / "b.conll", tmp_path / "b.xml", "--map", "MENTION=PER")
    assert (tmp_path / "b.xml").read_text().count('type="PER" ref="#entity-Ann-') == 2
