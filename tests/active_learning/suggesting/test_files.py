"""Files of predictions."""

import io
import json
import zipfile

import pytest

from active_learning.models import SuggesterPrediction
from annotations.models import Annotation, MachineAnswer
from corpus.models import Page, UploadedFile
from corpus.text_versions.correcting import correct_lines
from jobs.models import Queue
from jobs.running import drain
from tests.support.suggesting import add, path_of, served, state_of, uploaded, words
from tests.support.team import SpanTeam, Team, run_jobs


def row(text, start=8, end=13, label="person"):
    return json.dumps({"text": text, "spans": [{"start": start, "end": end, "label": label, "score": 0.75}]}) + "\n"


def label_studio(text):
    def result(start, end, label):
        value = {"start": start, "end": end, "labels": [label]}
        return [{"result": [{"from_name": "label", "to_name": "text", "type": "labels", "value": value}]}]

    return json.dumps(
        [{"data": {"text": text}, "annotations": result(17, 21, "LOC"), "predictions": result(8, 13, "PER")}]
    )


def brat(text):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a.txt", text)
        archive.writestr("a.ann", "T1\tPER 8 13\tHelen\n")
    return packed.getvalue()


@pytest.mark.parametrize(("name", "content"), [("a.jsonl", row), ("a.json", label_studio), ("a.zip", brat)])
def test_a_file_becomes_suggestions_and_nothing_else(team, name, content):
    [task] = team.held_tasks(team.admin)
    add(team, "file", name="Mine", upload=uploaded(team, {name: content(task["page"]["text"])}))
    assert words(team, task) == [("Helen", "PER", "Mine")]
    counts = [model.objects.count() for model in (Annotation, MachineAnswer, UploadedFile, Page)]
    assert counts == [0, 0, 0, 6]


def test_conll_finds_its_scanned_page_though_it_has_lost_the_spacing(admin):
    team = SpanTeam(admin, ["So Helen, of well-walled Lace-\ndaemon, left.", "So Helen stayed."])
    tags = {"Helen": "B-PER", "Lacedaemon": "B-LOC"}
    tokens = ["So", "Helen", ",", "of", "well-walled", "Lacedaemon", ",", "left", "."]
    conll = "".join(f"{token}\t{tags.get(token, 'O')}\n" for token in tokens)
    add(team, "file", upload=uploaded(team, {"a.conll": conll}))
    run_jobs()
    stored = SuggesterPrediction.objects.get()
    assert [stored.page.text[start:end] for start, end, *_ in stored.spans] == ["Helen", "Lace-\ndaemon"]


def test_the_report_accounts_for_all_that_was_not_placed(team):
    first, second = Page.objects.order_by("pk").values_list("text", flat=True)[:2]
    nothing_found = json.dumps({"text": second, "spans": []}) + "\n"
    rows = row(first) + row(first, 17, 21) + row("A text from another book") + nothing_found
    suggester = add(team, "file", upload=uploaded(team, {"a.jsonl": rows, "b.jsonl": '{"text": '}))
    run_jobs()
    report = state_of(team, suggester)["report"]
    assert (report["pages"], report["not_placed"], [each["file"] for each in report["failed"]]) == (2, 1, ["b.jsonl"])
    assert report["notes"] == [
        "a.jsonl: Later predictions for the same page left out: 1. "
        "Not placed, since no page has their text: 1 (A text from another book)"
    ]
    assert [each.spans for each in SuggesterPrediction.objects.order_by("page")] == [[[8, 13, "person", 0.75]], []]


def test_predictions_follow_corrections_made_before_and_after_their_import(team):
    [task] = team.held_tasks(team.admin)
    text = task["page"]["text"]
    correct_lines(Page.objects.get(text=text), 0, {0: "A " + text}, team.admin.user)
    add(team, "file", upload=uploaded(team, {"a.jsonl": row(text)}))
    assert [each[0] for each in words(team, task)] == ["Helen"]
    correct_lines(Page.objects.get(pk=task["page"]["id"]), 1, {0: text.replace("Helen", "Hellen")}, team.admin.user)
    assert [each[0] for each in words(team, task)] == ["Hellen"]


def test_another_file_replaces_the_first_unless_none_of_it_fits(team):
    first, second = Page.objects.order_by("pk")[:2]
    suggester = add(team, "file", upload=uploaded(team, {"a.jsonl": row(first.text)}))
    run_jobs()
    team.admin.patch(path_of(team, suggester), upload=uploaded(team, {"b.jsonl": row(second.text, label="hero")}))
    run_jobs()
    team.admin.patch(path_of(team, suggester), upload=uploaded(team, {"c.jsonl": row("A text from another book")}))
    drain(Queue.IMPORTS)
    state = state_of(team, suggester)
    assert (state["labels"], state["report"]["not_placed"]) == ([{"name": "hero", "label": None}], 1)
    assert "Nothing in the upload" in state["last_error"]
    assert SuggesterPrediction.objects.get().page == second


def test_page_labels_are_placed_by_book_and_leaf(admin):
    team = Team(admin, pages=2)
    admin.patch(team.path + "suggesters/plan/", suggest_on_random_sample=True)
    table = "\ufeffBook;Leaf;Label\r\nBOOK;1;table of contents\r\nbook;2;table of contents\r\n\r\nbook;9;PROSE\r\n"
    suggester = add(team, "file", upload=uploaded(team, {"a.csv": table.encode()}))
    assert served(team, team.held_tasks(admin)[0])["label"]["label"] == team.labels["TABLE-OF-CONTENTS"]
    report = state_of(team, suggester)["report"]
    assert (report["pages"], report["not_placed"]) == (2, 1)
    assert "book 9" in report["notes"][0]
