"""Leaving a random share of pages without suggestions, and the report on what suggestions change."""

import pytest

from active_learning.models import SuggestionArm
from corpus.models import Page
from corpus.text_versions.correcting import correct_lines
from tests.support.evidence import add_page_labels, add_word_list, scores, span_of, suggestions
from tests.support.team import SpanTeam, Team, run_jobs

TEXTS = [f"page {number} has the moon and the sun on it" for number in range(44)]


def withhold(team, share):
    team.admin.patch(team.path + "sources/plan/", withheld_share=share)


def read_everything(team):
    pages = list(Page.objects.values_list("pk", flat=True))
    team.admin.post(f"{team.path}suggesters/{team.project.suggesters.get().pk}/reading/", pages=pages)
    run_jobs()


def span_team(admin, **settings):
    team = SpanTeam(admin, TEXTS, **settings)
    add_word_list(team, "Sky", {"moon": "PER", "sun": "PER"})
    read_everything(team)
    return team


def rows(report):
    return {row["name"]: row["effect"] for row in report["rows"]}


def test_the_report_finds_the_speed_and_the_anchoring_that_were_planted(admin):
    team = span_team(admin)

    def answer(pace):
        [task] = team.held_tasks(admin)
        shown = suggestions(team, admin, task)["spans"]
        words = ["moon", "sun"] if shown else ["moon"]
        seconds = pace * (0.5 if shown else 1)
        team.mark(admin, task, *(span_of(task, word, "PER") for word in words), active_ms=int(1000 * seconds))
        return task

    answer(pace=9000)  # before the experiment
    withhold(team, 0.5)
    tasks = [answer(pace=40 + number % 3) for number in range(4)]
    early = team.report("sources/effect")
    assert (early["rows"], early["pages_with"] + early["pages_without"]) == ([], 4)
    assert early["summary"].startswith("Too few pages to tell")

    tasks += [answer(pace=40 + number % 3) for number in range(36)]
    for page in Page.objects.filter(pk__in=[task["page"]["id"] for task in tasks[:6]]):
        correct_lines(page, 0, {0: "the " + page.text}, admin.user)
    report = team.report("sources/effect")
    found = rows(report)
    assert report["pages_with"] + report["pages_without"] == 40
    assert scores(team)["Sky"]["shown"] == 1 + report["pages_with"]
    assert found["Seconds a page"]["low"] < -0.5 < found["Seconds a page"]["high"] < -0.45
    assert found["Seconds per 100 words"]["control"] == pytest.approx(410, abs=5)
    assert (found["Spans per 100 words"]["treated"], found["Spans per 100 words"]["control"]) == pytest.approx((20, 10))
    matching = found["Match with the suggestions"]
    assert (matching["treated"], matching["control"]) == pytest.approx((1, 2 / 3))
    assert report["summary"].startswith("With suggestions, labelling took 49% less time")
    assert "Suggestions changed the answers" in report["summary"]


def test_a_task_keeps_its_arm_and_its_annotator_is_not_told(admin):
    team = span_team(admin)
    ann = team.add("ann")
    seen, *others = team.held_tasks(ann, preload=3)
    assert suggestions(team, ann, seen)["spans"]
    withhold(team, 0.9)
    assert suggestions(team, ann, seen)["spans"]
    replies = [suggestions(team, ann, task) for task in others]
    assert set(SuggestionArm.objects.filter(share=0.9).values_list("task", flat=True)) == {
        task["id"] for task in others
    }
    withhold(team, 0)
    assert [suggestions(team, ann, task) for task in others] == replies

    withheld = next(task for task, reply in zip(others, replies, strict=True) if not reply["spans"])
    assert suggestions(team, ann, withheld) == suggestions(team, ann, seen) | {"spans": [], "suggesters": []}
    team.mark(ann, withheld)
    assert [row["suggestions_shown"] for row in team.rows()] == [False]


def test_pages_that_could_have_no_suggestions_are_no_part_of_it_and_twins_share_an_arm(admin):
    team = span_team(admin, overlap_share=1)
    withhold(team, 0.5)
    people = [admin, team.add("ann")]

    def shown():
        return [[bool(suggestions(team, each, task)["spans"]) for task in team.held_tasks(each, 3)] for each in people]

    shown()
    assert not SuggestionArm.objects.exists()
    admin.patch(team.path + "suggesters/plan/", suggest_on_overlap=True)
    first, second = shown()
    assert first == second
    assert set(first) == {True, False}


def test_page_labels_report_shares_and_say_when_nothing_is_clear(admin):
    team = Team(admin, pages=40)
    admin.patch(team.path + "suggesters/plan/", suggest_on_random_sample=True)
    add_page_labels(team, "File", dict.fromkeys(Page.objects.values_list("pk", flat=True), "POETRY"))
    withhold(team, 0.5)
    for number in range(40):
        [task] = team.held_tasks(admin)
        follows = suggestions(team, admin, task)["label"] and number % 8
        team.answer(admin, task, "POETRY" if follows else "PROSE", active_ms=3000 + 500 * (number % 4))
    report = team.report("sources/effect")
    found = rows(report)
    assert found["Labelled POETRY"] == found["Match with the suggestions"]
    assert found["Labelled POETRY"]["control"] == 0
    assert found["Labelled POETRY"]["low"] > 0.5
    assert "no clear difference to the time taken" in report["summary"]
    assert "Suggestions changed the answers" in report["summary"]
