from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotations.models import Draw, Task
from tests.support import files
from tests.support.team import Team, add_book, run_jobs


def let_minutes_pass(minutes):
    Task.objects.update(lease_until=F("lease_until") - timedelta(minutes=minutes))


def pages(tasks):
    return [task["page"]["id"] for task in tasks]


def test_three_people_at_once_share_two_pages(admin):
    team = Team(admin, pages=2)

    def ask(member):
        try:
            return team.held_tasks(member, preload=3)[:1]
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        shown = list(pool.map(ask, [team.add(name) for name in "abc"]))
    assert sorted(map(len, shown)) == [0, 1, 1]
    assert len({page for tasks in shown for page in pages(tasks)}) == 2
    assert Task.objects.exclude(state="released").count() == 2


def test_asking_again_gives_the_same_pages(admin):
    team = Team(admin, pages=9)
    first = team.held_tasks(admin, preload=3)
    assert len(first) == 4
    assert team.held_tasks(admin, preload=3) == first
    assert team.answer(admin, first[0], "PROSE", preload=3)["tasks"][:3] == first[1:]


def test_only_the_open_page_is_released_when_its_lease_ends(admin):
    team = Team(admin, pages=2, lease_minutes=1)
    slow = team.add("slow")
    other = team.add("other")
    team.work(slow, ["PROSE"])
    left_open = team.held_tasks(slow)
    assert team.held_tasks(other) == []
    let_minutes_pass(2)
    assert pages(team.held_tasks(other, preload=3)) == pages(left_open)
    assert [row["annotator"] for row in team.rows()] == ["slow"]


def test_a_late_answer_is_kept_as_surplus(admin):
    team = Team(admin, pages=1)
    slow = team.add("slow")
    (task,) = team.held_tasks(slow)
    let_minutes_pass(60)
    team.work(admin, ["POETRY"])
    team.answer(slow, task, "PROSE")
    assert [(row["annotator"], row["surplus"]) for row in team.rows()] == [("admin", False), ("slow", True)]


def test_a_late_answer_takes_its_place_back_if_nobody_has(admin):
    team = Team(admin, pages=2)
    slow = team.add("slow")
    team.held_tasks(admin)
    (task,) = team.held_tasks(slow)
    let_minutes_pass(60)
    (mine,) = team.held_tasks(admin)
    team.answer(slow, task, "PROSE")
    assert team.answer(admin, mine, "PROSE")["tasks"] == []
    assert [row["surplus"] for row in team.rows()] == [False, False]


def test_a_late_answer_takes_back_a_page_that_is_only_preloaded(admin):
    team = Team(admin, pages=2)
    slow = team.add("slow")
    team.held_tasks(admin)
    (task,) = team.held_tasks(slow)
    let_minutes_pass(60)
    assert pages(team.held_tasks(admin, preload=3))[1:] == pages([task])
    team.answer(slow, task, "PROSE")
    assert (len(team.held_tasks(admin, preload=3)), team.rows()[0]["surplus"]) == (1, False)


def test_a_change_of_overlap_reaches_pages_already_labelled(admin):
    team = Team(admin, pages=10)
    team.work(admin, ["PROSE"] * 10)
    waiting = []
    for share in (1, 0, 0.5, 1):
        admin.patch(team.path, overlap_share=share)
        waiting.append(team.report("progress")["awaiting_second"])
    assert (waiting[:2], 0 < waiting[2] < 10, waiting[3]) == ([10, 0], True, 10)
    team.work(team.add("second"), ["PROSE"] * 10)
    for share in (0, 1):
        admin.patch(team.path, overlap_share=share)
    assert team.held_tasks(team.add("third")) == []


def test_a_page_can_come_back_to_the_person_who_let_it_lapse(admin):
    team = Team(admin, pages=2)
    slow = team.add("slow")
    team.held_tasks(admin)
    before = team.held_tasks(slow)
    let_minutes_pass(60)
    team.held_tasks(admin)
    assert team.held_tasks(slow) == before


def test_the_set_share_goes_to_exactly_two_people(admin):
    team = Team(admin, pages=60, overlap_share=0.3)
    team.work(admin, ["PROSE"] * 60)
    assert team.held_tasks(admin) == []
    doubled = team.report("progress")["awaiting_second"]
    assert 10 <= doubled <= 26
    second = team.add("second")
    team.work(second, ["PROSE"] * doubled)
    assert team.held_tasks(second) == team.held_tasks(team.add("third")) == []
    assert team.report("agreement")["overall"]["scores"]["pages"] == doubled


