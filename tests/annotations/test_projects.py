import pytest

from annotations.projects import actions as projects
from tests.support.team import Team, add_book, run_jobs


def label_path(team, name):
    return f"{team.path}labels/{team.labels[name]}/"


def test_the_template_counts_three_genres_as_poetry(admin):
    labels = admin.get(Team(admin, pages=1).path)["labels"]
    assert {label["name"] for label in labels if label["positive"]} == {"POETRY", "LYRICS", "POETIC-PLAY"}
    assert len({label["key"] for label in labels}) == len(labels) == 17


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


@pytest.mark.parametrize(
    "change", [{"overlap_share": 2}, {"overlap_share": "NaN"}, {"name": " "}, {"collections": [99]}]
)
def test_bad_settings_are_refused(admin, change):
    admin.patch(Team(admin, pages=1).path, 400, **change)


def test_a_collection_can_be_added(admin):
    team = Team(admin, pages=2)
    annotator, more = team.add("a"), add_book("b", "xyz", collection="More").pk
    assert admin.patch(team.path, collections=[*admin.get(team.path)["collections"], more])["pages"] == 5
    assert len(annotator.get("collections/")) == 2


def test_someone_removed_loses_access_and_their_work_stays(admin):
    team = Team(admin, pages=2)
    leaver = team.add("leaver")
    team.work(leaver, ["POETRY"])
    members = {member["username"]: f"{team.path}members/{member['id']}/" for member in team.report("members")}
    admin.patch(members["leaver"], active=False)
    leaver.get(team.path, 404)
    assert leaver.get("collections/") == leaver.get("projects/") == []
    assert (len(team.held_tasks(admin)), [row["annotator"] for row in team.rows()]) == (1, ["leaver"])
    admin.patch(members["admin"], 409, role="annotator")


def test_a_project_has_its_own_name_and_can_go_until_it_has_an_answer(admin):
    team = Team(admin, pages=2)
    admin.post("projects/", 409, name="TEST", collections=admin.get(team.path)["collections"])
    annotator = team.add("a")
    team.held_tasks(annotator)
    admin.send("delete", team.path)
    run_jobs()
    assert admin.get("projects/") == annotator.get("collections/") == []
    answered = Team(admin)
    answered.work(admin, ["skipped"])
    admin.send("delete", answered.path, 409)


def test_a_worker_finishes_the_pool_of_a_large_project(admin, monkeypatch):
    monkeypatch.setattr(projects, "_PAGES_ENROLLED_AT_ONCE", 2)
    for name in "abc":
        add_book(name, "xy")
    team = Team(admin)
    assert admin.get(team.path)["pages"] == 2
    run_jobs()
    assert admin.get(team.path)["pages"] == 6
