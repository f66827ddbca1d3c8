"""What line roles have beyond the contract of every kind."""

import csv
import io
import uuid
import zipfile

import pytest
from sklearn.metrics import cohen_kappa_score

from corpus.models import Page
from corpus.text_versions.correcting import correct_lines
from formats.line_labels import read_line_labels
from tests.support.roles import RoleTeam
from tests.support.team import add_book, run_jobs

TEXT = "=THE FERRY.\n\nThe ferry leaves the shore at six,\nAnd takes the morning's light;\n📖 12"
RIGHT = ["title", "poem-start", "verse", "running-head"]
WRONG = ["title", "verse", "verse", "other"]


@pytest.fixture
def team(admin):
    add_book("odes", [TEXT, "\n\n"])
    return RoleTeam(admin)


@pytest.fixture
def page(team):
    return Page.objects.get(leaf=1)


def test_an_answer_gives_each_line_one_role_but_a_draft_or_a_skip_need_not(team, page):
    anna = team.add("anna")
    (task,) = team.assign(page, anna)
    spans = team.spans(task, RIGHT)
    refused = {
        "line 4 (from 0) has 0": spans[:-1],
        "line 0 (from 0) has 2": [*spans, spans[0] | {"label": team.labels["note"]}],
        "not one whole line": [spans[0] | {"end": 3}, *spans[1:]],
    }
    for message, given in refused.items():
        assert message in team.answer(anna, task, "labelled", expect=400, spans=given)["detail"]
    draft = anna.patch(f"{team.path}tasks/{task['id']}/draft/", id=str(uuid.uuid4()), spans=spans[:1])
    assert len(draft["draft"]) == 1
    assert team.answer(anna, task, "skipped", spans=spans[:1])["skipped"] == 1
    assert [(row["status"], row["lines"]) for row in team.rows()] == [("skipped", [])]


def test_a_page_of_empty_lines_is_answered_with_no_roles(team):
    anna = team.add("anna")
    (task,) = team.assign(Page.objects.get(leaf=2), anna)
    assert team.give(anna, task, [])["labelled"] == 1
    run_jobs()


def test_agreement_and_disputes_go_by_line(team, page):
    people = [team.add("anna"), team.add("ben")]
    tasks = team.assign(page, *people)
    for member, task, roles in zip(people, tasks, (RIGHT, WRONG), strict=True):
        team.give(member, task, roles)
    overall = team.report("agreement")["overall"]
    assert (overall["scores"]["items"], overall["scores"]["observed"]["value"]) == (4, 0.5)
    assert overall["scores"]["cohen"]["value"] == pytest.approx(cohen_kappa_score(RIGHT, WRONG))
    assert overall["positive_or_not"]["observed"]["value"] == 1
    disputed = [page.text[each["start"] : each["end"]] for each in team.case(tasks[0])["disputes"]]
    assert disputed == ["The ferry leaves the shore at six,", "📖 12"]


def test_every_role_weighs_the_same_in_practice(team, page):
    anna = team.add("anna")
    (task,) = team.assign(page, anna)
    team.give(anna, task, RIGHT)
    team.decide(task, spans=team.spans(task, RIGHT), known=True)
    ben = team.add("ben")
    team.batch(ben, source="practice")
    (task,) = team.held_tasks(ben)
    team.give(ben, task, ["title", "verse", "verse", "running-head"])
    assert ben.get(f"{team.path}tasks/{task['id']}/lesson/")["score"] == pytest.approx((1 + 0 + 2 / 3 + 1) / 4)


def test_equal_roles_agree_across_a_correction_of_the_text(team, page):
    anna = team.add("anna")
    ben = team.add("ben")
    first, second = team.assign(page, anna, ben)
    team.give(anna, first, RIGHT)
    correct_lines(page, 0, {2: "The ferry leaves the shore at six, and", 3: ""}, team.admin.user)
    (second,) = team.held_tasks(ben)
    team.give(ben, second, ["title", "poem-start", "running-head"], text_version=1)
    for row in team.rows():
        assert [line["role"] for line in row["lines"]] == ["title", "poem-start", "running-head"]
    assert team.report("agreement")["overall"]["scores"]["observed"]["value"] == 1


def test_exports_and_releases_have_a_row_for_each_line_that_train_finder_reads(team, page, tmp_path):
    anna = team.add("anna")
    (task,) = team.assign(page, anna)
    team.give(anna, task, RIGHT)
    made = team.admin.post(team.path + "releases/", name="v1", dev_share=0, test_share=0)
    run_jobs()
    release = zipfile.ZipFile(io.BytesIO(team.admin.download(f"{team.path}releases/{made['id']}/download/")))
    tables = [release.read(name) for name in ("gold-lines/train.csv", "annotations-lines.csv")]
    tables += [team.admin.download(f"{team.path}export/{name}") for name in ("settled-lines.csv", "lines.csv")]
    for table in tables:
        path = tmp_path / "lines.csv"
        path.write_bytes(table)
        assert read_line_labels(path) == {("odes", 1): {0: "title", 2: "verse-first", 3: "verse", 4: "other"}}
        rows = list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))
        assert [row["role"] for row in rows] == RIGHT
        assert (rows[0]["text"], rows[-1]["text"]) == ("'=THE FERRY.", "📖 12")
