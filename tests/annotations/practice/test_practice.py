import pytest

from annotations.adjudication.page_outcomes import page_outcomes
from tests.support.team import SpanTeam, Team


@pytest.fixture
def team(admin):
    """Four pages are known to be poetry, by rule 2."""
    team = Team(admin, pages=20)
    team.publish({"text": "Rhyme", "label": team.labels["POETRY"]}, {"text": "Even one *couplet*"})
    for task in team.work(admin, ["POETRY"] * 4):
        team.decide(task, "POETRY", known=True, comment="See the foot.", citations=[{"rule": 2}])
    return team


def data_of(team):
    progress = team.report("progress")
    return team.rows(), team.report("agreement")["overall"], progress["labels"], page_outcomes(team.project)


def test_the_right_answer_is_shown_only_after_ones_own_which_is_then_final(team):
    a = team.add("a")
    team.batch(a, source="practice")
    (task,) = team.held_tasks(a)
    result = f"{team.path}tasks/{task['id']}/lesson/"
    a.get(result, 404)
    team.answer(a, task, "PROSE")
    shown = a.get(result)
    assert (shown["right"]["label"], shown["score"], shown["comment"]) == (team.labels["POETRY"], 0, "See the foot.")
    assert [rule["html"] for rule in shown["rules"]] == ["Even one <em>couplet</em>"]
    team.answer(a, task, "POETRY", 400, base_revision=1)
    team.add("b").get(result, 404)


def test_the_gate_opens_at_the_pass_mark_and_practice_is_never_data(team):
    before = data_of(team)
    batch = team.batch(source="practice", pass_mark=0.75, for_newcomers=True)
    a = team.add("a")
    assert all(task["practice"] for task in team.work(a, ["POETRY", "POETRY", "PROSE", "skipped"]))
    held = a.post(team.path + "next/")
    assert (held["tasks"], held["labelled"], held["batches"][0]["score"]) == ([], 0, 0.5)

    a.post(f"{team.path}batches/{batch['id']}/again/")
    team.work(a, ["POETRY", "POETRY", "PROSE", "POETRY"])
    assert [task["practice"] for task in team.held_tasks(a)] == [False]
    (person,) = team.admin.get(team.path + "dashboard/", batch=batch["id"])
    assert (person["attempts"], person["known_answers"]["right"], person["bars_entry"]) == (2, 3, False)
    assert data_of(team) == before
    assert {"what": "Practice answers", "count": 8} in team.report("agreement")["left_out"]


def test_an_admin_can_let_someone_past_the_gate(team):
    a = team.add("a")
    batch = team.batch(a, source="practice", pass_mark=1)
    team.finish(a, "PROSE")
    team.admin.post(f"{team.path}batches/{batch['id']}/admit/", member=team.ids(a)[0])
    assert team.held_tasks(a)


def test_known_answers_in_real_work_look_like_any_page_and_count_only_for_accuracy(team):
    team.admin.patch(team.path, batches_only=True)
    known = {row["leaf"] for row in team.rows()}
    a = team.add("a")
    team.batch(a, pages=10, known_share=0.3)
    done = team.finish(a, lambda page: "POETRY" if page["leaf"] == min(known) else "PROSE")
    checks = [task for task in done if task["page"]["leaf"] in known]
    assert (len(done), len(checks), a.get(team.path)["my_labelled"]) == (13, 3, 13)
    assert len({str(task | {"id": 0, "item": 0, "page": 0}) for task in done}) == 1
    a.get(f"{team.path}tasks/{checks[0]['id']}/lesson/", 404)

    right = sum(task["page"]["leaf"] == min(known) for task in checks)
    accuracy = next(each for each in team.report("dashboard") if each["name"] == "a")["known_answers"]
    assert accuracy == {"pages": 3, "right": right, "score": pytest.approx(right / 3)}
    assert sum(row["annotator"] == "a" for row in team.rows()) == 10
    assert team.report("agreement")["pairs"] == []


def test_a_page_met_in_practice_is_not_used_as_a_check(team):
    a = team.add("a")
    team.batch(a, source="practice", pages=3)
    plan = team.batch(a, route="batches/plan/", pages=10, known_share=0.3)
    assert plan["notes"] == ["Too few known answers are new to some people: a gets 1 of 3."]


def test_span_practice_is_scored_by_f1_and_shows_the_rules_of_the_labels_missed(admin):
    team = SpanTeam(admin, ["Keats saw Rome"])
    first, second = list(team.labels)[:2]
    team.publish({"text": "One", "label": team.labels[first]}, {"text": "Two", "label": team.labels[second]})
    (task,) = team.held_tasks(admin)
    saved = team.mark(admin, task, (0, 5, first), (10, 14, second))["annotation"]
    team.decide(task, spans=saved["spans"], known=True)
    a = team.add("a")
    team.batch(a, source="practice")
    task = team.held_tasks(a)[0]
    team.mark(a, task, (0, 5, first))
    result = a.get(f"{team.path}tasks/{task['id']}/lesson/")
    assert (result["score"], [rule["text"] for rule in result["rules"]]) == (pytest.approx(2 / 3), ["Two"])
    assert list(team.marked()) == ["admin"]


def test_pausing_a_practice_does_not_open_its_gate(team):
    a = team.add("a")
    batch = team.batch(a, source="practice", pass_mark=1)
    team.admin.patch(f"{team.path}batches/{batch['id']}/", state="paused")
    assert team.held_tasks(a) == []
    team.admin.patch(f"{team.path}batches/{batch['id']}/", state="closed")
    assert team.held_tasks(a)


def test_a_check_that_later_practice_gave_away_is_not_scored(team):
    team.admin.patch(team.path, batches_only=True)
    a = team.add("a")
    team.batch(a, pages=10, known_share=0.3)
    team.batch(a, source="practice", pages=2)
    team.finish(a, "POETRY")
    assert next(each for each in team.report("dashboard") if each["name"] == "a")["known_answers"]["pages"] == 2
