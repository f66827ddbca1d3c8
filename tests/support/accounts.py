"""Clients with real sessions and tokens, which a forced sign-in would not test."""

from rest_framework.test import APIClient

from tests.support.site import PASSWORD


def join(token, username, password=PASSWORD):
    browser = APIClient()
    return browser, browser.post(f"/api/join/{token}/", {"username": username, "password": password}, format="json")


def sign_in(username, password, browser=None):
    return (browser or APIClient()).post("/api/session/", {"username": username, "password": password}, format="json")


def browser_of(username):
    browser = APIClient()
    assert sign_in(username, PASSWORD, browser).status_code == 200
    return browser


def script_of(member):
    return APIClient(headers={"Authorization": f"Token {member.post('account/tokens/')['token']}"})


def status_of(client, path="projects/"):
    return client.get(f"/api/{path}").status_code


def link_by(maker, team, role="annotator", **fields):
    """The secret of a new invitation."""
    return maker.post(team.path + "invitations/", role=role, **fields)["link"].rsplit("/", 1)[1]


def reset_route(admin, member):
    return f"/api/reset/{admin.post(f'accounts/{member.user.pk}/reset-link/')['link'].rsplit('/', 1)[1]}/"
