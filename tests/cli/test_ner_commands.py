import csv
import io
import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from formats.annotated.files import read_documents, write_documents
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from ner_model.network import Network
from ner_model.recipes import RECIPES
from ner_model.scoring import token_aucs
from ner_model.tagging import for_tagging, tag_texts
from ner_model.texts import TokenizedText
from tests.support.entities import QUICK, document, spans_in, story, tiny_bert
from tests.support.files import write
from tests.support.hipe import TWO_DOCUMENTS


def run(*arguments):
    out = io.StringIO()
    err = io.StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def corpus(folder, seeds, **renamed):
    folder.mkdir()
    for seed in seeds:
        write_documents([document(seed, 12, **renamed)], folder / f"{seed}.tsv", "conll", Writing())
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("entities")
    corpus(made / "train", range(12))
    corpus(made / "dev", range(100, 103))
    return made


@pytest.fixture(scope="module", autouse=True)
def quick_recipes(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(RECIPES, "thesis", QUICK)
        patch.setitem(RECIPES, "default", replace(QUICK, encoder=tiny_bert(folder / "bert")))
        yield


@pytest.fixture(scope="module")
def model(folder):
    out, _ = run("train_ner", folder / "train", "--dev", folder / "dev", "--out", folder / "model", "--json")
    assert json.loads(out)["dev"]["f1"] > 0.97
    return folder / "model"


def test_a_folder_comes_back_in_its_own_tokens_with_a_column_for_each_layer(folder, model, tmp_path):
    untagged = {
        path.name: "".join(f"{line.split()[0]}\tO\n" if line.strip() else "\n" for line in path.open())
        for path in (folder / "dev").iterdir()
    }
    run("tag_ner", model, write(tmp_path / "in", untagged), "--out", tmp_path / "out")
    assert {path.name: path.read_text() for path in (tmp_path / "out").iterdir()} == {
        path.name: path.read_text() for path in (folder / "dev").iterdir()
    }
    assert "\tI-ORG\tB-LOC\n" in (tmp_path / "out/100.tsv").read_text()


def test_scores_give_evaluate_the_auc_that_the_experiments_measure(folder, model, tmp_path):
    with pytest.raises(CommandError, match="conll cannot hold scores"):
        run("tag_ner", model, folder / "dev", "--out", tmp_path / "out", "--scores")
    # Names are moved off their words, so that the AUC is neither 1 nor 0.5.
    gold = document(100, 12)
    gold.spans = [replace(span, start=max(0, span.start - 4)) for span in gold.spans]
    write_documents([gold], tmp_path / "gold.jsonl", "jsonl", Writing())
    run("tag_ner", model, tmp_path / "gold.jsonl", "--out", tmp_path / "run.jsonl", "--scores", "--exact")
    [tagged] = read_documents(tmp_path / "run.jsonl", Reading())
    assert all(span.score > 0.4 for span in tagged.spans if not span.region)

    found = json.loads(run("evaluate", tmp_path / "gold.jsonl", tmp_path / "run.jsonl", "--json")[0])["aucs"]
    expected = token_aucs(list(tag_texts(for_tagging(Network.load(model), True), [TokenizedText.of(gold)])))
    assert 0.5 < expected["PER"] < 0.99
    assert {row["name"]: row["auc"] for row in found["labels"]}["PER"] == pytest.approx(expected["PER"], abs=0.002)
    assert not found["from_spans"]


def test_a_conll_file_keeps_its_lines_and_the_ending_of_out_chooses_the_format(model, tmp_path):
    lines = [
        "word pos tag",
        "# one",
        "saw VB O",
        "Mr. NN O",
        "Kilo NN I-X",
        "go VB O",
        "",
        "",
        "-DOCSTART- X O",
        "",
        "It X O",
    ]
    source = write(tmp_path, {"a.txt": "\r\n".join(lines)}) / "a.txt"
    run("tag_ner", model, source, "--out", tmp_path / "b.txt")
    written = (tmp_path / "b.txt").read_text().splitlines()
    assert [line.split()[:1] for line in written] == [line.split()[:1] for line in lines]
    assert written[:4] == ["word\tpos\ttag", "# one", "saw\tVB\tO", "Mr.\tNN\tB-PER"]
    run("tag_ner", model, source, "--out", tmp_path / "b.jsonl")
    assert json.loads((tmp_path / "b.jsonl").read_text().splitlines()[0])["text"] == "saw Mr. Kilo go"


def test_a_hipe_file_keeps_all_but_its_tags(tmp_path):
    source = write(tmp_path, {"a.tsv": TWO_DOCUMENTS}) / "a.tsv"
    run("tag_ner", tiny_bert(tmp_path / "m", ["O", "B-PER"]), source, "--ready", "--out", tmp_path / "b.tsv")
    given = [line.split("\t") for line in TWO_DOCUMENTS.splitlines()]
    written = [line.split("\t") for line in (tmp_path / "b.tsv").read_text().splitlines()]
    assert [cells[:1] + cells[7:] for cells in written] == [cells[:1] + cells[7:] for cells in given]
    assert written[4][:7] == ["Dr", "B-PER", "_", "_", "_", "_", "_"]


def test_tokens_with_no_tags_are_tagged_in_the_encoding_that_is_named(tmp_path):
    source = write(tmp_path, {"a.tsv": "1\tŁódź\tNNP\n2\tśpi\tVBZ\n".encode("cp852")}) / "a.tsv"
    model = tiny_bert(tmp_path / "m", ["O", "B-PER"])
    _, err = run("tag_ner", model, source, "--ready", "--encoding=cp852", "--out", tmp_path / "b.tsv")
    assert (tmp_path / "b.tsv").read_text() == "1\tŁódź\tNNP\tB-PER\n2\tśpi\tVBZ\tB-PER\n"
    assert "Read as cp852" in err


def test_a_ready_tagger_tags_files_too(tmp_path):
    source = write(tmp_path, {"a.tsv": "Tom\tO\nran\tO\n"}) / "a.tsv"
    run("tag_ner", tiny_bert(tmp_path / "m", ["O", "B-PER"]), source, "--ready", "--out", tmp_path / "b.tsv")
    assert (tmp_path / "b.tsv").read_text() == "Tom\tB-PER\nran\tB-PER\n"


def test_a_persons_spans_and_name_do_not_survive_tagging(model, tmp_path):
    row = {"text": story(300), "annotator": "ann", "spans": [{"start": 0, "end": 3, "label": "MINE"}]}
    run("tag_ner", model, write(tmp_path, {"a.jsonl": json.dumps(row)}) / "a.jsonl", "--out", tmp_path / "b.jsonl")
    [tagged] = read_documents(tmp_path / "b.jsonl", Reading())
    assert sorted((span.start, span.end, span.label) for span in tagged.spans) == spans_in(row["text"])
    assert not tagged.annotator


def test_plain_text_is_tagged_too(model, tmp_path):
    source = write(tmp_path, {"a.txt": story(301)}) / "a.txt"
    out, _ = run("tag_ner", model, source, "--out", tmp_path / "a.jsonl", "--json")
    assert json.loads(out) == {"documents": 1, "spans": len(spans_in(story(301)))}


def test_mistakes_are_reported_before_any_work(folder, model, tmp_path):
    empty = write(tmp_path, {"none.tsv": "a\tO\nb\tO\n"}) / "none.tsv"
    training = ("train_ner", folder / "train", "--out", tmp_path / "m")
    for arguments, complaint in {
        ("tag_ner", model, folder / "dev", "--out", folder / "dev"): "overwrite the input",
        ("tag_ner", folder / "dev", folder / "dev", "--out", tmp_path / "o"): "not an entity model",
        ("tag_ner", model, tmp_path / "absent", "--out", tmp_path / "o"): "absent",
        ("train_ner", empty, "--out", tmp_path / "m"): "no spans",
        ("train_ner", folder / "train", "--out", empty): "a model is a folder",
        (*training, "--encoder", folder / "dev"): "not a model's folder",
        (*training, "--vectors", empty): "none.tsv",
    }.items():
        with pytest.raises(CommandError, match=complaint):
            run(*arguments)


def test_with_nothing_to_download_it_fails_unless_the_weaker_model_is_asked_for(folder, tmp_path, monkeypatch):
    monkeypatch.setitem(RECIPES, "default", replace(QUICK, encoder=str(tmp_path / "unreachable")))
    training = ("train_ner", folder / "train", "--out", tmp_path / "m", "--epochs", 1)
    with pytest.raises(CommandError, match=r"cannot be downloaded.*--recipe thesis"):
        run(*training)
    assert list(tmp_path.iterdir()) == []
    run(*training, "--recipe", "thesis")
    assert json.loads((tmp_path / "m/model.json").read_text())["recipe"]["encoder"] == ""


def test_the_score_comes_only_from_texts_that_training_never_used(folder, tmp_path):
    training = ("train_ner", folder / "train", "--dev", folder / "dev", "--out", tmp_path / "m", "--epochs", 2)
    out, _ = run(*training, "--recipe=thesis")
    assert "F1" not in out
    assert "give --test" in out

    out, err = run(*training, "--recipe=thesis", "--test", corpus(tmp_path / "test", [0, 100, 200]))
    assert out.startswith("on test")
    assert "Texts of TEST left out because they are used in training: 2" in err
    assert json.loads((tmp_path / "m/model.json").read_text())["card"]["test"]["gold"] == len(document(200, 12).spans)
    with pytest.raises(CommandError, match="TEST cannot test the model"):
        run(*training, "--test", folder / "dev")
    with pytest.raises(CommandError, match="DEV cannot test the model"):
        run("study_ner", folder / "train", "--dev", folder / "train", "--out", tmp_path / "studies")


def test_no_model_is_named_to_the_conversion_service():
    script = "import ner_model.hub, transformers.utils as u\n"
    script += "print(u.is_env_variable_true('DISABLE_SAFETENSORS_CONVERSION'))"
    environment = os.environ | {"DISABLE_SAFETENSORS_CONVERSION": "0"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "True\n"


def test_every_study_gives_its_runs_a_table_and_a_plot(folder, tmp_path):
    other = corpus(tmp_path / "other", [50], PER="WHO")
    studies = [f"--study={name}" for name in ("ablations", "curve", "sampling", "errors")]
    given = (folder / "train", "--dev", folder / "dev", "--cross-train", other, "--out", tmp_path)
    run("study_ner", *given, *studies, "--seeds", 2, "--epochs", 1, "--texts", 4)
    runs = {path.stem: list(csv.DictReader(path.open())) for path in tmp_path.glob("*.csv")}
    assert {name: len(rows) for name, rows in runs.items()} == {
        "ablations": 18,
        "curve": 12,
        "sampling": 6,
        "errors": 6,
    }
    assert all(0 < float(row["AUC ENT"]) <= 1 for row in runs["ablations"])
    assert all((tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG") for name in runs)
    assert "| without characters |" in (tmp_path / "ablations.md").read_text()
