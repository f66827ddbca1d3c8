"""Estimates and audits, also while their project changes."""

import json

import pytest

from active_learning.models import ModelVersion
from tests.support.team import run_jobs
from tests.support.verse_projects import label, team_with_verse, truth


@pytest.fixture
def team(admin):
    return team_with_verse(admin, books=8, pages=25)


@pytest.fixture
def small_team(admin):
    return team_with_verse(admin, books=6, pages=10)


def audit_of(team):
    return team.report("estimates")["audits"][0]


def prepared(team):
    team.admin.post(team.path + "audits/")
    run_jobs()
    return f"{team.path}audits/{audit_of(team)['id']}/"


def start(team, figure=0.1):
    audit = prepared(team)
    team.admin.post(audit + "start/", people=team.ids(team.admin), aim="share", figure=figure, looks=2)
    return audit


def set_positive(team, name, positive):
    team.admin.patch(f"{team.path}labels/{team.labels[name]}/", positive=positive)


def test_the_random_sample_gives_intervals_with_skips_counted_both_ways(team, admin):
    assert team.report("estimates")["random_sample"]["prevalence"] is None
    label(team, 190)
    label(team, 10, "skipped")
    sample = team.report("estimates")["random_sample"]
    hits = sum(row["positive"] or 0 for row in team.rows())
    assert (sample["prevalence"]["low"], sample["prevalence"]["high"]) == (hits / 200, (hits + 10) / 200)
    assert sample["recall"]["low"] < sample["recall"]["value"] == sample["precision"]["value"] == 1


def test_an_audit_is_priced_assigned_blind_and_read_only_after_each_round(team, admin):
    label(team, 20)
    audit = prepared(team)
    goal = {"aim": "completeness", "figure": 0.9, "looks": 3}
    price = admin.get(audit + "price/", **goal)
    assert price["looks"][0] < price["pages"] < 180
    a = team.add("a")
    admin.post(audit + "start/", people=team.ids(a), **goal)
    assert team.report("batches")[0]["name"] == "Batch 2"
    admin.post(audit + "start/", 409, people=team.ids(a), **goal)
    admin.post(audit + "looks/", 409, people=team.ids(a))
    done = team.work(a, [truth] * (price["looks"][0] - 1))
    assert (audit_of(team)["findings"], audit_of(team)["waiting"]) == (None, 1)
    assert not {"score", "strategy"} & done[0].keys()
    team.finish(a, truth)
    run_jobs()
    first = audit_of(team)
    assert (first["model"], first["labelled_before"], first["goal_met"]) == (1, 20, False)
    assert first["findings"]["prevalence"]["low"] <= 0.2 <= first["findings"]["prevalence"]["high"]
    while not audit_of(team)["goal_met"]:
        admin.post(audit + "looks/", people=team.ids(a))
        team.finish(a, truth)
    assert audit_of(team)["findings"]["completeness"] >= 0.9 > first["findings"]["completeness"]
    assert all(0 < row["probability"] <= 1 for row in team.rows() if row["strategy"] == "audit")
    assert (
        sum(row["strategy"] == "audit" for row in team.rows())
        == audit_of(team)["looks"][audit_of(team)["looks_done"] - 1]
    )


def test_a_round_whose_batch_was_closed_can_be_assigned_again(team, admin):
    audit = prepared(team)
    people = team.ids(admin)
    admin.post(audit + "start/", people=people, aim="share", figure=0.1)
    team.work(admin, [truth] * 3)
    admin.patch(f"{team.path}batches/{team.report('batches')[0]['id']}/", state="closed")
    admin.post(audit + "looks/", people=people)
    team.finish(admin, truth)
    assert (audit_of(team)["looks_done"], audit_of(team)["model"]) == (1, 0)


def test_an_audit_judges_labelled_pages_by_scores_from_other_books(team):
    label(team, 20)
    model = ModelVersion.objects.get()
    ModelVersion.objects.update(fair_scores=dict.fromkeys(model.fair_scores, 0.9))
    prepared(team)
    assert list(map(len, team.project.audits.get().labelled)) == [0, 20]


def test_estimates_are_not_for_annotators_and_goals_are_checked(team, admin):
    audit = prepared(team)
    team.add("a").get(team.path + "estimates/", 403)
    team.add("r", "researcher").post(team.path + "audits/", 403)
    for figure in (0, -1, 2, "nan"):
        assert "figure" in json.dumps(admin.get(audit + "price/", 400, aim="share", figure=figure))


def test_skips_are_reported_and_put_a_tight_goal_out_of_reach(team, admin):
    audit = prepared(team)
    goal = {"aim": "completeness", "figure": 0.9}
    admin.post(audit + "start/", people=team.ids(admin), **goal)
    team.work(admin, ["skipped"] * 15)
    team.finish(admin, truth)
    assert (audit_of(team)["undecided"], audit_of(team)["goal_met"]) == (15, False)
    assert admin.get(audit + "price/", **goal)["still_needed"] is None


def test_an_audit_cannot_start_once_one_of_its_books_has_gone(team, admin):
    audit = prepared(team)
    admin.send("delete", f"books/{team.project.books.first().pk}/")
    admin.post(audit + "start/", 409, people=team.ids(admin), aim="share", figure=0.1)
    admin.send("delete", audit)
    assert team.report("estimates")["audits"] == []


def test_a_finished_audit_stands_whatever_labels_become_positive(small_team, admin):
    audit = start(small_team)
    small_team.finish(admin, truth)
    finished = audit_of(small_team)
    assert finished["positive_labels"] == ["POETRY", "LYRICS", "POETIC-PLAY"]

    set_positive(small_team, "LYRICS", False)
    assert audit_of(small_team) == finished

    set_positive(small_team, "PROSE", True)
    assert audit_of(small_team) == finished | {"same_question": False}
    admin.post(audit + "looks/", 409, people=small_team.ids(admin))
    set_positive(small_team, "PROSE", False)
    admin.post(audit + "looks/", people=small_team.ids(admin))


def test_the_pages_of_a_deleted_book_leave_an_audit(small_team, admin):
    start(small_team, figure=0.001)
    admin.send("delete", f"books/{small_team.project.books.first().pk}/")
    small_team.finish(admin, truth)
    audit = audit_of(small_team)
    assert (audit["pages"], audit["pages_gone"], audit["undecided"]) == (50, 10, 0)
    assert sum(each["pages"] for each in audit["strata"]) == 50
    assert sum(each["audited"] for each in audit["strata"]) == audit["looks"][0] == len(small_team.rows())
    assert audit["findings"]["prevalence"]["low"] <= 0.2 <= audit["findings"]["prevalence"]["high"]


def test_the_strata_tell_skipped_pages_from_unsettled_ones(small_team, admin):
    start(small_team)
    small_team.work(admin, ["skipped"] * 2)
    done = small_team.finish(admin, truth)
    admin.post(f"{small_team.path}cases/{done[0]['item']}/send-back/", tasks=[done[0]["id"]], comment="Look again")
    audit = audit_of(small_team)
    assert [sum(each[column] for each in audit["strata"]) for column in ("skipped", "unsettled")] == [2, 1]
    assert audit["undecided"] == 3


def test_skips_widen_the_random_samples_precision_and_recall(small_team):
    label(small_team, 50)
    label(small_team, 10, "skipped")
    sample = small_team.report("estimates")["random_sample"]
    hits = sum(row["positive"] or 0 for row in small_team.rows())
    assert sample["precision"]["value"] == sample["recall"]["value"] == 1
    assert max(sample["precision"]["low"], sample["recall"]["low"]) < hits / (hits + 10)
