"""Only a known answer that stands today grades anyone, and a gate holds only those who can pass it."""

import pytest

from annotations.models import Draw, Participant
from tests.support.team import SpanTeam, Team


@pytest.fixture
def team(admin):
    """Three pages are known, in the order of practice: two as poetry, and the last as lyrics."""
    team = Team(admin, pages=12)
    choices = ["POETRY", "POETRY", "LYRICS"]
    team.known = team.work(admin, choices)
    for task, choice in zip(team.known, choices, strict=True):
        team.decide(task, choice, known=True)
    return team


def unmark(team, task=None):
    team.decide(task or team.known[-1], "LYRICS", known=False)


def make_stale(team):
    team.answer(team.admin, team.known[-1], "PROSE", base_revision=1)


def archive_its_label(team):
    team.admin.patch(f"{team.path}labels/{team.labels['LYRICS']}/", archived=True)


def take_back(team):
    Draw.objects.filter(item=team.known[-1]["item"]).update(gold=None)


spoilings = pytest.mark.parametrize("spoil", [unmark, make_stale, archive_its_label, take_back])


def my_batch(team, person):
    return person.get(team.path)["my_batches"][0]


def on_dashboard(team, name, **query):
    return next(each for each in team.admin.get(team.path + "dashboard/", **query) if each["name"] == name)


def is_given_work(team, person):
    return [task["practice"] for task in team.held_tasks(person)] == [False]


@spoilings
def test_a_newcomer_is_not_given_a_page_that_has_stopped_being_known(team, spoil):
    team.batch(source="practice", pass_mark=1, for_newcomers=True)
    spoil(team)
    a = team.add("a")
    team.work(a, ["POETRY", "POETRY"])
    assert (my_batch(team, a)["score"], is_given_work(team, a)) == (1, True)
    assert team.report("batches")[0]["lacking"]["pages"] == 1


@spoilings
def test_someone_who_failed_by_such_a_page_is_graded_without_it(team, spoil):
    a = team.add("a")
    batch = team.batch(a, source="practice", pass_mark=1)
    *_, last = team.finish(a, "POETRY")
    assert my_batch(team, a)["bars_entry"]
    spoil(team)
    assert (my_batch(team, a)["score"], my_batch(team, a)["bars_entry"]) == (1, False)
    person = on_dashboard(team, "a", batch=batch["id"])
    assert (person["known_answers"], person["bars_entry"]) == ({"pages": 2, "right": 2, "score": 1}, False)
    a.get(f"{team.path}tasks/{last['id']}/lesson/", 409)
    assert is_given_work(team, a)


def test_such_a_page_on_screen_can_be_answered_and_does_not_count(team):
    a = team.add("a")
    team.batch(a, source="practice", pass_mark=1)
    team.work(a, ["POETRY", "POETRY"])
    (on_screen,) = team.held_tasks(a)
    take_back(team)
    assert is_given_work(team, a)
    assert team.answer(a, on_screen, "PROSE")["batches"][0]["score"] == 1


@spoilings
def test_such_a_page_is_neither_assigned_nor_scored_as_a_check(team, spoil):
    team.admin.patch(team.path, batches_only=True)
    early = team.add("early")
    late = team.add("late")
    team.batch(early, late, pages=6, known_share=1)
    assert len(team.finish(early, "POETRY")) == 6
    spoil(team)
    assert len(team.finish(late, "POETRY")) == 5
    for name in ("early", "late"):
        assert on_dashboard(team, name)["known_answers"] == {"pages": 2, "right": 2, "score": 1}
    batch = team.report("batches")[0]
    assert (batch["headway"]["left"], batch["lacking"]) == (0, None)


def test_a_gate_with_no_pages_holds_nobody_until_it_has_some_again(team):
    failed = team.add("failed")
    team.batch(failed, source="practice", pass_mark=1, for_newcomers=True)
    team.finish(failed, "PROSE")
    for task in team.known:
        unmark(team, task)
    new = team.add("new")
    assert is_given_work(team, failed)
    assert is_given_work(team, new)

    team.decide(team.known[0], "POETRY", known=True)
    assert [my_batch(team, person)["bars_entry"] for person in (failed, new)] == [True, True]
    assert [task["practice"] for task in team.work(new, ["PROSE", "POETRY", "PROSE"])] == [False, True, False]


def test_a_span_with_an_archived_label_spoils_a_known_answer(admin):
    team = SpanTeam(admin, ["Keats saw Rome"])
    label = next(iter(team.labels))
    (task,) = team.held_tasks(admin)
    team.decide(task, spans=team.mark(admin, task, (0, 5, label))["annotation"]["spans"], known=True)
    admin.patch(f"{team.path}labels/{team.labels[label]}/", archived=True)
    assert "needs known answers" in team.batch(team.add("a"), source="practice", expect=400)["detail"]


@pytest.mark.parametrize(("pass_mark", "passes"), [(0.67, True), (0.674, True), (0.68, False)])
def test_a_score_passes_when_it_reaches_the_mark_in_whole_per_cent(team, pass_mark, passes):
    a = team.add("a")
    team.batch(a, source="practice", pass_mark=pass_mark)
    team.work(a, ["POETRY"] * 3)
    assert is_given_work(team, a) == passes


def test_someone_whom_rounding_once_kept_out_is_let_in(team):
    a = team.add("a")
    team.batch(a, source="practice", pass_mark=0.67)
    team.work(a, ["POETRY"] * 3)
    Participant.objects.update(admitted=False)
    assert not my_batch(team, a)["bars_entry"]


@pytest.mark.parametrize(
    ("role", "before", "after"),
    [("researcher", {}, {"role": "annotator"}), ("annotator", {"active": False}, {"active": True})],
)
def test_whoever_becomes_an_annotator_meets_the_gate(team, role, before, after):
    person = team.add("a", role)
    member = f"{team.path}members/{team.ids(person)[0]}/"
    team.admin.patch(member, **before)
    team.batch(source="practice", pass_mark=1, for_newcomers=True)
    team.admin.patch(member, **after)
    assert [task["practice"] for task in team.held_tasks(person)] == [True]


def test_the_plan_and_the_dashboard_name_those_who_have_not_passed(team):
    people = [team.add(name) for name in ("passed", "waiting", "left-out")]
    team.batch(*people[:2], source="practice", pass_mark=0.5)
    team.work(people[0], ["POETRY"] * 3)
    assert team.batch(*people, team.admin, route="batches/plan/", pages=4)["notes"] == [
        "These people have not passed their practice, and get no pages until they do: waiting.",
        "These people have not been given the practice: left-out.",
    ]
    batch = team.batch(*people, pages=3)
    assert on_dashboard(team, "waiting", batch=batch["id"])["bars_entry"]
