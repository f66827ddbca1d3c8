from dataclasses import replace

import pytest

from benchmarks.peer_drivers import servers
from formats.annotated.documents import Document
from tests.support.awkward_texts import awkward_answers, marking, offsets, read_back, written
from tests.support.services import free_port

CONTROLS = """
<Labels name="label" toName="text"><Label value="PER"/><Label value="LOC"/><Label value="ORG"/></Labels>
<Choices name="class" toName="text"><Choice value="POETRY"/></Choices>
<TextArea name="comment" toName="text"/>
"""


@pytest.fixture(scope="module")
def label_studio(peers, tmp_path_factory):
    with servers.label_studio(peers / "label-studio", tmp_path_factory.mktemp("studio"), free_port()) as running:
        yield running


def round_trip(label_studio, documents, tmp_path, kind="JSON"):
    project = label_studio.new_project(CONTROLS)
    label_studio.upload(project, written(documents, tmp_path / "in.json", "label-studio").read_bytes())
    return read_back(label_studio.download(project, kind), tmp_path / "out.json")


@pytest.mark.parametrize("kind", ["JSON", "JSON_MIN"])
def test_texts_spans_classes_and_data_come_back(label_studio, tmp_path, kind):
    sent = awkward_answers()
    back = {each.text: each for each in round_trip(label_studio, sent, tmp_path, kind)}
    assert offsets(back.values()) == offsets(sent)
    _, _, nothing, named, letter = (back[each.text] for each in sent)
    assert [back[each.text].page_label for each in sent] == [each.page_label for each in sent]
    assert (nothing.status, named.name, letter.comment) == ("labelled", "odes-4", "a doubt")
    assert nothing.meta.items() >= sent[2].meta.items()


def test_not_done_skipped_and_nothing_found_stay_apart(label_studio, tmp_path):
    sent = [Document(f"This is {status}.", status=status) for status in ("labelled", "skipped", "unlabelled")]
    back = round_trip(label_studio, sent, tmp_path)
    assert {each.text: each.status for each in back} == {each.text: each.status for each in sent}


def test_json_min_never_gives_a_skip_or_an_open_task_as_an_answer(label_studio, tmp_path):
    sent = [Document(f"This is {status}.", status=status) for status in ("labelled", "skipped", "unlabelled")]
    back = round_trip(label_studio, sent, tmp_path, "JSON_MIN")
    assert [each.text for each in back if each.status == "labelled"] == ["This is labelled."]


def test_notes_unsure_flags_and_ids_come_back(label_studio, tmp_path):
    sent = marking("🌹 John Keats", ("John Keats", "PER"), meta={"id": "ode-1", "made_by": "machine"})
    sent.spans = [replace(sent.spans[0], note="the poet", unsure=True)]
    (back,) = round_trip(label_studio, [sent], tmp_path)
    assert (back.spans, back.meta) == (sent.spans, {"id": "ode-1"})


def test_two_answers_to_a_text_are_one_task(label_studio, tmp_path):
    first = marking("John Keats", ("John Keats", "PER"))
    second = replace(marking("John Keats", ("Keats", "PER")), annotator="bob")
    back = round_trip(label_studio, [first, second], tmp_path)
    assert offsets(back) == offsets([first, second])
    assert len({each.name for each in back}) == 1
