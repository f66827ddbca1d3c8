import io
import json
import zipfile

import pytest
from django.core.management import call_command

from benchmarks.peer_drivers import servers
from tests.support.awkward_texts import awkward_answers, marking, offsets, read_back, written
from tests.support.services import free_port


@pytest.fixture(scope="module")
def doccano(peers, tmp_path_factory):
    with servers.doccano(peers / "doccano", tmp_path_factory.mktemp("doccano"), free_port(), workers=1) as running:
        yield running


def imported(doccano, documents, tmp_path, kind="span"):
    """With the encoding left to doccano, as its form leaves it."""
    project = doccano.new_project(kind)
    doccano.upload(project, kind, written(documents, tmp_path / "in.jsonl", "doccano").read_bytes(), "Auto")
    return project


def exported(doccano, project, tmp_path):
    return read_back(zipfile.ZipFile(io.BytesIO(doccano.download(project))).read("admin.jsonl"), tmp_path / "out.jsonl")


def examples(doccano, project):
    return doccano.call("GET", f"/projects/{project}/examples?limit=100").json()["results"]


def test_texts_spans_and_metadata_come_back(doccano, tmp_path):
    sent = awkward_answers()
    back = {each.text: each for each in exported(doccano, imported(doccano, sent, tmp_path), tmp_path)}
    assert offsets(back.values()) == offsets(sent)
    rose, _, nothing, named, letter = (back[each.text] for each in sent)
    assert (rose.meta, named.name, letter.meta) == ({"id": "rose"}, "odes-4", {"meta_filename": "a.txt"})
    assert nothing.meta == sent[2].meta
    assert nothing.status == "unlabelled"  # doccano cannot say whether its own user has looked


def test_its_browser_would_show_the_words_that_we_marked(doccano, tmp_path):
    sent = awkward_answers()
    project = imported(doccano, sent, tmp_path)
    shown = []
    for example in examples(doccano, project):
        units = example["text"].encode("utf-16-le")
        for span in doccano.call("GET", f"/projects/{project}/examples/{example['id']}/spans").json():
            shown.append(units[2 * span["start_offset"] : 2 * span["end_offset"]].decode("utf-16-le"))
    assert sorted(shown) == sorted(each.text[span.start : span.end] for each in sent for span in each.spans)


@pytest.mark.parametrize("text", ["Rose 🌹 for Mary Shelley in Bath.", "A café for Mary Shelley.", "Mary Shelley’s"])
def test_its_guess_at_the_encoding_cannot_go_wrong(doccano, tmp_path, text):
    sent = [marking(text, ("Mary Shelley", "PER"))]
    assert offsets(exported(doccano, imported(doccano, sent, tmp_path), tmp_path)) == offsets(sent)


def test_class_labels_come_back(doccano, tmp_path):
    sent = [marking("An ode.", page_label="POETRY"), marking("A preface.")]
    back = exported(doccano, imported(doccano, sent, tmp_path, "class"), tmp_path)
    assert {each.text: each.page_label for each in back} == {"An ode.": "POETRY", "A preface.": ""}


def test_work_done_there_is_by_whoever_did_it(doccano, tmp_path):
    project = imported(doccano, [marking("🌹 John Keats wrote.", ("John Keats", "PER"))], tmp_path)
    labels = {each["text"]: each["id"] for each in doccano.call("GET", f"/projects/{project}/span-types").json()}
    (example,) = examples(doccano, project)
    span = {"start_offset": 8, "end_offset": 13, "label": labels["PER"]}
    doccano.colleague(project, "john.doe").call(
        "POST", f"/projects/{project}/examples/{example['id']}/spans", json=span
    )
    (tmp_path / "export.zip").write_bytes(doccano.download(project))

    call_command("convert", tmp_path / "export.zip", tmp_path / "all.jsonl")

    rows = map(json.loads, (tmp_path / "all.jsonl").read_text().splitlines())
    assert {row["annotator"]: row["spans"][0]["start"] for row in rows} == {"admin": 2, "john.doe": 7}
