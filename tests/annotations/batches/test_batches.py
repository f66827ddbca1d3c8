from collections import Counter

import pytest

from annotations.models import Draw, Task
from tests.support.team import Team, add_book


@pytest.fixture
def team(admin):
    team = Team(admin, pages=40)
    admin.patch(team.path, batches_only=True)
    return team


def leaves(tasks):
    return [task["page"]["leaf"] for task in tasks]


def progress(team, batch):
    people = team.admin.get(team.path + "dashboard/", batch=batch["id"])
    return {person["name"]: tuple(person["headway"].values()) for person in people}


def change(team, batch, expect=None, **changes):
    return team.admin.patch(f"{team.path}batches/{batch['id']}/", expect, **changes)


def reassign(team, batch, away_from, to):
    body = {"away_from": team.ids(*away_from), "to": team.ids(*to)}
    return team.admin.post(f"{team.path}batches/{batch['id']}/reassign/", **body)


@pytest.mark.parametrize("source", ["mix", "filter"])
def test_people_get_what_the_plan_showed_and_it_is_even(team, source):
    people = [team.add(name) for name in "abc"]
    wanted = {"source": source, "pages": 30, "overlap_share": 0.2}
    plan = team.batch(*people, route="batches/plan/", **wanted)
    assert (team.report("batches"), team.held_tasks(people[0])) == ([], [])
    assert [(each["pages"], each["shared"]) for each in plan["people"]] == [(12, 4)] * 3
    assert [pair["pages"] for pair in plan["pairs"]] == [2, 2, 2]

    batch = team.batch(*people, **wanted)
    done = [leaves(team.finish(person, "PROSE")) for person in people]
    assert [len(set(theirs)) for theirs in done] == [12] * 3
    assert Counter(Counter(leaf for theirs in done for leaf in theirs).values()) == {1: 24, 2: 6}
    assert team.report("batches")[0]["headway"] == {"labelled": 36, "skipped": 0, "left": 0}
    assert {row["batch"] for row in team.rows()} == {batch["id"]}


def test_a_batch_from_the_mix_chooses_each_page_only_when_it_is_reached(team):
    a = team.add("a")
    team.batch(a, pages=30)
    team.work(a, ["PROSE"] * 2)
    assert Draw.objects.filter(state="served").count() == 3


@pytest.mark.parametrize(
    "typed",
    [
        "book 3\nbook 7-8",
        "\ufeffBOOK, 3\r\n\r\nbook;7\u20138\r\nbook 3\r\n",
        "Pages to check\n\nLeaf\tBook\n3\tbook\n7.0\tbook\n\t\n8\tbook",
    ],
)
def test_a_list_is_read_as_people_type_it(team, typed):
    a = team.add("a")
    team.batch(a, source="list", list_text=typed)
    assert leaves(team.finish(a, "PROSE")) == [3, 7, 8]


@pytest.mark.parametrize(
    ("wanted", "cause"),
    [
        ({"source": "list", "list_text": "book 3\nother 4"}, "line 2: the project has no book"),
        ({"source": "list", "list_text": "book 41"}, "no leaf 41"),
        ({"source": "list", "list_text": "book 9-4"}, "runs backwards"),
        ({"source": "filter", "filter": {"text": "zeppelin"}}, "no pages"),
        ({"pages": 5, "overlap_share": 0.5}, "Overlap needs 2 people"),
        ({"pages": 10_001}, "10000"),
        ({"source": "practice"}, "needs known answers"),
    ],
)
def test_a_batch_that_cannot_be_made_says_why(team, wanted, cause):
    assert cause in team.batch(team.add("a"), expect=400, **wanted)["detail"]
    assert team.report("batches") == []


def test_a_filter_finds_pages_for_a_second_opinion_and_nobody_gets_one_twice(admin):
    add_book("odes", ["a moonlit ode"] * 4, title="Odes")
    add_book("law", ["a moonlit statute", "a dry statute"])
    team = Team(admin)
    a = team.add("a")
    b = team.add("b")
    team.finish(a, lambda page: "POETRY" if "moonlit" in page["text"] else "PROSE")
    wanted = {"state": "labelled", "label": team.labels["POETRY"], "book": "ODES"}
    team.batch(a, b, source="filter", filter=wanted)
    assert (team.held_tasks(a), len(team.finish(b, "POETRY"))) == ([], 4)


