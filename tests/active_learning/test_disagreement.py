"""Drawing the pages on which sources disagree."""

import pytest

from active_learning.evidence.disagreement import disagreement
from active_learning.models import Suggester, SuggesterPrediction
from active_learning.suggesting.sources import SOURCES
from annotations.models import BookSplit
from tests.support.evidence import add_page_labels, add_word_list
from tests.support.files import prose
from tests.support.team import SpanTeam, Team, add_book, run_jobs


def draw_by_disagreement(team, share=0.9):
    team.admin.patch(team.path + "sources/plan/", disagreement_share=share)
    run_jobs()


def served(team, pages, answer):
    """The draws of the pages that someone is given, in order."""
    draws = []
    for _ in range(pages):
        [task] = team.held_tasks(team.admin)
        answer(task)
        run_jobs()
        draws.append(team.project.draws.get(tasks=task["id"]))
    return draws


@pytest.fixture
def team(admin):
    """Its sources differ on each "Paris", of which page N of the first book has N."""
    add_book("book", ["Keats saw" + " Paris and" * count for count in range(7)] + ["Keats saw nothing"] * 33)
    add_book("held-out", ["Keats saw" + " Paris and" * 9] * 3)
    team = SpanTeam(admin)
    BookSplit.objects.create(project=team.project, book="held-out", split="test")
    add_word_list(team, "People", {"Keats": "PER", "Paris": "PER", "Troy": "LOC"})
    add_word_list(team, "Places", {"Keats": "PER", "Paris": "LOC"})
    return team


def test_served_pages_follow_the_ranking_and_leave_the_random_order_whole(team):
    draw_by_disagreement(team)
    assert team.report("sources/plan")["pages_in_disagreement"] == 6
    draws = served(team, 12, lambda task: team.mark(team.admin, task))
    chosen = [draw for draw in draws if draw.strategy == "disagreement"]
    at_random = [draw for draw in draws if draw.strategy == "random"]
    reached_at_random = {draw.page.index for draw in at_random if draw.book.identifier == "book"}
    assert len(chosen) >= 5
    assert [draw.page.index for draw in chosen] == [n for n in (6, 5, 4, 3, 2, 1) if n not in reached_at_random]
    assert {(draw.book.identifier, draw.query, draw.model_version) for draw in chosen} == {
        ("book", "People, Places", None)
    }
    assert chosen[0].score == pytest.approx(12 / 16)
    order = team.project.pool.exclude(page__in=[draw.page for draw in chosen]).order_by("rank")
    assert [draw.page_id for draw in at_random] == list(order.values_list("page", flat=True)[: len(at_random)])


def test_a_book_held_out_since_the_ranking_is_not_drawn(team):
    draw_by_disagreement(team)
    BookSplit.objects.create(project=team.project, book="book", split="dev")
    team.admin.patch(team.path + "entities/plan/", uncertain_share=0.1)
    run_jobs()
    assert team.project.disagreements.exists()
    assert set(team.project.draws.filter(state="queued").values_list("strategy", flat=True)) == {"random"}


def test_a_share_of_nothing_takes_the_pages_back(team):
    draw_by_disagreement(team)
    draw_by_disagreement(team, 0)
    assert not team.project.draws.filter(state="queued").exists()
    assert not team.project.disagreements.exists()
    team.admin.patch(team.path + "sources/plan/", 400, disagreement_share=1)


def test_a_source_that_costs_money_or_is_failing_is_not_asked(team, monkeypatch):
    Suggester.objects.filter(name="People").update(failures=1)
    draw_by_disagreement(team)
    assert set(SuggesterPrediction.objects.values_list("suggester__name", flat=True)) == {"Places"}
    Suggester.objects.update(failures=0)
    monkeypatch.setattr(SOURCES["word_list"], "is_metered", True)
    draw_by_disagreement(team, 0.5)
    assert set(SuggesterPrediction.objects.values_list("suggester__name", flat=True)) == {"Places"}


def test_a_source_added_later_joins_in(admin):
    team = SpanTeam(admin, ["Paris"] * 30)
    add_word_list(team, "People", {"Paris": "PER", "Troy": "LOC"})
    draw_by_disagreement(team)
    assert not SuggesterPrediction.objects.exists(), "one source has nothing to disagree with"
    add_word_list(team, "Places", {"Paris": "LOC"})
    assert team.project.draws.filter(state="queued", strategy="disagreement").count() > 15


def test_a_page_project_mixes_them_with_its_strategies(admin):
    add_book("book", map(prose, range(40)))
    team = Team(admin)
    admin.patch(team.path + "sampling/", weights={"random": 1})
    pages = list(team.project.pool.order_by("-rank").values_list("page", flat=True))
    agreed = dict.fromkeys(pages, "PROSE")
    add_page_labels(team, "First", agreed | {pages[5]: "POETRY", pages[6]: "INDEX"})
    add_page_labels(team, "Second", agreed | {pages[7]: "POETRY", pages[8]: "INDEX", pages[9]: "PROSE"})
    draw_by_disagreement(team)
    queued = team.project.draws.filter(state="queued").order_by("pk")
    chosen = list(queued.filter(strategy="disagreement").values_list("page", flat=True))
    assert (set(chosen[:2]), set(chosen[2:])) == ({pages[5], pages[7]}, {pages[6], pages[8]})
    expected = list(queued.values_list("page", flat=True)[:6])
    assert [task["page"]["id"] for task in team.work(admin, ["PROSE"] * 6)] == expected


def test_only_labels_that_both_sources_know_can_be_disagreed_on():
    person, place = (0, 5, 1), (6, 9, 2)
    assert disagreement([({1}, frozenset({person})), ({1, 2}, frozenset({person, place}))]) == 0
    assert disagreement([({1, 2}, frozenset({person})), ({1, 2}, frozenset({person, place}))]) == 1 / 5


def test_the_ranking_follows_sources_that_are_switched_on_or_removed(team):
    places = f"{team.path}suggesters/{Suggester.objects.get(name='Places').pk}/"
    team.admin.patch(places, enabled=False)
    draw_by_disagreement(team)
    assert team.report("sources/plan")["pages_in_disagreement"] == 0
    team.admin.patch(places, enabled=True)
    run_jobs()
    assert team.report("sources/plan")["pages_in_disagreement"] == 6
    team.admin.send("delete", places)
    run_jobs()
    assert team.report("sources/plan")["pages_in_disagreement"] == 0
    assert not team.project.draws.filter(strategy="disagreement", state="queued").exists()
