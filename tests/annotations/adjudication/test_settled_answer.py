"""One rule says what a page's settled answer is, and everything that learns from pages or counts them follows it."""

import random

import pytest

from active_learning.audits.state import outcomes_by_page
from active_learning.tagger.examples import labelled_draws, training_examples
from annotations.adjudication.cases import cases
from annotations.adjudication.page_outcomes import page_outcomes
from annotations.core.snapshot import Snapshot
from poems.verse_regions import verse_regions
from tests.support.team import SpanTeam, Team


def all_cases(team, snapshot=None):
    draws = team.project.draws.order_by("pk").values_list("pk", flat=True)
    return list(cases(snapshot or Snapshot.of(team.project), draws))


def positives(team):
    return [outcome.positive for outcome in page_outcomes(team.project)]


def send_back(team, task):
    team.admin.post(f"{team.path}cases/{task['item']}/send-back/", tasks=[task["id"]], comment="Look again.")


def test_stale_gold_is_not_counted_estimated_from_or_passed_on(admin, django_capture_on_commit_callbacks):
    team = Team(admin, pages=1)
    follower = SpanTeam(admin, collections=[], source_project=team.project.pk)
    ann = team.add("ann")

    def uses():
        estimated = list(outcomes_by_page(team.project).values())
        return positives(team), estimated, team.report("progress")["positive"], follower.project.pool.count()

    with django_capture_on_commit_callbacks(execute=True):
        [task] = team.work(ann, ["PROSE"])
        team.decide(task, "POETRY")
    assert uses() == ([True], [True], 1, 1)
    with django_capture_on_commit_callbacks(execute=True):
        team.answer(ann, task, "INDEX", base_revision=1)
    assert uses() == ([None], [None], 0, 0)


def test_a_majority_settles_nothing_until_an_admin_takes_it(admin):
    team = Team(admin, pages=1)
    people = [team.add(name) for name in "abc"]
    team.batch(*people, pages=1, overlap_share=1, annotators_per_overlap=3)
    for person, label in zip(people, ["POETRY", "POETRY", "PROSE"], strict=True):
        team.work(person, [label])
    assert positives(team) == [None]
    admin.post(team.path + "cases/settle/")
    assert positives(team) == [True]


@pytest.mark.parametrize("way_out", ["answered again", "decided"])
def test_a_page_sent_back_has_no_settled_answer_meanwhile(admin, way_out, django_capture_on_commit_callbacks):
    team = Team(admin, pages=1)
    follower = SpanTeam(admin, collections=[], source_project=team.project.pk)
    ann = team.add("ann")
    with django_capture_on_commit_callbacks(execute=True):
        [task] = team.work(ann, ["POETRY"])
    assert follower.project.pool.count() == 1
    with django_capture_on_commit_callbacks(execute=True):
        send_back(team, task)
    then = Snapshot.of(team.project)
    assert (positives(team), follower.project.pool.count()) == ([None], 0)
    assert team.report("cases")["shelves"]["waiting"] == 1

    if way_out == "decided":
        team.decide(task, "POETRY")
    else:
        team.answer(ann, task, "POETRY", base_revision=1)
    assert positives(team) == [True]
    assert [case.settled_answer for case in all_cases(team, then)] == [None]


def test_a_page_sent_back_to_someone_who_leaves_is_to_be_decided(admin):
    team = Team(admin, pages=1)
    ann = team.add("ann")
    [task] = team.work(ann, ["POETRY"])
    send_back(team, task)
    admin.patch(f"{team.path}members/{team.ids(ann)[0]}/", active=False)
    queue = team.report("cases")
    assert (positives(team), queue["shelves"]["open"], queue["majorities"]) == ([None], 1, 0)


def test_a_page_is_finished_once_its_planned_answers_are_in_or_it_is_decided(admin):
    team = Team(admin, pages=3, overlap_share=1)
    tasks = team.work(team.add("ann"), ["POETRY"] * 3)
    before = Snapshot.of(team.project)
    assert [case.finished for case in all_cases(team)] == [False, False, False]
    team.work(team.add("ben"), ["POETRY"])
    team.decide(tasks[2], "PROSE")
    assert [case.finished for case in all_cases(team)] == [True, False, True]
    assert [case.finished for case in all_cases(team, before)] == [False, False, False]


def test_a_decided_page_whose_only_answer_was_undone_keeps_its_case(admin):
    team = Team(admin, pages=1)
    ann = team.add("ann")
    [task] = team.work(ann, ["PROSE"])
    assert all_cases(team)[0].finished
    team.decide(task, "POETRY")
    team.answer(ann, task, "undone", base_revision=1)
    assert ([case.status for case in all_cases(team)], positives(team)) == (["stale"], [None])
    team.decide(task, "POETRY")
    assert ([case.finished for case in all_cases(team)], positives(team)) == ([True], [True])


def test_the_entity_model_learns_only_from_settled_pages(admin):
    team = SpanTeam(admin, ["Keats saw Rome"], overlap_share=1)
    ann = team.add("ann")
    ben = team.add("ben")

    def marks():
        sheets = training_examples(Snapshot.of(team.project), labelled_draws(team.project))
        return [len(sheet.entities) for sheet in sheets.values()]

    task = team.held_tasks(ann)[0]
    team.mark(ann, task, (0, 5, "PER"))
    assert marks() == [1]
    team.mark(ben, team.held_tasks(ben)[0])
    assert (marks(), team.report("progress")["disputed"]) == ([], 1)
    team.decide(task, spans=[{"start": 0, "end": 5, "label": team.labels["PER"]}])
    assert marks() == [1]
    team.mark(ann, task, (10, 14, "PER"), base_revision=1)
    assert marks() == []


def test_verse_that_only_the_adjudicator_marked_teaches_the_finder(admin):
    team = SpanTeam(admin, ["Keats saw Rome"])
    ann = team.add("ann")
    task = team.held_tasks(ann)[0]
    team.mark(ann, task)
    team.decide(task, spans=[{"start": 0, "end": 14, "label": team.labels["POETRY"]}])
    assert verse_regions(team.project) == {task["page"]["id"]: [0]}


@pytest.mark.parametrize("seed", range(2))
def test_page_outcomes_match_the_settled_answers_whatever_has_happened(admin, seed):
    rng = random.Random(seed)
    labels = ["POETRY", "POETRY", "LYRICS", "PROSE"]
    team = Team(admin, pages=8, overlap_share=0.6)
    people = [team.add(name) for name in "ab"]
    work = [(person, task) for person in people for task in team.finish(person, lambda _: rng.choice(labels))]
    for _ in range(25):
        person, task = rng.choice(work)
        saved = team.project.tasks.get(pk=task["id"])
        step = rng.choice(["decide", "send back", "revise", "revise"]) if saved.state == "labelled" else "revise"
        if step == "decide":
            team.decide(task, rng.choice(labels))
        elif step == "send back":
            send_back(team, task)
        else:
            team.answer(person, task, rng.choice([*labels, "skipped"]), base_revision=saved.latest.revision)
        settled = [case.settled_answer for case in all_cases(team)]
        assert positives(team) == [answer and answer.label != "PROSE" for answer in settled]
