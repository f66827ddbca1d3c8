"""One link for a class, or for paid workers."""

import csv
import io
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone
from rest_framework.test import APIClient

from annotations.models import CohortMember, Invitation
from tests.support.accounts import join, reset_route, status_of
from tests.support.routes import parameters, routes, undone, whole
from tests.support.site import PASSWORD
from tests.support.team import Member, Team

KEY = "k" * 32


@pytest.fixture
def team(admin):
    return Team(admin, pages=12)


def new_cohort(team, by=None, **fields):
    """Returns its route, and the link's secret."""
    made = (by or team.admin).post(team.path + "cohorts/", **{"name": "Seminar", "places": 5} | fields)
    return f"{team.path}cohorts/{made['id']}/", made["link"].rsplit("/", 1)[1]


def enter(token, worker_id, key=KEY, browser=None):
    browser = browser or APIClient()
    return browser, browser.post(f"/api/crowd/{token}/", {"worker_id": worker_id, "key": key}, format="json")


def name_in(browser):
    user = browser.get("/api/session/").json()["user"]
    return user and user["username"]


def started_worker(team, token, worker_id):
    worker = Member.named(name_in(enter(token, worker_id)[0]))
    worker.post(team.path + "welcome/")
    return worker


def code_of(team, worker):
    return worker.get(team.path + "completion/")["code"]


def test_a_class_joins_as_annotators_until_its_places_are_taken(team):
    route, token = new_cohort(team, places=2)
    team.admin.post(team.path + "cohorts/", expect=400, name="Admins", places=2, role="admin")
    anna, _ = join(token, "anna")
    ben = Member("ben")
    for _ in range(2):  # a second click takes no second place
        assert ben.post(f"join/{token}/")["cohort"]
    assert [each["role"] for each in team.report("members") if each["username"] != "admin"] == ["annotator"] * 2

    assert "places" in APIClient().get(f"/api/join/{token}/").json()["detail"]
    assert status_of(anna, f"join/{token}/") == 200
    assert join(token, "cara")[1].status_code == 409
    assert not User.objects.filter(username="cara").exists()
    team.admin.patch(route, expect=400, places=1)
    team.admin.patch(route, places=3)
    assert join(token, "cara")[1].status_code == 200
    assert [(each["joined"], each["places"]) for each in team.report("cohorts")] == [(3, 3)]
    assert team.report("invitations") == []


def test_a_member_keeps_their_role_and_one_who_was_removed_stays_out(team):
    _, token = new_cohort(team)
    rita = team.add("rita", "researcher")
    rita.post(f"join/{token}/")
    assert rita.get(team.path)["my_role"] == "researcher"
    team.admin.patch(f"{team.path}members/{team.ids(rita)[0]}/", active=False)
    assert "removed" in rita.post(f"join/{token}/", expect=400)["detail"]
    assert team.report("cohorts")[0]["joined"] == 0


@pytest.mark.parametrize(("quota", "way_in"), [(None, join), (2, enter)])
def test_the_cap_is_exact_when_many_join_at_once(team, quota, way_in):
    _, token = new_cohort(team, places=3, quota=quota)

    def status(number):
        try:
            return way_in(token, f"person{number}")[1].status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(status, range(8))) == [200] * 3 + [409] * 5
    assert User.objects.count() == team.project.memberships.count() == 4


@pytest.mark.parametrize("ending", ["expired", "withdrawn", "maker removed"])
def test_a_closed_link_takes_nobody_new_and_a_worker_still_comes_back(team, ending):
    owner = team.add("owner", "admin")
    links = [new_cohort(team, owner), new_cohort(team, owner, quota=1)]
    (_, class_token), (_, crowd_token) = links
    name = name_in(enter(crowd_token, "A1")[0])
    if ending == "expired":
        Invitation.objects.update(expires_at=timezone.now())
    elif ending == "withdrawn":
        for route, _ in links:
            team.admin.send("delete", route)
    else:
        team.admin.patch(f"{team.path}members/{team.ids(owner)[0]}/", active=False)
    assert join(class_token, "anna")[1].status_code == 400
    assert enter(crowd_token, "B2")[1].status_code == 400
    assert name_in(enter(crowd_token, "A1")[0]) == name
    assert {each["expires_at"] for each in team.report("cohorts")} == {None}
    assert [each["worker_id"] for each in team.report("workers")] == ["A1"]


def test_a_link_with_impossible_terms_is_refused(team):
    now = timezone.now()
    for wrong in (
        {"places": 0},
        {"quota": 0},
        {"shared_code": "C0DE"},
        {"expires_at": now.isoformat()},
        {"expires_at": (now + timedelta(days=400)).isoformat()},
    ):
        team.admin.post(team.path + "cohorts/", expect=400, **{"name": "Seminar", "places": 5} | wrong)
    assert not Invitation.objects.exists()


def test_the_welcome_and_the_practice_come_before_real_pages(team):
    (known,) = team.work(team.admin, ["POETRY"])
    team.decide(known, "POETRY", known=True)
    practice = team.batch(source="practice", for_newcomers=True, pass_mark=1)
    worker = Member.named(name_in(enter(new_cohort(team, quota=1)[1], "A1")[0]))
    assert worker.get(team.path)["my_welcome_due"]
    assert "guidelines" in worker.post(team.path + "next/", expect=409)["detail"]

    worker.post(team.path + "welcome/")
    assert [task["batch"] for task in team.held_tasks(worker, preload=3)] == [practice["id"]]
    team.work(worker, ["PROSE"])
    assert team.held_tasks(worker) == []
    worker.post(f"{team.path}batches/{practice['id']}/again/")
    team.work(worker, ["POETRY"])
    assert code_of(team, worker) is None
    team.work(worker, ["PROSE"])
    assert code_of(team, worker)


