import uuid
from datetime import timedelta

import pytest
from django.utils import timezone

from annotations.models import Task
from tests.support.team import SpanTeam, Team

TEXTS = [f"Ann met Bob in Rome on day {number}." for number in range(4)]
ANN = (0, 3, "PER")
BOB = (8, 11, "PER")
ROME = (15, 19, "LOC")


class Page:
    """One annotator's first page, which they may have open in any number of browsers."""

    def __init__(self, team):
        self.team = team
        self.author = team.add("ann")
        [self.task] = team.held_tasks(self.author)
        self.path = f"{team.path}tasks/{self.task['id']}/"

    def places(self, *spans):
        return [{"start": start, "end": end, "label": self.team.labels[name]} for start, end, name in spans]

    def change(self, *spans, **fields):
        return {"id": str(uuid.uuid4()), "spans": self.places(*spans)} | fields

    def send(self, change, expect=None):
        return self.author.patch(self.path + "draft/", expect, **change)

    def lapse(self):
        Task.objects.update(lease_until=timezone.now() - timedelta(minutes=1))


def starts(spans):
    return spans and sorted(span["start"] for span in spans)


@pytest.fixture
def page(admin):
    return Page(SpanTeam(admin, TEXTS))


def test_a_staler_browser_changes_only_what_it_touched(page):
    page.send(page.change(ANN, BOB, comment="Two people", rejected=page.places(ROME)))
    work = page.send(page.change(removed=page.places(ANN), comment="A place"))
    assert starts(work["draft"]) == [8]
    assert work["draft_comment"] == "Two people\nA place"
    assert work["draft_rejected"] == page.places(ROME)


def test_a_retried_change_does_not_undo_a_later_one(page):
    first = page.change(ANN, BOB)
    page.send(first)
    page.send(page.change(removed=page.places(ANN)))
    assert starts(page.send(first)["draft"]) == [8]


def test_a_draft_that_is_taken_back_is_gone(page):
    page.send(page.change(ANN, comment="Hm"))
    page.send(page.change(removed=page.places(ANN), comment="", comment_before="Hm"))
    assert page.author.post(page.team.path + "next/")["drafts"] == []


def test_marks_that_an_answer_had_not_seen_stay_as_a_draft(page):
    page.send(page.change(BOB))
    work = page.team.mark(page.author, page.task, ANN, draft_changes=[page.change(ANN)])["work"]
    assert (starts(work["latest"]["spans"]), starts(work["draft"])) == ([0], [0, 8])
    assert page.team.mark(page.author, page.task, ANN, BOB, base_revision=1, draft_changes=[])["work"]["draft"] is None


def test_marks_made_after_the_page_was_finished_elsewhere_are_a_draft_on_that_answer(page):
    page.team.mark(page.author, page.task, ANN, comment="Done")
    page.send(page.change(ROME))
    [drafted] = page.author.post(page.team.path + "next/")["drafts"]
    assert (starts(drafted["draft"]), drafted["draft_comment"]) == ([0, 15], "Done")
    assert page.team.marked() == {"ann": [("Ann", "PER")]}


def test_a_change_that_arrives_after_the_answer_that_carried_it_leaves_no_draft(page):
    slow = page.change(BOB)
    page.team.mark(page.author, page.task, ANN, draft_changes=[slow, page.change(ANN, removed=page.places(BOB))])
    assert page.send(slow)["draft"] is None


def test_a_script_replaces_the_spans_and_its_answer_ends_the_draft(page):
    page.send(page.change(ANN, comment="Hm"))
    page.author.send("put", page.path + "draft/", 204, spans=page.places(BOB))
    task = page.author.get(page.path)
    assert (starts(task["draft"]), task["draft_comment"]) == ([8], "Hm")
    assert page.team.mark(page.author, page.task, ROME)["work"]["draft"] is None


def test_marking_after_the_lease_ran_out_takes_a_free_page_back(page):
    bob = page.team.add("bob")
    [other] = page.team.held_tasks(bob)
    page.send(page.change(ANN))
    page.lapse()
    page.team.held_tasks(bob)
    assert Task.objects.get(pk=page.task["id"]).state == "released"
    page.send(page.change(BOB))
    items = [task["item"] for task in page.team.finish(bob, "skipped")]
    assert other["item"] in items
    assert page.task["item"] not in items
    assert starts(page.team.held_tasks(page.author)[0]["draft"]) == [0, 8]


def test_a_draft_comes_first_though_a_colleague_has_answered_its_page(page):
    page.send(page.change(ANN))
    page.lapse()
    assert len(page.team.finish(page.team.add("bob"), "labelled")) == len(TEXTS)
    page.send(page.change(BOB))
    [task] = page.team.held_tasks(page.author)
    assert (task["id"], starts(task["draft"])) == (page.task["id"], [0, 8])
    page.team.mark(page.author, task, ANN, BOB, draft_changes=[])
    assert [row["surplus"] for row in page.team.rows() if row["annotator"] == "ann"] == [True]


def test_nobody_else_reads_or_changes_a_draft(page):
    page.send(page.change(ANN, comment="Mine"))
    page.team.answer(page.author, page.task, "skipped", draft_changes=[])
    admin = page.team.admin
    admin.get(page.path, 404)
    admin.patch(page.path + "draft/", 404, **page.change(BOB))
    assert admin.post(page.team.path + "next/")["drafts"] == []
    assert "Mine" not in str(admin.get(page.team.path + "annotations/"))


def test_a_span_outside_the_text_is_refused(page):
    assert "does not lie in" in page.send(page.change((0, 999, "PER")), 400)["detail"]


def test_undo_walks_back_past_its_own_revisions(admin):
    team = Team(admin, pages=3)
    first, second = team.work(admin, ["POETRY", "PROSE"])
    team.answer(admin, first, "TABLE", base_revision=1)
    team.answer(admin, first, "INDEX", base_revision=2)
    names = {pk: name for name, pk in team.labels.items()}
    walked = []
    for _ in range(4):
        step = admin.get(team.path + "last-step/")
        task = step["task"]
        before = step["before"]
        walked.append((task["id"], names[task["latest"]["label"]]))
        choice = names[before["label"]] if before else "undone"
        team.answer(
            admin, task, choice, base_revision=task["latest"]["revision"], restores=before and before["revision"]
        )
    assert walked == [(first["id"], "INDEX"), (first["id"], "TABLE"), (second["id"], "PROSE"), (first["id"], "POETRY")]
    assert admin.get(team.path + "last-step/") == {"task": None, "before": None}
