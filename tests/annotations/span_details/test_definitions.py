import uuid

import pytest

from annotations.models import Attribute, GoldSpan, Span, Task
from tests.support.details import TEXT, DetailTeam
from tests.support.team import Team


@pytest.fixture
def team(admin):
    return DetailTeam(admin, [TEXT, TEXT + " Again ."])


def details(span):
    return span.attributes, [each["label"] for each in span.relations]


def saved():
    return details(Span.objects.filter(start=0).latest("pk"))


def defined(team):
    return {each["name"]: each for each in team.admin.get(team.path)["attributes"]}


def draft(team, member, **details):
    task = team.held_tasks(member)[0]
    member.patch(f"{team.path}tasks/{task['id']}/draft/", id=str(uuid.uuid4()), spans=team.spans(**details))
    return Task.objects.get(pk=task["id"])


def undo_last(team, expect=None):
    operation = team.report("operations")["operations"][0]
    team.admin.post(f"{team.path}operations/{operation['id']}/undo/", expect)


def test_a_rename_reaches_answers_gold_drafts_and_late_answers_of_its_own_project_only(team, admin):
    other = DetailTeam(admin, ())
    other.save(admin, role="speaker")
    ann = team.add("ann")
    team.decide(team.save(ann, role="speaker", invoked=True), spans=team.spans(role="speaker", invoked=True))
    task = draft(team, ann, role="speaker")

    admin.patch(team.role, name="part", renamed_choices={"speaker": "talker"})
    admin.patch(team.role, name="voice", renamed_choices={"talker": "singer"})
    admin.patch(team.child_of, name="daughter of")

    assert defined(team)["voice"]["choices"] == ["singer", "addressee"]
    renamed = ({"voice": "singer", "invoked": True}, ["daughter of"])
    assert saved() == details(GoldSpan.objects.get(start=0)) == renamed
    drafted = Task.objects.get(pk=task.pk).draft[0]
    assert (drafted["attributes"], drafted["relations"][0]["label"]) == ({"voice": "singer"}, "daughter of")
    assert details(Span.objects.earliest("pk")) == ({"role": "speaker"}, ["child of"])
    team.save(ann, role="speaker", invoked=True)
    assert saved() == renamed


def test_a_removed_choice_is_still_saved_and_can_come_back(team, admin):
    assert admin.patch(team.role, choices=["addressee", "other"])["choices"] == ["addressee", "other"]
    team.save(admin, role="speaker")
    assert saved()[0] == {"role": "speaker"}
    team.save(admin, 400, role="never offered")
    assert admin.patch(team.role, choices=["speaker"])["choices"] == ["speaker"]


def test_a_former_name_goes_back_only_to_its_owner(team, admin):
    for _ in range(2):  # the second is a retry
        admin.patch(team.role, name="part", renamed_choices={"speaker": "talker"})
    assert "once called role" in admin.post(team.path + "attributes/", 409, name="role", type="text")["detail"]
    admin.patch(team.role, 409, choices=["talker", "speaker"])
    admin.patch(team.role, 409, renamed_choices={"addressee": "speaker"})
    admin.patch(team.role, 409, renamed_choices={"addressee": "talker"})
    restored = admin.patch(team.role, name="role", renamed_choices={"talker": "speaker"})
    assert (restored["name"], restored["choices"]) == ("role", ["speaker", "addressee"])
    team.save(admin, part="talker")
    assert saved()[0] == {"role": "speaker"}


def test_what_is_used_can_be_archived_but_not_deleted(team, admin):
    draft(team, admin, invoked=True, relation="")
    assert "working on" in admin.send("delete", team.invoked, 409)["detail"]
    team.save(admin, role="speaker")
    for path in (team.role, team.child_of):
        assert "in an answer" in admin.send("delete", path, 409)["detail"]
        assert admin.patch(path, archived=True)["archived"]
    team.save(admin, role="addressee")
    assert saved() == ({"role": "addressee"}, ["child of"])


def test_a_deletion_can_be_undone_and_costs_no_late_answer(team, admin):
    admin.send("delete", team.role)
    assert list(defined(team)) == ["invoked"]
    undo_last(team)
    assert list(defined(team)) == ["role", "invoked"]

    admin.send("delete", team.child_of)
    admin.send("delete", team.invoked)
    team.define("attributes", name="invoked", type="text")
    undo_last(team, 409)
    team.save(admin, invoked=True)
    restored = Attribute.objects.get(type="flag")
    assert restored.archived
    assert saved() == ({restored.name: True}, ["child of"])
    team.save(admin, invoked="twice")
    assert saved()[0] == {"invoked": "twice"}


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"name": " ROLE ", "type": "flag"}, 409, "already has"),
        ({"name": "x" * 41, "type": "flag"}, 400, "1 to 40"),
        ({"name": "mood", "type": "choice"}, 400, "1 to 100"),
        ({"name": "mood", "type": "choice", "choices": ["sad", "sad "]}, 400, "twice"),
        ({"name": "mood", "type": "flag", "choices": ["sad"]}, 400, "no choices"),
    ],
)
def test_bad_attributes_are_refused(team, admin, fields, status, cause):
    assert cause in admin.post(team.path + "attributes/", status, **fields)["detail"]


def test_only_a_choice_can_change_its_type(team, admin):
    admin.patch(team.invoked, 400, type="text")
    assert admin.patch(team.role, type="text")["choices"] == []
    team.save(admin, role="anything")
    assert saved()[0] == {"role": "anything"}


def test_a_rename_waits_for_a_release(team, admin):
    team.save(admin, role="speaker")
    admin.post(team.path + "releases/", name="v1")
    admin.patch(team.role, 409, name="part")
    assert admin.patch(team.role, description="Who speaks")["name"] == "role"


def test_other_kinds_have_no_details(admin):
    team = Team(admin, pages=1)
    admin.post(team.path + "attributes/", 400, name="role", type="flag")
    admin.post(team.path + "relation-labels/", 400, name="child of")
    admin.patch(team.path, 400, links_spans=True)
    admin.post("projects/", 400, name="More", collections=[team.project.collections.get().pk], links_spans=True)
    assert not admin.patch(team.path, links_spans=False)["links_spans"]
