import pytest
from django.contrib.auth.models import User
from django.utils import timezone
from rest_framework.test import APIClient

from annotations.models import Invitation
from annotations.people.invitations import invite_first_admin
from corpus.models import Page
from labeling_site.models import ApiToken
from tests.support.accounts import join, reset_route, sign_in
from tests.support.site import PASSWORD
from tests.support.team import Member, Team


def link_to(team, role="annotator"):
    invitation = team.admin.post(team.path + "invitations/", role=role)
    return invitation["link"].rsplit("/", 1)[1], invitation["id"]


def test_the_first_link_makes_one_admin_once(database):
    stale = invite_first_admin()
    token = invite_first_admin()
    assert APIClient().get("/api/session/").json() == {"user": None, "needs_first_admin": True}
    assert join(stale, "early")[1].status_code == 400
    browser, _ = join(token, "first")
    assert browser.get("/api/session/").json()["user"]["site_admin"]
    assert (join(token, "second")[1].status_code, invite_first_admin(), User.objects.count()) == (400, None, 1)


def test_an_invitation_gives_its_role_to_one_person(admin):
    team = Team(admin, pages=1)
    token, _ = link_to(team, "researcher")
    assert token not in str(list(Invitation.objects.values()))
    admin.post(f"join/{token}/", 409)  # trying the link out does not use it up
    browser, _ = join(token, "Zoë")
    assert browser.get(f"/api/{team.path}").json()["my_role"] == "researcher"
    assert not browser.get("/api/session/").json()["user"]["site_admin"]
    assert join(token, "other")[1].status_code == 400


def test_an_existing_account_can_join_another_project(admin):
    team = Team(admin, pages=1)
    member = Member("member")
    member.post(f"join/{link_to(team)[0]}/")
    assert member.get(team.path)["my_role"] == "annotator"


def test_withdrawn_and_expired_links_fail(admin):
    team = Team(admin, pages=1)
    (withdrawn, withdrawn_id) = link_to(team)
    (expired, _) = link_to(team)
    admin.send("delete", f"{team.path}invitations/{withdrawn_id}/")
    assert join(withdrawn, "a")[1].status_code == 400
    Invitation.objects.update(expires_at=timezone.now())
    assert join(expired, "a")[1].status_code == 400


@pytest.mark.parametrize(
    ("username", "password", "cause"),
    [
        ("ADMIN", PASSWORD, "taken"),
        ("a b", PASSWORD, "no spaces"),
        ("a", "short", "8 char"),
        ("a", "password", "common"),
    ],
)
def test_a_refused_account_leaves_the_link_good(admin, username, password, cause):
    token, _ = link_to(Team(admin, pages=1))
    assert cause in join(token, username, password)[1].json()["detail"]
    assert join(token, "good")[1].status_code == 200


def test_signing_in_ignores_case_and_slows_guessing(database):
    Member("Reader", password=PASSWORD)
    assert sign_in("reader ", PASSWORD).json()["user"]["username"] == "Reader"
    assert [sign_in("reader", "wrong").status_code for _ in range(11)] == [400] * 10 + [429]


def status_with(token):
    return APIClient().get("/api/projects/", headers={"Authorization": f"Token {token}"}).status_code


def test_neither_a_former_admins_link_nor_a_token_gives_lasting_access(admin):
    other = Member("other", is_superuser=True)
    script = APIClient()
    route = reset_route(other, admin)
    admin.patch(f"accounts/{other.user.pk}/", site_admin=False)
    assert script.get(route).status_code == 400
    script.credentials(HTTP_AUTHORIZATION=f"Token {admin.post('account/tokens/')['token']}")
    tried = [script.post(f"/api/{each}") for each in ("account/tokens/", f"accounts/{other.user.pk}/reset-link/")]
    assert [each.status_code for each in [script.get("/api/accounts/"), *tried]] == [200, 403, 403]


def test_signing_in_under_a_like_name_clears_nobody_elses_wrong_tries(database):
    for name in ("ross", "roß"):
        Member(name, password=PASSWORD)
    for _ in range(10):
        assert [sign_in(*each).status_code for each in (("ross", "wrong"), ("roß", PASSWORD))] == [400, 200]
    assert sign_in("ross", PASSWORD).status_code == 429


def test_an_admins_link_resets_a_password_once_and_shuts_out_whoever_had_the_old(admin):
    member = Member("reader", password=PASSWORD)
    thief = APIClient()
    owner = APIClient()
    sign_in("reader", PASSWORD, thief)
    token = member.post("account/tokens/", name="Mine")["token"]
    replaced = reset_route(admin, member)
    route = reset_route(admin, member)
    assert (owner.get(replaced).status_code, owner.get(route).json()) == (400, {"username": "reader"})
    tries = ["short", "another long phrase", "a third long phrase"]
    assert [owner.post(route, {"password": each}, format="json").status_code for each in tries] == [400, 204, 400]
    assert [each.get("/api/projects/").status_code for each in (owner, thief)] == [200, 401]
    assert (status_with(token), sign_in("reader", tries[1]).status_code) == (401, 200)
    admin.patch(f"accounts/{admin.user.pk}/", 400, site_admin=False)


def test_a_session_needs_its_csrf_token_and_a_script_needs_none(database):
    Member("reader", password=PASSWORD)
    browser = APIClient(enforce_csrf_checks=True)
    csrf = sign_in("reader", PASSWORD, browser).cookies["scansion_csrf"].value
    assert browser.post("/api/account/tokens/").status_code == 403
    old, new = (browser.post("/api/account/tokens/", headers={"X-CSRFToken": csrf}).json() for _ in range(2))
    assert [status_with(each["token"]) for each in (old, new)] == [200, 200]
    browser.delete(f"/api/account/tokens/{old['id']}/", headers={"X-CSRFToken": csrf})
    assert [status_with(each["token"]) for each in (old, new)] == [401, 200]
    assert new["token"] not in str(ApiToken.objects.values())
    assert APIClient().post("/api/session/", {"username": "reader", "password": PASSWORD}).status_code == 415


def test_changing_a_password_needs_the_old_one(database):
    member = Member("reader", password=PASSWORD)
    member.post("account/password/", 400, current="wrong", password="another long phrase")
    member.post("account/password/", current=PASSWORD, password="another long phrase")
    assert [sign_in("reader", each).status_code for each in (PASSWORD, "another long phrase")] == [400, 200]


@pytest.mark.parametrize("body", ["[" * 100_000, '"' + "x" * 2**21 + '"', "[]", "{"], ids=len)
def test_odd_bodies_are_refused_in_words(database, client, body):
    response = client.post("/api/session/", body, content_type="application/json")
    assert (response.status_code, bool(response.json()["detail"])) == (400, True)


def test_the_sample_is_made_once_says_it_is_made_up_and_fits_its_pages(admin):
    project = admin.post("sample/")
    assert (admin.post("sample/")["id"], project["pages"]) == (project["id"], 64)
    for page in Page.objects.select_related("book"):
        assert page.has_scan
        assert page.book.creator == "Made up for Scansion"
        boxes = page.with_layout().boxes
        assert ((boxes > 60) & (boxes < [page.width - 60, page.height - 60] * 2)).all(), page.text