def test_a_paused_batch_assigns_nothing_but_takes_the_answer_on_screen(team):
    a = team.add("a")
    batch = team.batch(a, pages=5)
    on_screen, *_ = team.held_tasks(a, preload=3)
    change(team, batch, state="paused")
    assert team.answer(a, on_screen, "PROSE")["tasks"] == []
    assert progress(team, batch) == {"a": (1, 0, 4)}
    change(team, batch, state="running")
    assert len(team.finish(a, "PROSE")) == 4


@pytest.mark.parametrize("source", ["mix", "filter"])
def test_a_leavers_work_keeps_their_name_and_the_rest_is_shared_out(team, source):
    a, b, c = (team.add(name) for name in "abc")
    batch = team.batch(a, b, source=source, pages=12, overlap_share=0.5)
    team.work(a, ["POETRY"] * 3)
    team.admin.patch(f"{team.path}members/{team.ids(a)[0]}/", active=False)
    assert team.report("batches")[0]["stranded"] == 6

    assert reassign(team, batch, [a], [b, c]) == {"moved": 6, "kept": 0, "checks_dropped": 0}
    team.finish(b, "POETRY"), team.finish(c, "POETRY")
    assert progress(team, batch) == {"a": (3, 0, 0), "b": (9, 0, 0), "c": (6, 0, 0)}
    assert team.report("agreement")["overall"]["scores"]["pages"] == 6
    assert Counter(row["annotator"] for row in team.rows())["a"] == 3


def test_a_page_is_not_reassigned_to_someone_who_has_it(team):
    a = team.add("a")
    b = team.add("b")
    batch = team.batch(a, b, pages=4, overlap_share=0.5)
    assert reassign(team, batch, [a], [b]) == {"moved": 1, "kept": 2, "checks_dropped": 0}


def test_closing_returns_unanswered_pages_to_the_project(team):
    a = team.add("a")
    batch = team.batch(a, source="filter", pages=10)
    first = team.work(a, ["PROSE"] * 2)
    change(team, batch, state="closed")
    change(team, batch, 400, state="running")
    team.admin.patch(team.path, batches_only=False)
    assert sorted(leaves(first + team.finish(team.add("b"), "PROSE"))) == list(range(1, 41))
    assert not Task.objects.filter(surplus=True).exists()


def test_the_batch_that_is_due_first_comes_first(team):
    a = team.add("a")
    batches = [team.batch(a, pages=1, due=due)["id"] for due in (None, "2031-02-01", "2031-01-01")]
    assert [task["batch"] for task in team.finish(a, "PROSE")] == batches[::-1]


def test_the_dashboard_leaves_out_gaps_of_over_five_minutes(team):
    a = team.add("a")
    team.batch(a, pages=6)
    for choice, seconds in [("PROSE", 2), ("PROSE", 4), ("PROSE", 12), ("PROSE", 301), ("skipped", 90)]:
        team.answer(a, team.held_tasks(a)[0], choice, active_ms=seconds * 1000)
    (person,) = team.report("dashboard")
    assert person["headway"] == {"labelled": 4, "skipped": 1, "left": 1}
    assert person["seconds_per_page"] == pytest.approx(
        {"pages": 3, "median": 4, "mean": 6, "p5": 2.2, "p95": 11.2, "total": 18}
    )


@pytest.mark.parametrize("source", ["mix", "filter"])
def test_pages_that_someone_walked_away_from_do_not_end_the_random_sample(admin, source):
    team = Team(admin, pages=12)
    team.held_tasks(admin, preload=3)
    team.project.tasks.update(lease_until="2000-01-01T00:00Z")
    admin.patch(team.path, batches_only=True)
    a = team.add("a")
    team.batch(a, source=source, pages=12)
    assert len(team.finish(a, "PROSE")) == sum(row["random_sample"] for row in team.rows()) == 12


def test_a_closed_batch_strands_no_page(admin):
    team = Team(admin, pages=3)
    a = team.add("a")
    batch = team.batch(a, pages=3)
    (undone,) = team.work(a, ["PROSE"])
    (late,) = team.held_tasks(a)
    admin.patch(f"{team.path}batches/{batch['id']}/", state="closed")
    team.answer(a, late, "PROSE")
    team.answer(a, undone, "undone", base_revision=1)
    admin.patch(f"{team.path}members/{team.ids(a)[0]}/", active=False)
    team.finish(team.add("b"), "PROSE")
    assert sorted((row["leaf"], row["surplus"]) for row in team.rows()) == [(1, False), (2, False), (3, False)]
