"""Answers, drafts, gold and releases on pages whose text is corrected."""

import io
import json
import uuid
import zipfile

import pytest

from annotations.models import Annotation, Span
from corpus.models import Page
from corpus.text_versions.correcting import correct_lines, undo_version
from tests.support.team import SpanTeam, import_answers, run_jobs

TEXT = "Tlie road to Londou\nwas where Ann met Tom\nand John Paul"
LONDON = (13, 19, "LOC")
ANN = (30, 33, "PER")
TOM = (38, 41, "PER")
FIRST_LINE = {0: "The road to London"}


@pytest.fixture
def team(admin):
    team = SpanTeam(admin, [TEXT], template="spans", overlap_share=1)
    for name in ("PER", "LOC"):
        team.labels[name] = admin.post(team.path + "labels/", name=name)["id"]
    return team


def correct(team, lines):
    page = Page.objects.earliest("pk")
    return correct_lines(page, page.text_version, lines, team.admin.user)


def words(spans, text=None):
    """The words of each span, with a ! if it is marked for a look."""
    text = text or Page.objects.earliest("pk").text
    return [text[span["start"] : span["end"]] + ("!" if span.get("text_changed") else "") for span in spans]


def answered(team, name, *spans, **fields):
    member = team.add(name)
    (task,) = team.held_tasks(member)
    team.mark(member, task, *spans, **fields)
    return member, task


def fields(team, *spans):
    return [{"start": start, "end": end, "label": team.labels[name]} for start, end, name in spans]


def test_an_answer_is_read_through_a_correction_and_never_rewritten(team):
    ann, task = answered(team, "ann", LONDON, ANN)
    page = correct(team, FIRST_LINE)

    latest = ann.get(f"{team.path}tasks/{task['id']}/")["latest"]
    (row,) = team.rows()
    assert words(latest["spans"]) == words(row["spans"], row["text"]) == ["London!", "Ann"]
    assert (latest["made_on_version"], row["text_version"]) == (0, 1)
    assert list(Span.objects.order_by("start").values_list("start", "end", "name")) == [
        (13, 19, "London"),
        (30, 33, "Ann"),
    ]

    undo_version(page, 1, team.admin.user)
    assert words(team.rows()[0]["spans"]) == ["Londou", "Ann"]


def test_a_span_that_lost_its_words_is_kept_apart_from_its_neighbour(team):
    answered(team, "ann", (46, 50, "PER"), (51, 55, "PER"))
    correct(team, {2: "and John"})
    assert words(team.rows()[0]["spans"]) == ["John", "Joh!"]


def test_a_page_that_lost_all_its_text_keeps_its_span_and_can_be_exported(admin):
    team = SpanTeam(admin, ["Ann"], overlap_share=1)
    answered(team, "ann", (0, 3, "PER"))
    _, task = answered(team, "bob")
    correct(team, {0: ""})
    assert words(team.rows()[0]["spans"]) == ["!"]
    for name in ("conll.zip", "brat.zip", "doccano.zip", "label-studio.json", "spans.parquet", "agreement.json"):
        assert admin.download(f"{team.path}export/{name}")
    assert words(team.case(task)["versions"][0]["spans"]) == ["!"]


def test_marked_pages_are_listed_until_they_are_saved_again(team):
    ann, task = answered(team, "ann", LONDON, ANN)
    correct(team, FIRST_LINE)
    (listed,) = ann.get(team.path + "annotations/", text_changed=True)["answers"]
    (case,) = team.admin.get(team.path + "cases/", shelf="text-changed")["cases"]
    assert case["changed_spans"] == 1

    spans = listed["latest"]["spans"]
    team.answer(ann, task, "labelled", spans=spans, base_revision=1)
    assert len(ann.get(team.path + "annotations/", text_changed=True)["answers"]) == 1
    team.answer(ann, task, "labelled", spans=[span | {"text_changed": False} for span in spans], base_revision=2)
    assert not ann.get(team.path + "annotations/", text_changed=True)["answers"]
    assert not team.admin.get(team.path + "cases/", shelf="text-changed")["cases"]


@pytest.mark.parametrize("sent", [{}, {"text_version": 0}])
def test_a_save_on_an_older_version_is_carried_over_and_its_retry_saves_once(team, sent):
    ann = team.add("ann")
    (task,) = team.held_tasks(ann)
    correct(team, {0: "To London"})
    answer_id = str(uuid.uuid4())
    for _ in range(2):
        saved = team.mark(ann, task, LONDON, (51, 55, "PER"), id=answer_id, **sent)
        assert words(saved["annotation"]["spans"]) == ["London!", "Paul"]
    assert list(Annotation.objects.values_list("text_version", flat=True)) == [0]
    team.mark(ann, task, ANN, base_revision=1, text_version=2, expect=400)


