import io
import json
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from tests.support.files import write
from tests.support.ml_backend import MockBackend


@pytest.fixture
def tag(tmp_path, monkeypatch):
    """Run the command in a folder with a text and a list, and return what it printed."""
    monkeypatch.chdir(write(tmp_path, {"a.txt": "He1en left Troy, old troy.", "names.csv": "Helen,PER\nTroy,LOC"}))

    def run(*arguments):
        printed = io.StringIO()
        call_command("tag_ner", *arguments, stdout=printed, stderr=printed)
        return printed.getvalue()

    return run


def row(tmp_path):
    return json.loads((tmp_path / "out.jsonl").read_text())


@pytest.mark.parametrize(("flags", "starts"), [([], [11]), (["--tolerant"], [0, 11]), (["--ignore-case"], [11, 21])])
def test_a_word_list(tag, tmp_path, flags, starts):
    tag("names.csv", "a.txt", "--word-list", "--out=out.jsonl", *flags)
    assert [span["start"] for span in row(tmp_path)["spans"]] == starts
    assert row(tmp_path)["made_by"] == "machine"


def test_page_labels(tag, tmp_path):
    printed = tag("names.csv", "a.txt", "--word-list", "--page-labels", "--out=out.jsonl")
    assert "Documents 1, page labels 1." in printed
    assert (row(tmp_path)["page_label"], row(tmp_path)["spans"]) == ("LOC", [])


def test_a_file_keeps_its_own_tokens(tag, tmp_path):
    write(tmp_path, {"a.tsv": "Troy's\tO\nwall\tO\nfell\tO\n", "places.txt": "Troy\n"})
    printed = tag("places.txt", "a.tsv", "--word-list", "--label=LOC", "--out=b.tsv")
    assert (tmp_path / "b.tsv").read_text() == "Troy's\tB-LOC\nwall\tO\nfell\tO\n"
    assert "Spans widened to the file's tokens: 1" in printed


def test_only_the_part_to_be_annotated_is_tagged(tag, tmp_path):
    write(tmp_path, {"a.jsonl": json.dumps({"text": "Helen of Troy", "spans": [], "part_ranges": [[6, 13]]})})
    tag("names.csv", "a.jsonl", "--word-list", "--out=out.jsonl")
    assert [span["label"] for span in row(tmp_path)["spans"]] == ["LOC"]


def test_an_ml_backend_is_given_its_key_and_waited_for(tag, tmp_path, monkeypatch):
    monkeypatch.setenv("SCANSION_ML_BACKEND_KEY", "secret")
    with MockBackend() as backend:
        backend.authorization = "Bearer secret"

        def busy_once(handler):
            backend.reply = None
            handler.send(429, Retry_After="0")

        backend.reply = busy_once
        tag(backend.url, "a.txt", "--ml-backend", "--label=LOC", "--out=out.jsonl")
    assert len(backend.texts) == 2
    assert '<Label value="LOC"/>' in backend.requests[-1][1]["label_config"]
    assert [(span["start"], span["label"], span["score"]) for span in row(tmp_path)["spans"]] == [(11, "LOC", 0.9)]


def test_what_a_backend_cannot_place_is_reported(tag):
    with MockBackend() as backend:
        result = [{"value": {"start": 90, "end": 95, "labels": ["PER"]}}]
        backend.reply = lambda handler: handler.send(200, {"results": [{"result": result}]})
        printed = tag(backend.url, "a.txt", "--ml-backend", "--out=out.jsonl")
    assert "could not be used left out: 1" in printed


def test_a_backend_that_stays_busy_leaves_no_output(tag, tmp_path):
    with MockBackend() as backend:
        backend.reply = lambda handler: handler.send(503, Retry_After="0")
        with pytest.raises(CommandError, match="The ML backend is busy"):
            tag(backend.url, "a.txt", "--ml-backend", "--out=out.jsonl")
    assert not (tmp_path / "out.jsonl").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["model", "--tolerant"], "--tolerant goes with --word-list"),
        (["names.csv", "--word-list", "--label=A", "--label=B"], "takes one --label"),
        (["names.csv", "--word-list", "--page-labels", "--to=conll"], "cannot hold page labels"),
        (["missing.csv", "--word-list"], "missing.csv: No such file"),
        (["names.csv", "--word-list", "--out=names.csv"], "names.csv"),
        (["no-address", "--ml-backend"], "address must be like"),
        (["no-such-pipeline", "--spacy"], "spaCy"),
    ],
)
def test_mistakes(tag, arguments, message):
    with pytest.raises(CommandError, match=message):
        tag(arguments[0], "a.txt", "--out=out.jsonl", *arguments[1:])


def test_importing_the_sources_loads_no_model_library():
    modules = ", ".join(f"suggesters.{name}" for name in ("hugging_face", "spacy_pipeline", "word_lists", "ml_backend"))
    check = f"import sys, {modules}; print(sys.modules.keys() & {{'torch', 'spacy', 'sklearn', 'django'}})"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"
