"""Setting one person's work aside. The contract test does so for every kind of task."""

import json

from annotations.models import HELD, WORK, Opening, Task, TaskState
from tests.support.names import NamesTeam
from tests.support.team import Team, import_answers, run_jobs


def set_aside(team, member, expect=None):
    return team.admin.post(team.aside_route(member), expect)


def bring_back(team, member):
    team.admin.send("delete", team.aside_route(member))


def places(team):
    """By item, how many people it is to go to. It checks that the queue's own count agrees."""
    for draw in team.project.draws.all():
        tasks = draw.tasks.filter(trial=WORK, surplus=False).exclude(state=TaskState.RELEASED)
        assert draw.wanted == tasks.count() + draw.openings.filter(trial=WORK).count()
    return dict(team.project.draws.values_list("item", "wanted"))


def test_their_pages_go_to_others_and_only_unanswered_ones_are_taken_back(admin):
    team = Team(admin, pages=4)
    anna, ben = team.add("anna"), team.add("ben")
    done = team.work(anna, ["POETRY", "POETRY", "skipped", "POETRY"])
    rows = team.rows()
    assert team.held_tasks(ben) == []

    for _ in range(2):
        set_aside(team, anna)
    assert set(places(team).values()) == {1}
    assert team.report("progress")["random_sample"] == 0
    assert "set aside" in anna.post(team.path + "next/", expect=403)["detail"]
    team.answer(anna, done[0], "PROSE", base_revision=1, expect=403)
    team.batch(anna, pages=1, expect=400)
    (redone,) = team.work(ben, ["PROSE"])
    assert len(team.held_tasks(ben, preload=1)) == 2
    assert [row["annotator"] for row in team.rows()] == ["ben"]

    for _ in range(2):
        bring_back(team, anna)
    assert [row for row in team.rows() if row["annotator"] == "anna"] == rows
    assert not Opening.objects.exists()
    assert not Task.objects.filter(state__in=HELD).exists()
    assert places(team) == {task["item"]: 1 for task in done} | {redone["item"]: 2}
    team.answer(anna, done[0], "PROSE", base_revision=1)


def test_a_batch_gives_out_their_pages_where_there_is_no_open_queue(admin):
    team = Team(admin, pages=3)
    admin.patch(team.path, batches_only=True)
    anna, ben = team.add("anna"), team.add("ben")
    team.batch(anna, source="filter", pages=3)
    done = team.work(anna, ["POETRY", "POETRY"])
    before = places(team)
    assert admin.get(team.aside_route(anna)) == {"answers": 2, "decided": 0, "known": 0, "assigned": 1}

    set_aside(team, anna)
    assert {task["item"] for task in team.held_tasks(ben, preload=3)} == {task["item"] for task in done}
    bring_back(team, anna)
    assert team.held_tasks(ben) == []
    assert places(team) == before
    assert len(team.finish(anna, "PROSE")) == 1


def test_an_adjudicators_decisions_go_aside_with_their_work(admin):
    team = Team(admin, pages=1, overlap_share=1)
    (task,) = team.work(team.add("anna"), ["POETRY"])
    team.work(team.add("ben"), ["PROSE"])
    team.admin = judge = team.add("judge", "admin")
    team.decide(task, "POETRY", known=True)
    team.admin = admin
    assert admin.get(team.aside_route(judge)) == {"answers": 0, "decided": 1, "known": 1, "assigned": 0}
    assert [each["username"] for each in team.report("members") if each["decided"]] == ["judge"]

    set_aside(team, judge)
    assert (team.case(task)["standing"], team.report("progress")["positive"]) == ("stale", 0)
    team.batch(team.add("cara"), source="practice", expect=400)
    bring_back(team, judge)
    assert (team.case(task)["standing"], team.report("progress")["positive"]) == ("decided", 1)


def test_whoever_downloaded_their_answers_is_not_blind_to_those_pages(admin):
    team = Team(admin, pages=1)
    anna = team.add("anna")
    team.work(anna, ["POETRY"])
    team.rows()
    set_aside(team, anna)
    team.work(admin, ["POETRY"])
    bring_back(team, anna)
    assert team.report("agreement")["overall"]["scores"]["pages"] == 0


def test_it_waits_for_a_release_that_is_being_written(admin):
    team = Team(admin, pages=1)
    anna = team.add("anna")
    team.work(anna, ["POETRY"])
    admin.post(team.path + "releases/", name="v1")
    assert "still being written" in set_aside(team, anna, expect=409)["detail"]


def test_their_names_leave_the_index_and_come_back(admin):
    team = NamesTeam(admin, ["we met Emma.", "we met Emma."])
    anna = team.add("anna")
    ben = team.add("ben")
    team.held_tasks(ben)
    team.link(anna)
    team.link(ben)
    assert team.counts() == {"Emma": 2}
    set_aside(team, anna)
    assert team.counts() == {"Emma": 1}
    bring_back(team, anna)
    assert team.counts() == {"Emma": 2}


def test_imports_neither_add_to_nor_undo_work_that_is_aside(admin):
    team = Team(admin, pages=2)
    anna = team.add("anna")

    def import_leaf(leaf):
        row = {"book": "book", "leaf": leaf, "label": "POETRY", "annotator": "anna"}
        return import_answers(team, {"labels.jsonl": json.dumps(row).encode()})

    import_leaf(1)
    (imported,) = team.report("operations")["operations"]
    undo = f"{team.path}operations/{imported['id']}/undo/"
    set_aside(team, anna)
    assert "is set aside" in str(import_leaf(2))
    assert "is set aside" in admin.post(undo, expect=403)["detail"]
    bring_back(team, anna)
    assert len(team.rows()) == 1
    admin.post(undo)
    run_jobs()
    assert team.rows() == []
