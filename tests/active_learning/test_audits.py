"""An audit while its project changes."""

import pytest

from tests.active_learning.test_finder_in_a_project import audit_of, label, prepared, truth
from tests.support.files import prose
from tests.support.poems import FERRY, set_in
from tests.support.team import Team, add_book, run_jobs


@pytest.fixture
def team(admin):
    """A fifth of 60 pages are verse."""
    for book in range(6):
        add_book(f"b{book}", [prose(f"{book}/{page}") if page % 5 else set_in(FERRY) for page in range(10)])
    team = Team(admin, batches_only=True)
    run_jobs()
    return team


def start(team, figure=0.1):
    audit = prepared(team)
    team.admin.post(audit + "start/", people=team.ids(team.admin), aim="share", figure=figure, looks=2)
    return audit


def set_positive(team, name, positive):
    team.admin.patch(f"{team.path}labels/{team.labels[name]}/", positive=positive)


def test_a_finished_audit_stands_whatever_labels_become_positive(team, admin):
    audit = start(team)
    team.finish(admin, truth)
    finished = audit_of(team)
    assert finished["positive_labels"] == ["POETRY", "LYRICS", "POETIC-PLAY"]

    set_positive(team, "LYRICS", False)
    assert audit_of(team) == finished

    set_positive(team, "PROSE", True)
    assert audit_of(team) == finished | {"same_question": False}
    admin.post(audit + "looks/", 409, people=team.ids(admin))
    set_positive(team, "PROSE", False)
    admin.post(audit + "looks/", people=team.ids(admin))


def test_the_pages_of_a_deleted_book_leave_an_audit(team, admin):
    start(team, figure=0.001)
    admin.send("delete", f"books/{team.project.books.first().pk}/")
    team.finish(admin, truth)
    audit = audit_of(team)
    assert (audit["pages"], audit["pages_gone"], audit["undecided"]) == (50, 10, 0)
    assert sum(each["pages"] for each in audit["strata"]) == 50
    assert sum(each["audited"] for each in audit["strata"]) == audit["looks"][0] == len(team.rows())
    assert audit["findings"]["prevalence"]["low"] <= 0.2 <= audit["findings"]["prevalence"]["high"]


def test_the_strata_tell_skipped_pages_from_unsettled_ones(team, admin):
    start(team)
    team.work(admin, ["skipped"] * 2)
    done = team.finish(admin, truth)
    admin.post(f"{team.path}cases/{done[0]['item']}/send-back/", tasks=[done[0]["id"]], comment="Look again")
    audit = audit_of(team)
    assert [sum(each[column] for each in audit["strata"]) for column in ("skipped", "unsettled")] == [2, 1]
    assert audit["undecided"] == 3


def test_skips_widen_the_random_samples_precision_and_recall(team):
    label(team, 50)
    label(team, 10, "skipped")
    sample = team.report("estimates")["random_sample"]
    hits = sum(row["positive"] or 0 for row in team.rows())
    assert sample["precision"]["value"] == sample["recall"]["value"] == 1
    assert max(sample["precision"]["low"], sample["recall"]["low"]) < hits / (hits + 10)
