import json

import pytest

from active_learning.models import ModelVersion
from poems.models import Poem
from poetry_model.finder.network import Finder
from tests.support.files import prose
from tests.support.poems import FERRY, set_in
from tests.support.releases import gold_of, opened, release
from tests.support.team import SpanTeam, Team, add_book, run_jobs


def truth(page):
    return "POETRY" if "ferry" in page["text"] else "PROSE"


@pytest.fixture
def team(admin):
    """A fifth of 200 pages are verse."""
    for book in range(8):
        add_book(f"b{book}", [prose(f"{book}/{page}") if page % 5 else set_in(FERRY) for page in range(25)])
    team = Team(admin, batches_only=True)
    run_jobs()
    return team


def label(team, pages, verdict=truth):
    team.batch(team.admin, source="filter", pages=pages)
    done = team.finish(team.admin, verdict)
    run_jobs()
    return done


def downloaded(team):
    number = team.report("learning")["models"][0]["number"]
    return Finder.from_bytes(team.admin.download(f"{team.path}models/{number}/download/"))


def test_the_starter_chooses_pages_before_there_is_a_label(team, admin):
    admin.patch(team.path + "sampling/", weights={"certain": 1})
    run_jobs()
    first = team.project.draws.filter(state="queued").earliest("pk")
    assert (first.strategy, first.model_version, "ferry" in first.page.text) == ("certain", 0, True)


def test_a_projects_finder_can_be_downloaded_and_can_search_the_library(team, admin):
    label(team, 20, "PROSE")
    assert len(downloaded(team).card["training_set"]) == sum(not row["held_out"] for row in team.rows())
    label(team, 120, "PROSE")
    poems = f"collections/{team.project.collections.get().pk}/poems/"
    assert admin.get(poems)["total"] == 40
    admin.post(team.path + "find-poems/")
    run_jobs()
    assert (admin.get(poems)["total"], admin.get(poems)["models"]) == (0, [f"model 2 of {team.project}"])
    team.add("a").get(team.path + "models/1/download/", 403)


def test_the_finder_learns_from_a_sample_of_very_many_labels(team, monkeypatch):
    monkeypatch.setattr("active_learning.classifier.retraining.MOST_FINDER_EXAMPLES", 15)
    label(team, 20)
    assert len(downloaded(team).card["training_set"]) == 15


def test_regions_in_a_following_project_retrain_the_finder(team, admin):
    label(team, 60)
    before = downloaded(team)
    spans = SpanTeam(admin, collections=[], source_project=team.project.pk)
    for _ in range(10):
        task = spans.held_tasks(admin)[0]
        spans.mark(admin, task, (0, task["page"]["text"].index("\nHe"), "POETRY"))
    run_jobs()
    assert abs(downloaded(team).weights["direct"] - before.weights["direct"]).max() > 0.02


def test_wrong_labels_are_doubted_until_they_are_decided(team, admin):
    slips = iter(["PROSE", "POETRY"])
    done = label(team, 70, lambda page: next(slips, "POETRY") if truth(page) == "POETRY" else "PROSE")
    wrong = next(task for task in done if truth(task["page"]) == "POETRY")
    (doubt,) = team.report("doubts")["doubts"]
    assert (doubt["page"]["id"], doubt["positive"]) == (wrong["page"]["id"], False)
    team.decide(wrong, "PROSE")
    assert team.report("doubts")["total"] == 0


def test_held_out_books_are_new_never_train_and_are_released_as_test(team, admin):
    Poem.objects.update(reprint=None)  # as if each book had poems of its own
    seen = {task["page"]["book"]["identifier"] for task in label(team, 3)}
    admin.post(team.path + "held-out/", 400, books=8, people=team.ids(admin))
    admin.post(team.path + "held-out/", books=3, pages_per_book=4, people=team.ids(admin))
    held = {task["page"]["book"]["identifier"] for task in team.finish(admin, truth)}
    label(team, 30)
    assert not team.project.draws.filter(
        book__identifier__in=held, strategy__in=["certain", "uncertain"], state="queued"
    )
    assert (len(held), held & seen) == (3, set())
    assert not held & {book for _, book, *_ in downloaded(team).card["training_set"]}
    tested = team.report("learning")["models"][0]["generalization"]
    assert (tested["auc"], tested["pages"]) == (1, sum(row["held_out"] for row in team.rows()))
    assert {row["split"] for row in gold_of(opened(team, release(team, "v1"))) if row["book"] in held} == {"test"}


def audit_of(team):
    return team.report("estimates")["audits"][0]


def prepared(team):
    team.admin.post(team.path + "audits/")
    run_jobs()
    return f"{team.path}audits/{audit_of(team)['id']}/"


def test_the_random_sample_gives_intervals_with_skips_counted_both_ways(team, admin):
    assert team.report("estimates")["random_sample"]["prevalence"] is None
    label(team, 190)
    label(team, 10, "skipped")
    sample, hits = team.report("estimates")["random_sample"], sum(row["positive"] or 0 for row in team.rows())
    assert (sample["prevalence"]["low"], sample["prevalence"]["high"]) == (hits / 200, (hits + 10) / 200)
    assert sample["recall"]["low"] < sample["recall"]["value"] == sample["precision"]["value"] == 1


def test_an_audit_is_priced_dealt_blind_and_read_only_at_its_looks(team, admin):
    label(team, 20)
    audit, goal = prepared(team), {"aim": "completeness", "figure": 0.9, "looks": 3}
    price = admin.get(audit + "price/", **goal)
    assert price["looks"][0] < price["pages"] < 180
    admin.post(audit + "start/", people=team.ids(a := team.add("a")), **goal)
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


def test_a_look_whose_batch_was_closed_can_be_dealt_again(team, admin):
    audit, people = prepared(team), team.ids(admin)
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


def test_skips_are_told_and_put_a_tight_goal_out_of_reach(team, admin):
    audit, goal = prepared(team), {"aim": "completeness", "figure": 0.9}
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


def test_a_copy_of_a_held_out_book_does_not_train_and_reprints_are_counted(admin):
    shelves = [add_book(book, [set_in(FERRY), prose(book)], collection=name).pk for book in "xy" for name in "AB"]
    add_book("Books", ["a page"])
    team = Team(admin, collections=shelves[:2], batches_only=True)
    run_jobs()
    admin.post(team.path + "held-out/", books=1, people=team.ids(admin))
    label(team, 8)
    admin.post(team.path + "retrain/")
    run_jobs()
    assert len({book for _, book, *_ in downloaded(team).card["training_set"]}) == 1
    assert team.report("learning")["models"][0]["reprinted"] == 2
