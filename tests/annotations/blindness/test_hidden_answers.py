"""An admin who labels cannot copy a colleague's answer and have it count as blind."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotations.models import Annotation, Feedback
from tests.support.team import Team


def blind(team, member=None):
    """For each of their saves, whether it counts as blind."""
    saves = Annotation.objects.filter(task__project=team.project, task__annotator=(member or team.admin).user)
    return [not informed for informed in saves.order_by("pk").values_list("after_feedback", flat=True)]


def answers(team, **query):
    return team.admin.get(team.path + "annotations/", **query)


def test_answers_are_hidden_until_asked_for_and_are_then_feedback(admin):
    team = Team(admin, pages=2, overlap_share=1)
    first, _ = team.work(team.add("ann"), ["POETRY", "PROSE"])
    assert answers(team, blind=True) == {"answers": [], "next": None, "hidden": 2}
    assert answers(team, blind=True, label=team.labels["POETRY"])["hidden"] == 2
    admin.get(f"{team.path}tasks/{first['id']}/annotations/", 409, blind=True)
    team.work(admin, ["POETRY"])

    assert [each["annotator"] for each in answers(team)["answers"]] == [admin.user.username, "ann", "ann"]
    assert answers(team, blind=True)["hidden"] == 0
    team.work(admin, ["PROSE"])
    assert blind(team) == [True, False]
    assert team.report("agreement")["overall"]["scores"]["pages"] == 1


def test_an_answer_changed_to_match_a_colleagues_is_not_blind(admin):
    team = Team(admin, pages=1, overlap_share=1)
    team.work(team.add("ann"), ["POETRY"])
    [task] = team.work(admin, ["PROSE"])
    assert len(answers(team, blind=True)["answers"]) == 2
    team.answer(admin, task, "POETRY", base_revision=1)
    assert blind(team) == [True, False]


def test_ones_own_answers_and_bare_skips_are_no_feedback(admin):
    team = Team(admin, pages=2, overlap_share=1)
    team.work(team.add("ann"), ["POETRY", "skipped"])
    [task] = team.work(admin, ["PROSE"])
    answers(team, mine=True)
    admin.download(team.path + "export/agreement.json")
    admin.get(f"{team.path}tasks/{task['id']}/annotations/")
    assert len(answers(team, status="skipped", blind=True)["answers"]) == 1
    assert not Feedback.objects.exists()
    assert not team.project.downloads.exists()


def test_a_page_that_a_batch_may_bring_is_hidden_from_an_admin_who_labels(admin):
    team = Team(admin, pages=3)
    [task] = team.work(team.add("ann"), ["POETRY"])
    team.work(admin, ["PROSE"])
    assert answers(team, blind=True)["hidden"] == 1
    listed = admin.get(team.path + "cases/", shelf="single", blind=True)["cases"]
    assert [(case["hidden"], case["labels"]) for case in listed] == [(True, []), (False, ["PROSE"])]
    team.batch(admin, source="list", page_ids=[task["item"]])
    team.work(admin, ["POETRY"])
    assert blind(team) == [True, True]


def test_an_admin_who_never_labels_sees_finished_pages_and_no_batch_then_brings_them(admin):
    team = Team(admin, pages=1)
    [task] = team.work(team.add("ann"), ["POETRY"])
    team.batch(admin, source="list", page_ids=[task["item"]], route="batches/plan/")
    assert len(answers(team, blind=True)["answers"]) == 1
    team.batch(admin, source="list", page_ids=[task["item"]], expect=400)


@pytest.mark.parametrize("member", [True, False])
def test_an_export_is_feedback_on_the_pages_that_it_holds_and_no_others(admin, member):
    team = Team(admin, pages=2, overlap_share=1)
    ann = team.add("ann")
    if not member:
        team.project.memberships.filter(user=admin.user).delete()
    team.work(ann, ["POETRY"])
    assert answers(team, blind=True)["hidden"] == 1
    assert len(team.rows()) == 1
    team.work(ann, ["PROSE"])
    team.work(admin, ["POETRY", "PROSE"])
    assert blind(team) == [False, True]


def test_an_export_is_remembered_when_a_researcher_later_labels(admin):
    team = Team(admin, pages=1)
    rae = team.add("rae", "researcher")
    [task] = team.work(team.add("ann"), ["POETRY"])
    rae.download(team.path + "export/labels.csv")
    admin.patch(f"{team.path}members/{team.ids(rae)[0]}/", role="annotator")
    team.batch(rae, source="list", page_ids=[task["item"]])
    team.work(rae, ["POETRY"])
    assert blind(team, rae) == [False]


def test_recording_an_export_writes_no_row_for_each_page(admin):
    team = Team(admin, pages=5, overlap_share=1)
    team.work(team.add("ann"), ["POETRY"] * 5)
    team.rows()
    with CaptureQueriesContext(connection) as queries:
        team.rows()
    assert [each["sql"].split()[0] for each in queries if not each["sql"].startswith("SELECT")] == ["UPDATE"]
    assert not Feedback.objects.exists()
