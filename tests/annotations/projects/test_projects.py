import pytest

from annotations.projects import actions as projects
from tests.support.team import SpanTeam, Team, add_book, run_jobs


def test_the_template_counts_three_genres_as_poetry(admin):
    labels = admin.get(Team(admin, pages=1).path)["labels"]
    assert {label["name"] for label in labels if label["positive"]} == {"POETRY", "LYRICS", "POETIC-PLAY"}
    assert len({label["key"] for label in labels}) == len(labels) == 17


@pytest.mark.parametrize(
    "change", [{"overlap_share": 2}, {"overlap_share": "NaN"}, {"name": " "}, {"collections": [99]}]
)
def test_bad_settings_are_refused(admin, change):
    admin.patch(Team(admin, pages=1).path, 400, **change)


def test_a_collection_can_be_added(admin):
    team = Team(admin, pages=2)
    annotator = team.add("a")
    more = add_book("b", "xyz", collection="More").pk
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


def test_a_book_with_a_draft_is_not_deleted(admin):
    team = SpanTeam(admin, ["Keats ran"])
    task = team.held_tasks(admin)[0]
    admin.send(
        "put", f"{team.path}tasks/{task['id']}/draft/", spans=[{"start": 0, "end": 5, "label": team.labels["PER"]}]
    )
    assert "admin has a draft" in admin.send("delete", f"books/{task['page']['book']['id']}/", 409)["detail"]