def test_an_id_opens_no_account_and_joins_a_project_once(team):
    _, token = new_cohort(team, quota=2)
    named_like_the_admin, _ = enter(token, "admin")
    name = name_in(named_like_the_admin)
    assert name.startswith("worker-")
    for worker_id in ("admin", "ADMIN"):
        stranger, reply = enter(token, worker_id, key="x" * 32)
        assert (reply.status_code, name_in(stranger)) == (409, None)
    assert enter(new_cohort(team, quota=2)[1], "admin")[1].status_code == 409
    assert name_in(enter(token, "admin")[0]) == name  # as after a reply that was lost

    Member("anna").post(f"join/{token}/", expect=400)
    assert enter(new_cohort(team)[1], "B2")[1].status_code == 400
    for worker_id in ("", "{{%PROLIFIC_PID%}}", "=1+1", "a b"):
        assert enter(token, worker_id)[1].status_code == 400
    assert len(team.report("workers")) == 1


def test_a_key_ends_with_removal_or_a_new_password(team):
    _, token = new_cohort(team, quota=2)
    removed = started_worker(team, token, "A1")
    team.admin.patch(f"{team.path}members/{team.ids(removed)[0]}/", active=False)
    assert "removed" in enter(token, "A1")[1].json()["detail"]

    lost = started_worker(team, token, "B2")
    new_browser = APIClient()
    new_browser.post(reset_route(team.admin, lost), {"password": PASSWORD}, format="json")
    assert name_in(new_browser) == lost.user.username
    assert enter(token, "B2")[1].status_code == 409


def test_only_labelled_pages_earn_the_code_and_no_more_are_given(team):
    _, token = new_cohort(team, quota=2)
    worker = started_worker(team, token, "A1")
    assert len(team.held_tasks(worker, preload=5)) == 2
    *_, task = team.work(worker, ["skipped", "skipped", "PROSE"])
    team.answer(worker, task, "POETRY", base_revision=1)
    team.answer(worker, task, "undone", base_revision=2)
    team.answer(worker, task, "PROSE", base_revision=3)
    assert code_of(team, worker) is None
    assert team.report("workers")[0]["code"] == ""

    team.work(worker, ["PROSE"])
    assert team.held_tasks(worker) == []
    code = code_of(team, worker)
    other = started_worker(team, token, "B2")
    team.finish(other, "PROSE")
    started_worker(team, token, "C3")
    assert len({code, code_of(team, other), None}) == 3

    team.admin.post(f"{team.path}members/{team.ids(worker)[0]}/set-aside/")
    assert code_of(team, worker) == code
    table = csv.DictReader(io.StringIO(team.admin.download(team.path + "workers/workers.csv").decode("utf-8-sig")))
    rows = [(row["worker_id"], row["labelled"], row["skipped"], row["code"], row["set_aside"]) for row in table]
    assert rows == [
        ("A1", "2", "2", code, "true"),
        ("B2", "2", "0", code_of(team, other), "false"),
        ("C3", "0", "0", "", "false"),
    ]
    assert "B2" not in [row["annotator"] for row in team.rows()]


def test_a_worker_who_is_made_an_admin_has_no_quota(team):
    worker = started_worker(team, new_cohort(team, quota=1)[1], "A1")
    team.finish(worker, "PROSE")
    team.admin.patch(f"{team.path}members/{team.ids(worker)[0]}/", role="admin")
    assert team.held_tasks(worker)
    assert code_of(team, worker)


def test_an_admin_gives_the_studys_code_early(team):
    worker = started_worker(team, new_cohort(team, quota=50, shared_code="I2PWSFRG")[1], "A1")
    team.work(worker, ["PROSE"])
    team.admin.post(f"{team.path}workers/{team.ids(worker)[0]}/code/")
    assert code_of(team, worker) == "I2PWSFRG"
    assert team.held_tasks(worker) == []


def test_no_route_tells_a_worker_the_code_early_or_a_researcher_the_id(world):
    admin = Member.named("admin")
    path = f"projects/{world.ids['page']}/"
    made = admin.post(path + "cohorts/", name="Study", places=1, quota=1, shared_code="I2PWSFRG")
    token = made["link"].rsplit("/", 1)[1]
    worker_id = uuid.uuid4().hex
    browser, reply = enter(token, worker_id)
    assert CohortMember.objects.get(worker_id=worker_id).code == "I2PWSFRG"
    assert b"I2PWSFRG" not in reply.content
    ids = world.ids | {"crowd_token": token, "worker_member_id": admin.get(path + "workers/")[-1]["member"]}
    askers = [(Member.named(name_in(browser)), "I2PWSFRG", "GET POST"), (Member.named("researcher"), worker_id, "GET")]
    for member, secret, methods in askers:
        for method, route in routes():
            if method in methods and route != "api/schema/":
                with undone():
                    content = whole(member.client.generic(method, "/" + route.format(**parameters(route, ids))))
                assert secret.encode() not in content, route
