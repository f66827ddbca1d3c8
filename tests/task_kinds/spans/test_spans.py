import io
import json
import uuid
import zipfile

import pytest

from annotations.models import Span
from annotations.projects import actions as projects
from tests.support.team import SpanTeam, Team, add_book, run_jobs


def test_spans_export_with_code_point_offsets_and_their_boxes(admin):
    team = SpanTeam(admin, ["📖 John\nKeats"])
    team.mark(admin, team.held_tasks(admin)[0], (2, 12, "PER"), (7, 12, "MISC"), (0, 12, "POETRY"))
    (row,) = team.rows()
    assert row["spans"][1] == {
        "start": 2,
        "end": 12,
        "label": "PER",
        "boxes": [[120, 100, 160, 130], [100, 140, 150, 170]],
    }
    assert (row["text"][2:12], row["spans"][0]["region"], row["book"], row["leaf"]) == ("John\nKeats", True, "book", 1)

    flat = zipfile.ZipFile(io.BytesIO(admin.download(team.path + "export/conll-flat.zip")))
    assert flat.read("admin/book.conll").decode() == "📖\tO\nJohn\tB-PER\nKeats\tI-PER\n\n"
    assert flat.read("NOTES.txt").decode().startswith("Overlapping spans left out: 1\nRegions left out: 1\n")


def test_each_page_is_in_the_answers_or_among_the_unanswered(admin):
    texts = ["a one", "a two", "a three", "a four", "a five"]
    team = SpanTeam(admin, texts)
    marked, skipped, undone = team.held_tasks(admin, preload=2)
    team.mark(admin, marked, (0, 1, "PER"))
    team.answer(admin, skipped, "skipped")
    team.mark(admin, undone)
    team.answer(admin, undone, "undone", base_revision=1)

    rows = [json.loads(line) for line in admin.download(team.path + "export/unanswered.jsonl").splitlines()]
    answered = {task["page"]["text"] for task in (marked, skipped)}
    assert {row["text"] for row in team.rows()} == answered
    assert [(row["book"], row["leaf"], row["text"], row["status"]) for row in rows] == [
        ("book", leaf, text, "unlabelled") for leaf, text in enumerate(texts, 1) if text not in answered
    ]


def test_the_unanswered_include_pages_that_wait_for_a_worker(admin, monkeypatch):
    monkeypatch.setattr(projects, "_PAGES_ENROLLED_AT_ONCE", 2)
    for name in "abc":
        add_book(name, [f"{name} one", "", f"{name} two"])
    team = SpanTeam(admin)
    assert admin.get(team.path)["pages"] == 2
    early = admin.download(team.path + "export/unanswered.jsonl")
    assert [json.loads(line)["text"] for line in early.splitlines()] == [
        f"{name} {number}" for name in "abc" for number in ("one", "two")
    ]
    run_jobs()
    assert admin.download(team.path + "export/unanswered.jsonl") == early


def test_nothing_here_is_an_answer_unlike_a_skip_or_an_unopened_page(admin):
    team = SpanTeam(admin, ["a one", "a two", "a three", "a four", ""])
    first, empty, skipped, _ = team.held_tasks(admin, preload=3)
    team.mark(admin, first, (0, 1, "PER"))
    team.mark(admin, empty)
    team.answer(admin, skipped, "skipped", spans=[{"start": 0, "end": 1, "label": team.labels["LOC"]}])
    progress = team.report("progress")
    assert (progress["pages"], progress["labelled"], progress["skipped"], len(progress["labels"])) == (4, 2, 1, 1)
    states = {row["text"]: (row.get("status"), len(row["spans"])) for row in team.rows()}
    assert [states.pop(task["page"]["text"]) for task in (first, empty, skipped)] == [
        (None, 1),
        (None, 0),
        ("skipped", 0),
    ]
    assert states == {}


@pytest.mark.parametrize("span", [(0, 3, "PER"), (1, 1, "PER"), (2, 1, "PER"), (-1, 1, "PER")])
def test_a_span_must_lie_in_its_text(admin, span):
    team = SpanTeam(admin, ["📖a"])
    team.mark(admin, team.held_tasks(admin)[0], span, expect=400)
    assert not Span.objects.exists()


def test_a_stale_tab_and_a_retry_leave_the_saved_spans_alone(admin):
    team = SpanTeam(admin, ["a b c"])
    answer_id = str(uuid.uuid4())
    (task,) = team.held_tasks(admin)
    for _ in range(2):
        team.mark(admin, task, (0, 1, "PER"), (2, 3, "PER"), id=answer_id)
    assert len(team.mark(admin, task, (4, 5, "LOC"), expect=409)["saved"]["spans"]) == 2
    assert team.marked() == {"admin": [("a", "PER"), ("b", "PER")]}


