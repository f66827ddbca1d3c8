import pytest

from poems.models import Poem
from poetry_model.finder.network import Finder
from tests.support.files import prose
from tests.support.poems import FERRY, set_in
from tests.support.releases import gold_of, opened, release
from tests.support.team import SpanTeam, Team, add_book, run_jobs
from tests.support.verse_projects import label, team_with_verse, truth


@pytest.fixture
def team(admin):
    return team_with_verse(admin, books=8, pages=25)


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


def test_wrong_labels_are_listed_as_likely_errors_until_they_are_decided(team, admin):
    mistakes = iter(["PROSE", "POETRY"])
    done = label(team, 70, lambda page: next(mistakes, "POETRY") if truth(page) == "POETRY" else "PROSE")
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


def test_a_copy_of_a_held_out_book_does_not_train_and_reprints_are_counted(admin):
    collections = [add_book(book, [set_in(FERRY), prose(book)], collection=name).pk for book in "xy" for name in "AB"]
    add_book("Books", ["a page"])
    team = Team(admin, collections=collections[:2], batches_only=True)
    run_jobs()
    admin.post(team.path + "held-out/", books=1, people=team.ids(admin))
    label(team, 8)
    admin.post(team.path + "retrain/")
    run_jobs()
    assert len({book for _, book, *_ in downloaded(team).card["training_set"]}) == 1
    assert team.report("learning")["models"][0]["reprinted"] == 2
