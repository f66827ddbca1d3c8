"""Adding, renaming, archiving and deleting labels."""

import pytest

from tests.support.team import Team


def label_path(team, name):
    return f"{team.path}labels/{team.labels[name]}/"


def test_two_annotators_who_add_one_label_share_it(admin):
    team = Team(admin, pages=1)
    first = team.add("a").post(team.path + "labels/", name=" sheet  music ")
    assert (first["name"], first["key"], first["positive"]) == ("SHEET-MUSIC", "1", False)
    assert team.add("b").post(team.path + "labels/", name="Sheet_Music") == first
    for name in ("skip", "x" * 41, "_"):
        admin.post(team.path + "labels/", 400, name=name)


def test_an_admin_can_describe_a_label_as_they_make_it(admin):
    team = Team(admin, pages=1)
    team.add("a").post(team.path + "labels/", 403, name="ode", positive=True)
    admin.post(team.path + "labels/", 409, name="ode", key="p")
    assert not team.project.labels.filter(name="ODE").exists()
    made = admin.post(team.path + "labels/", name="ode", positive=True, description="In praise")
    assert (made["positive"], made["description"]) == (True, "In praise")


def test_a_rename_shows_everywhere(admin):
    team = Team(admin, pages=12)
    team.work(admin, ["POETRY"] * 12)
    admin.patch(label_path(team, "POETRY"), name="verse")
    assert team.report("progress")["labels"] == [{"label": "VERSE", "positive": True, "answers": 12}]
    assert [row["label"] for row in team.rows()] == ["VERSE"] * 12


def test_a_used_label_is_archived_not_deleted(admin):
    team = Team(admin, pages=13)
    team.work(admin, ["POETRY"] * 12)
    assert "used by 12 answers" in admin.send("delete", label_path(team, "POETRY"), 409)["detail"]
    assert admin.post(team.path + "labels/", name="poetry")["id"] == team.labels["POETRY"]
    assert admin.patch(label_path(team, "POETRY"), archived=True)["key"] == ""
    team.work(admin, ["POETRY"])  # as one that waited offline would
    assert len(team.rows()) == 13
    admin.send("delete", label_path(team, "INDEX"))
    assert len(admin.get(team.path)["labels"]) == 16


@pytest.mark.parametrize(("change", "status"), [({"key": "R"}, 409), ({"key": "u"}, 400), ({"name": "prose"}, 409)])
def test_keys_and_names_stay_unambiguous(admin, change, status):
    admin.patch(label_path(Team(admin, pages=1), "POETRY"), status, **change)
