"""By SQLite's own count of its steps, so that a query that goes through a project shows however quick it is."""

import uuid

import pytest
from django.db import connection

from annotations.answers.saving import Answer
from annotations.imports.imported_answers import ImportedAnswer, save_imported_answers
from annotations.models import Status
from tests.support.team import SpanTeam, Team, add_book

pytestmark = pytest.mark.stack("embedded")


def steps_of(action, *arguments):
    tens = []
    connection.connection.set_progress_handler(lambda: tens.append(1), 10)
    action(*arguments)
    connection.connection.set_progress_handler(None, 0)
    return len(tens)


def add_disputed_pages(team, count):
    book = add_book(f"grown-{count}", ["A page"] * count).books.latest("pk")
    answers = (
        ImportedAnswer(member, page, Answer(uuid.uuid4(), 0, 0, Status.LABELLED, team.labels[label]), {})
        for member, label in zip(team.project.memberships.order_by("-pk"), ["POETRY", "PROSE"], strict=False)
        for page in book.pages.values_list("pk", flat=True)
    )
    save_imported_answers(team.project, answers)


def test_adding_a_book_and_answering_take_no_more_steps_in_a_larger_project(admin):
    team = Team(admin, pages=60)
    SpanTeam(admin, collections=[], source_project=team.project.pk)
    in_a_batch, *_ = map(team.add, "abc")
    team.batch(in_a_batch, pages=20)

    def measure(name):
        saves = [steps_of(team.answer, each, team.held_tasks(each)[0], "POETRY") for each in (admin, in_a_batch)]
        return [*saves, steps_of(add_book, name, ["One", "Two"])]

    small = measure("first")
    add_disputed_pages(team, 500)
    add_book("large", ["A page"] * 1500)
    assert measure("second") == pytest.approx(small, rel=0.25)


def test_reports_grow_no_faster_than_the_answers(admin, monkeypatch):
    monkeypatch.setattr("annotations.exports.tables._ROWS_AT_ONCE", 10)
    monkeypatch.setattr("annotations.adjudication.cases._DRAWS_AT_ONCE", 10)
    team = Team(admin, pages=1)
    team.add("a"), team.add("b")

    def measure():
        reports = ("cases", "releases/splits", "progress", "dashboard", "estimates")
        return {"export": steps_of(team.rows)} | {name: steps_of(team.report, name) for name in reports}

    add_disputed_pages(team, 100)
    small = measure()
    add_disputed_pages(team, 300)
    assert {name: steps / small[name] for name, steps in measure().items() if steps > 4.4 * small[name]} == {}