def test_a_draft_comes_back_to_its_author_only_and_is_no_answer(admin):
    team = SpanTeam(admin, ["a b"], overlap_share=1)
    first = team.add("first")
    second = team.add("second")
    (task,) = team.held_tasks(first)
    spans = [{"start": 0, "end": 1, "label": team.labels["PER"], "note": "?", "unsure": True, "text_changed": False}]
    spans[0] |= {"link": "", "attributes": {}, "relations": []}
    first.send("put", f"{team.path}tasks/{task['id']}/draft/", spans=spans)
    second.send("put", f"{team.path}tasks/{task['id']}/draft/", 404, spans=[])
    assert (team.held_tasks(first)[0]["draft"], team.rows()) == (spans, [])
    team.answer(first, task, "labelled", spans=spans)
    first.send("put", f"{team.path}tasks/{task['id']}/draft/", spans=[])  # one that was still on its way
    assert first.get(team.path + "annotations/", commented=True)["answers"][0]["draft"] is None
    assert [(each["latest"], each["draft"]) for each in team.held_tasks(second)] == [(None, None)]


def test_labels_are_renamed_merged_and_kept_with_no_span_lost(admin):
    team = SpanTeam(admin, ["x" * 12, "y" * 12])
    first, late = team.held_tasks(admin, preload=1)
    team.mark(admin, first, *((n, n + 1, "PER") for n in range(12)), (0, 1, "MISC"), (0, 2, "MISC"))
    per, misc = (f"{team.path}labels/{team.labels[name]}/" for name in ("PER", "MISC"))
    assert "used by 12 spans" in admin.send("delete", per, 409)["detail"]
    admin.patch(per, name="Work_of art", colour="#112233")
    admin.post(misc + "merge/", 400, into=team.labels["MISC"])
    admin.post(misc + "merge/", into=team.labels["PER"])
    team.mark(admin, late, (0, 1, "MISC"))
    assert [label for _, label in team.marked()["admin"]] == ["Work_of art"] * 14
    assert team.report("progress")["labels"] == [{"label": "Work_of art", "positive": False, "answers": 14}]


def test_a_merge_keeps_both_notes(admin):
    team = SpanTeam(admin, ["a"])
    spans = [{"start": 0, "end": 1, "label": team.labels[name], "note": name} for name in ("PER", "LOC")]
    team.answer(admin, team.held_tasks(admin)[0], "labelled", spans=spans)
    merge = f"{team.path}labels/{team.labels['LOC']}/merge/"
    admin.post(merge, 400, into=team.labels["POETRY"])
    admin.post(merge, into=team.labels["PER"])
    assert [span["note"] for span in team.rows()[0]["spans"]] == ["PER; LOC"]


def test_a_span_project_takes_a_page_projects_positives_as_they_come(admin):
    add_book("book", "abcd")
    source = Team(admin)
    (early,) = source.work(admin, ["POETRY"])
    follower = SpanTeam(admin, collections=[], source_project=source.project.pk)
    _, later, mistake = source.work(admin, ["PROSE", "LYRICS", "POETRY"])
    source.answer(admin, mistake, "PROSE", base_revision=1)
    add_book("more", "ef")
    reader = follower.add("reader")
    assert {task["page"]["id"] for task in follower.held_tasks(reader, preload=5)} == {
        early["page"]["id"],
        later["page"]["id"],
    }
    assert json.dumps(reader.get(f"pages/{early['page']['id']}/words/")["tokens"]) == "[[0, 1]]"
    admin.patch(f"{source.path}labels/{source.labels['PROSE']}/", positive=True)
    assert follower.report("progress")["pages"] == 4


def test_a_retry_reaches_the_follower_if_the_first_try_died_after_saving(admin, monkeypatch):
    source = Team(admin, pages=1)
    follower = SpanTeam(admin, collections=[], source_project=source.project.pk)
    (task,) = source.held_tasks(admin)
    answer_id = str(uuid.uuid4())
    with monkeypatch.context() as dying:
        dying.setattr("annotations.answers.saving.notify", lambda *_, **__: None)
        source.answer(admin, task, "POETRY", id=answer_id)
    assert not follower.held_tasks(admin)
    source.answer(admin, task, "POETRY", id=answer_id)
    assert len(follower.held_tasks(admin)) == 1
