"""One table of splits, as page models and releases use it."""

import pytest

from poetry_model.finder.network import Finder, starter
from tests.support.files import prose
from tests.support.poems import FERRY, set_in
from tests.support.releases import gold_of, opened, release
from tests.support.team import Team, add_book, run_jobs
from tests.support.verse_projects import truth


def labelled_team(admin):
    team = Team(admin, batches_only=True)
    run_jobs()
    team.batch(admin, source="filter", pages=100)
    team.finish(admin, truth)
    return team


def retrain(team):
    """Returns the books that the latest model has learned."""
    team.admin.post(team.path + "retrain/")
    run_jobs()
    number = team.report("learning")["models"][0]["number"]
    finder = Finder.from_bytes(team.admin.download(f"{team.path}models/{number}/download/"))
    return {book for _, book, *_ in finder.card["training_set"]}


def released(team, **shares):
    return {row["book"]: row["split"] for row in gold_of(opened(team, release(team, "v1", **shares)))}


@pytest.fixture
def team(admin):
    """Eight pages of prose, one to a book, which is too few answers to start a training."""
    for book in range(8):
        add_book(f"b{book}", [prose(book)])
    return labelled_team(admin)


def test_a_release_after_a_training_has_dev_and_test_books_that_the_model_never_learned(team):
    learned = retrain(team)
    splits = released(team, dev_share=0.4, test_share=0.4)
    assert {book for book, split in splits.items() if split == "train"} == learned
    assert set(splits.values()) == {"train", "dev", "test"}
    assert {row["book"] for row in team.rows() if row["held_out"]} == splits.keys() - learned
    assert team.report("learning")["held_out_books"] == len(splits.keys() - learned)


def test_a_training_after_a_release_learns_only_its_train_books(team):
    splits = released(team, dev_share=0.25, test_share=0.25)
    assert retrain(team) == {book for book, split in splits.items() if split == "train"}


def test_the_only_book_with_positives_is_never_held_out_by_a_training(admin):
    for book in range(6):
        add_book(f"b{book}", [prose(book)] * 3)
    add_book("verse", [set_in(FERRY)])
    for seed in range(4):
        team = Team(admin, seed=seed)
        team.finish(admin, truth)
        assert "verse" in retrain(team)
        assert team.report("learning")["held_out_books"] == 2


def test_the_starters_books_test_nothing_in_a_project_about_poetry(admin):
    known = starter().card["books"][:3]
    for book in (*known, "new"):
        add_book(book, [prose(book)])
    team = Team(admin, batches_only=True)
    assert "only 1" in admin.post(team.path + "held-out/", 400, books=2, people=team.ids(admin))["detail"]
    team.batch(admin, source="filter", pages=4)
    team.finish(admin, truth)
    assert released(team, dev_share=0.4, test_share=0.4) == dict.fromkeys(known, "train") | {"new": "test"}


def test_a_page_reprinted_from_a_training_page_is_in_no_figure_of_a_page_model(admin):
    for book in range(6):
        add_book(f"b{book}", [set_in(FERRY), prose(book)])
    team = labelled_team(admin)
    retrain(team)
    model = team.report("learning")["models"][0]
    assert (model["reprinted"], model["curve"], model["generalization"]) == (6, [], None)