def test_a_skip_is_no_vote_and_can_be_offered_to_another(admin):
    team = Team(admin, pages=3)
    skipper = team.add("skipper")
    other = team.add("other")
    skipped, *_ = team.work(skipper, ["skipped", "POETRY", "PROSE"])
    progress = team.report("progress")
    assert (progress["labelled"], progress["skipped"], progress["positive"]) == (2, 1, 1)
    assert [(row["status"], row["positive"]) for row in team.rows()][0] == ("skipped", None)  # noqa: RUF015
    assert team.held_tasks(other) == []

    assert [admin.post(team.path + "offer-skipped/")["pages"] for _ in range(2)] == [1, 0]
    assert team.held_tasks(skipper) == []
    assert pages(team.work(other, ["PROSE"])) == pages([skipped])
    assert (team.report("progress")["labelled"], team.report("progress")["skipped"]) == (3, 0)


def test_with_no_worker_pages_come_in_the_seeds_random_order(admin):
    add_book("book", map(str, range(30)))
    orders = [pages(Team(admin, seed=seed).work(admin, ["PROSE"] * 6)) for seed in (1, 1, 2)]
    assert orders[0] == orders[1] != orders[2]
    assert orders[0] != sorted(orders[0])
    first = Draw.objects.order_by("pk").first()
    assert (first.strategy, first.probability, first.fallback) == ("random", 1 / 30, "no worker had filled the queue")


def test_the_random_sample_is_the_answered_prefix(admin):
    team = Team(admin, pages=20)
    first, *rest = team.held_tasks(admin, preload=3)
    for task, choice in zip(rest, ["PROSE", "skipped", "POETRY"], strict=True):
        team.answer(admin, task, choice)
    assert team.report("progress")["random_sample"] == 0
    team.answer(admin, first, "PROSE")
    assert team.report("progress")["random_sample"] == 4

    add_book("new", map(str, range(200)))  # some of its pages rank early
    assert team.report("progress")["pages"] == 220
    in_sample = sum(row["random_sample"] for row in team.rows())
    assert team.report("progress")["random_sample"] == in_sample < 4


def test_pages_of_other_strategies_count_only_inside_the_prefix(admin):
    add_book("poems", map(files.verse, range(12)), title="Poems")
    team = Team(admin)
    admin.patch(team.path + "sampling/", weights={"metadata": 1})
    run_jobs()
    ranked = list(team.project.pool.order_by("rank").values_list("page__leaf", flat=True))
    for _ in range(12):
        team.work(admin, ["POETRY"])
        rows = team.rows()
        answered = {row["leaf"] for row in rows}
        prefix = ranked[: next((n for n, leaf in enumerate(ranked) if leaf not in answered), 12)]
        assert {row["leaf"] for row in rows if row["random_sample"]} == set(prefix)
    assert {row["strategy"] for row in rows} == {"metadata"}


STEPS = st.tuples(st.integers(0, 2), st.sampled_from(["ask", "PROSE", "skipped", "undone", "wait"]), st.integers(0, 9))


@pytest.fixture
def three_people(admin):
    add_book("book", "abcde")
    first = Team(admin)
    return admin, [first.add(name) for name in "abc"]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(STEPS, min_size=15, max_size=30))
def test_no_order_of_events_over_or_under_assigns_a_page(three_people, steps):
    admin, people = three_people
    team = Team(admin, overlap_share=0.5)
    seen = [[] for _ in people]
    for member in people:
        team.project.memberships.create(user=member.user, role="annotator")
    for who, step, which in steps:
        if step == "wait":
            Task.objects.update(lease_until=timezone.now() - timedelta(minutes=1))
        elif step == "ask" or not seen[who]:
            seen[who] += team.held_tasks(people[who], preload=which % 3)
        else:
            task = seen[who][which % len(seen[who])]
            revision = Task.objects.get(pk=task["id"]).annotations.count()
            if revision or step != "undone":
                seen[who] += team.answer(people[who], task, step, base_revision=revision)["tasks"]
        for draw in team.project.draws.all():
            assert (
                draw.openings.count() + draw.tasks.exclude(state="released").filter(surplus=False).count()
                == draw.wanted
            )
    for member in team.project.memberships.all():
        states = list(team.project.tasks.filter(annotator=member.user).values_list("state", flat=True))
        assert (member.labelled, member.skipped) == (states.count("labelled"), states.count("skipped"))