def test_a_draft_follows_and_takes_changes_made_on_either_version(team):
    ann = team.add("ann")
    (task,) = team.held_tasks(ann)
    route = f"{team.path}tasks/{task['id']}/draft/"
    ann.patch(route, id=str(uuid.uuid4()), spans=fields(team, LONDON, ANN))
    correct(team, FIRST_LINE)

    work = ann.patch(route, id=str(uuid.uuid4()), spans=fields(team, TOM), removed=fields(team, ANN))
    assert (words(work["draft"]), work["text_version"]) == (["London!", "Tom"], 1)
    work = ann.patch(route, id=str(uuid.uuid4()), spans=fields(team, (29, 32, "PER")), text_version=1)
    assert words(work["draft"]) == ["London!", "Tom", "Ann"]


def test_answers_on_different_versions_agree(team):
    answered(team, "ann", LONDON, ANN)
    correct(team, FIRST_LINE)
    _, task = answered(team, "bob", (12, 18, "LOC"), (29, 32, "PER"))
    case = team.case(task)
    assert (case["standing"], words(case["agreed"])) == ("agreed", ["London!", "Ann"])
    assert {(cell["first"], cell["edges_differ"]) for cell in team.report("agreement")["confusion"]} == {
        ("LOC", False),
        ("PER", False),
    }


def test_gold_decided_on_an_older_version_follows_with_its_notes_and_citations(team):
    team.publish({"text": "Mark people."})
    answered(team, "ann", LONDON, ANN)
    _, task = answered(team, "bob", LONDON)
    case = team.case(task)
    correct(team, {0: "Upon the long road to London"})
    spans = [span | {"note": "why"} for span in fields(team, LONDON, ANN)]
    team.decide(task, case=case, spans=spans, citations=[{"dispute": 0, "rule": 1}])

    case = team.case(task)
    assert (case["standing"], words(case["gold"]["spans"])) == ("decided", ["London!", "Ann"])
    assert [span["note"] for span in case["gold"]["spans"]] == ["why", "why"]
    assert (words(case["disputes"]), case["disputes"][0]["citation"]["rule"]) == (["Ann"], 1)
    team.decide(task, spans=[span | {"text_changed": False} for span in case["gold"]["spans"]])
    assert words(team.case(task)["gold"]["spans"]) == ["London", "Ann"]


def test_a_bulk_decision_keeps_the_marks(team):
    ann, task = answered(team, "ann", LONDON, ANN)
    answered(team, "bob", ANN)
    correct(team, FIRST_LINE)
    team.admin.post(team.path + "cases/settle/", member=team.ids(ann)[0])
    assert words(team.case(task)["gold"]["spans"]) == ["London!", "Ann"]


def test_a_release_has_the_text_of_when_it_was_asked_for(team):
    answered(team, "ann", LONDON, ANN)
    answered(team, "bob", LONDON, ANN)
    first = team.admin.post(team.path + "releases/", name="before")
    correct(team, FIRST_LINE)
    second = team.admin.post(team.path + "releases/", name="after")
    correct(team, {1: "is where Anne met Tom"})
    run_jobs()

    for release, expected in ((first, ["Londou", "Ann"]), (second, ["London!", "Ann"])):
        archive = zipfile.ZipFile(io.BytesIO(team.admin.download(f"{team.path}releases/{release['id']}/download/")))
        lines = b"".join(archive.read(name) for name in archive.namelist() if name.endswith(".jsonl")).splitlines()
        rows = [row for row in map(json.loads, lines) if "spans" in row]
        assert len(rows) >= 3
        assert all(words(row["spans"], row["text"]) == expected and "was where Ann" in row["text"] for row in rows)


def test_files_of_any_version_find_their_page_and_are_known_again(team):
    def file(annotator, text, start):
        spans = [{"start": start, "end": start + 3, "label": "PER"}]
        return {"answers.jsonl": json.dumps({"text": text, "spans": spans, "annotator": annotator})}

    import_answers(team, file("ann", TEXT, 30))
    page = correct(team, FIRST_LINE)
    import_answers(team, file("bob", TEXT, 38))
    import_answers(team, file("tagger", TEXT, 30), made_by="machine")
    for text, start in ((TEXT, 30), (page.text, 29)):
        again = import_answers(team, file("ann", text, start))
        assert not again["failed"]
        assert not again["changes_something"]

    assert Page.objects.count() == 1
    assert team.marked() == {"ann": [("Ann", "PER")], "bob": [("Tom", "PER")]}
    machines = json.loads(team.admin.download(team.path + "export/machine-answers.jsonl"))
    assert words(machines["spans"], machines["text"]) == ["Ann"]


def test_an_imported_text_can_be_corrected_and_imported_again(admin):
    team = SpanTeam(admin, ["Another page"])
    conll = {"ann.conll": "Tlie O\nMr. B-PER\nDarcv I-PER\n"}
    import_answers(team, conll, annotator="ann")
    page = Page.objects.latest("pk")
    correct_lines(page, 0, {0: "The good Mr. Darcy"}, admin.user)

    (row,) = team.rows()
    assert words(row["spans"], row["text"]) == ["Mr. Darcy!"]
    assert [row["text"][start:end] for start, end in row["tokens"]] == ["The", "good", "Mr.", "Darcy"]
    assert not import_answers(team, conll, annotator="ann")["changes_something"]
