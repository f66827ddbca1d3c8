"""Removing, demoting or disabling someone ends every way back in, and restoring them revives none."""

import pytest
from django.contrib.auth.models import User
from rest_framework.test import APIClient

from annotations.models import HELD, Invitation
from annotations.people.members import join_project
from jobs.models import Job
from tests.support.accounts import browser_of, join, link_by, reset_route, script_of, sign_in, status_of
from tests.support.site import PASSWORD
from tests.support.team import Member, SpanTeam, Team, import_answers, run_jobs
from tests.support.world import upload

_TAGGED = {"ada.conll": "Mr.\tO\nDarcy\tB-PER\n"}


def change_member(team, member, expect=None, **changes):
    return team.admin.patch(f"{team.path}members/{team.ids(member)[0]}/", expect, **changes)


def change_account(admin, member, expect=None, **changes):
    return admin.patch(f"accounts/{member.user.pk}/", expect, **changes)


def listed(team, name):
    return next(each for each in team.report("members") if each["username"] == name)


def imported_author(team):
    import_answers(team, _TAGGED)
    return next(each for each in team.report("members") if each["imported"])


# Each is a change to a membership or an account, and its reverse.
LOSSES = {
    "removed": ("member", {"active": False}, {"active": True}),
    "demoted": ("member", {"role": "researcher"}, {"role": "admin"}),
    "disabled": ("account", {"active": False}, {"active": True}),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_links_jobs_and_pages_end_with_the_right_to_them(admin, loss):
    team = SpanTeam(admin, ["Mr. Darcy said so."])
    owner = team.add("owner", "admin")
    own = link_by(owner, team, "admin")
    others = link_by(admin, team)
    assert [each["created_by"] for each in team.report("invitations")] == ["owner", "admin"]
    team.held_tasks(owner)
    job = Job.objects.create(
        kind="import_annotations",
        queue="imports",
        subject=team.project.job_subject,
        arguments={"upload": upload(admin, "uploads/", "a.conll", "a\tO")},
        created_by=owner.user,
    )

    what, lose, regain = LOSSES[loss]
    for changes in (lose, regain):
        if what == "member":
            change_member(team, owner, **changes)
        else:
            change_account(admin, owner, **changes)
        assert join(own, "owner-again")[1].status_code == 400
        assert [each["created_by"] for each in team.report("invitations")] == ["admin"]
    job.refresh_from_db()
    assert job.state == "cancelled"
    assert not team.project.tasks.filter(state__in=HELD).exists()
    assert len(team.held_tasks(admin)) == 1
    assert join(others, "newcomer")[1].status_code == 200


def test_a_former_site_admin_keeps_only_what_their_memberships_give(admin):
    other = Team(admin, pages=2)
    own = Team(admin)
    former = Member("former", is_superuser=True)
    join_project(own.project, former.user, "admin")
    links = [link_by(former, team) for team in (other, own)]
    reset = reset_route(former, admin)
    other.held_tasks(former)
    collection = own.project.collections.get().pk
    job = former.post(f"collections/{collection}/imports/", upload=upload(former, "uploads/", "a.txt", "Words."))["job"]

    change_account(admin, former, site_admin=False)
    assert [each["id"] for each in Member.named("former").get("projects/")] == [own.project.pk]
    assert not other.project.tasks.filter(state__in=HELD).exists()
    assert admin.get(f"jobs/{job['id']}/")["state"] == "cancelled"

    change_account(admin, former, site_admin=True)
    assert [APIClient().get(f"/api/join/{link}/").status_code for link in links] == [400, 200]
    assert APIClient().get(reset).status_code == 400


def test_only_a_link_made_after_their_removal_lets_someone_back(admin):
    team = Team(admin, pages=1)
    leaver = team.add("leaver")
    spare = link_by(admin, team, "admin")
    change_member(team, leaver, active=False)
    assert "You were removed" in leaver.post(f"join/{spare}/", 400)["detail"]
    leaver.get(team.path, 404)
    leaver.post(f"join/{link_by(admin, team)}/")
    assert leaver.get(team.path)["my_role"] == "annotator"


def test_a_link_with_no_known_maker_is_dead(admin):
    team = Team(admin, pages=1)
    link = link_by(admin, team)
    Invitation.objects.update(created_by=None)  # as release 0.1.0 stored them
    assert join(link, "anyone")[1].status_code == 400
    assert team.report("invitations") == []


@pytest.mark.parametrize("changes", [{"active": False}, {"role": "admin"}])
def test_a_link_to_an_imported_author_ends_when_they_are_changed(admin, changes):
    team = SpanTeam(admin, collections=[])
    author = imported_author(team)
    link = link_by(admin, team, author=author["id"])
    assert team.report("invitations")[0]["author"] == author["name"]
    admin.patch(f"{team.path}members/{author['id']}/", **changes)
    assert join(link, "claimant")[1].status_code == 400


def test_revoking_a_token_ends_the_links_made_with_it(admin):
    team = Team(admin, pages=1)
    token = admin.post("account/tokens/")
    by_hand = link_by(admin, team)
    script = APIClient(headers={"Authorization": f"Token {token['token']}"})
    assert script.post(f"/api/{team.path}invitations/", {"role": "admin"}, format="json").status_code == 201
    admin.send("delete", f"account/tokens/{token['id']}/")
    assert [each["role"] for each in team.report("invitations")] == ["annotator"]
    assert join(by_hand, "newcomer")[1].status_code == 200


def test_disabling_ends_sessions_tokens_and_resets_for_good_and_keeps_the_work(admin):
    team = Team(admin, pages=2)
    leaver = Member("leaver", password=PASSWORD)
    join_project(team.project, leaver.user, "annotator")
    team.work(leaver, ["POETRY"])
    used = browser_of("leaver")
    idle = browser_of("leaver")
    script = script_of(leaver)
    reset = reset_route(admin, leaver)

    change_account(admin, leaver, active=False)
    assert [status_of(used), status_of(script), APIClient().get(reset).status_code] == [401, 401, 400]
    assert "disabled" in sign_in("leaver", PASSWORD).json()["detail"]
    assert "disabled" not in sign_in("leaver", "a guess").json()["detail"]
    admin.post(f"accounts/{leaver.user.pk}/reset-link/", 400)
    assert [(each["username"], each["active"]) for each in admin.get("accounts/")] == [
        ("admin", True),
        ("leaver", False),
    ]
    assert [row["annotator"] for row in team.rows()] == ["leaver"]
    assert not listed(team, "leaver")["imported"]
    admin.send("delete", f"{team.path}members/{team.ids(leaver)[0]}/answers/", 409)
    admin.post(team.path + "invitations/", 404, role="annotator", author=team.ids(leaver)[0])

    change_account(admin, leaver, active=True)
    assert [status_of(idle), status_of(script), APIClient().get(reset).status_code] == [401, 401, 400]
    assert status_of(browser_of("leaver"), team.path) == 200


def test_an_imported_author_is_no_account_to_enable(admin):
    team = SpanTeam(admin, collections=[])
    user = User.objects.get(username=imported_author(team)["username"])
    assert [each["username"] for each in admin.get("accounts/")] == ["admin"]
    admin.patch(f"accounts/{user.pk}/", 404, active=True)


def test_the_site_and_each_project_keep_an_admin_who_can_sign_in(admin):
    team = Team(admin, pages=1)
    owner = team.add("owner", "admin")
    second = Member("second", is_superuser=True)
    change_account(admin, admin, 400, active=False)
    change_account(second, admin, active=False)
    change_account(admin, second, 409, active=False)  # a request that was already under way
    owner.patch(f"{team.path}members/{team.ids(owner)[0]}/", 409, active=False)


def test_a_site_admin_is_never_listed_as_removed(admin):
    team = Team(admin, pages=1)
    team.add("owner", "admin")
    assert "site admin" in change_member(team, admin, 409, active=False)["detail"]
    leaver = team.add("leaver")
    change_member(team, leaver, active=False)
    for site_admin, shown in ((True, (True, "admin")), (False, (False, "annotator"))):
        change_account(admin, leaver, site_admin=site_admin)
        assert (listed(team, "leaver")["active"], listed(team, "leaver")["role"]) == shown


def test_an_evaluation_fed_by_a_project_is_hidden_from_whoever_has_left_it(admin):
    team = SpanTeam(admin, ["Darcy said so."])
    elsewhere = Team(admin)
    maker = team.add("maker", "researcher")
    join_project(elsewhere.project, maker.user, "researcher")
    team.mark(admin, team.held_tasks(admin)[0], (0, 5, "PER"))
    release = admin.post(team.path + "releases/", name="v1")["id"]
    run_jobs()
    fed, own = (f"evaluations/{maker.post('evaluations/', name=name)['id']}/" for name in ("Fed", "Own"))
    maker.post(fed + "sources/", part="gold", name="Gold", release=release)
    run_jobs()

    change_member(team, maker, active=False)
    assert [each["name"] for each in maker.get("evaluations/")] == ["Own"]
    maker.get(fed, 404)
    maker.get(own)
    admin.get(fed)
    change_member(team, maker, active=True)
    maker.get(fed)
