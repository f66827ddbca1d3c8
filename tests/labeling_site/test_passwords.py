"""A new password ends what the old one gave, and guessing is limited without keeping the owner out."""

import io

import pytest
from django.core.management import call_command
from rest_framework.test import APIClient

from labeling_site.accounts.guessing import TRIES_PER_GROUP, TRIES_PER_ORIGIN
from tests.support.accounts import browser_of, join, link_by, reset_route, script_of, sign_in, status_of
from tests.support.site import PASSWORD
from tests.support.team import Member, Team

NEW = "another long phrase"


@pytest.fixture
def reader(database):
    return Member("reader", password=PASSWORD, is_superuser=True)


def guess(times, address="127.0.0.1"):
    return [sign_in("reader", "wrong", APIClient(REMOTE_ADDR=address)).status_code for _ in range(times)]


def guess_from_everywhere():
    return [status for number in range(TRIES_PER_GROUP + 2) for status in guess(1, f"192.0.2.{number}")]


def test_the_command_ends_sessions_tokens_links_and_a_lockout(admin, reader, monkeypatch):
    browser = browser_of("reader")
    script = script_of(reader)
    links = [reset_route(admin, reader), reset_route(reader, admin)]
    links.append(f"/api/join/{link_by(reader, Team(admin, pages=1))}/")
    guess(TRIES_PER_ORIGIN)
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW)
    call_command("changepassword", "reader", stdout=io.StringIO())
    assert [status_of(browser), status_of(script)] == [401, 401]
    assert [APIClient().get(link).status_code for link in links] == [400, 400, 400]
    assert sign_in("reader", NEW).status_code == 200


def test_a_guesser_shuts_out_only_their_own_address(reader):
    assert guess(50, "192.0.2.1") == [400] * TRIES_PER_ORIGIN + [429] * (50 - TRIES_PER_ORIGIN)
    assert sign_in("reader", PASSWORD).status_code == 200
    assert sign_in("reader", PASSWORD, APIClient(REMOTE_ADDR="192.0.2.1")).status_code == 429


def test_many_addresses_share_a_limit_that_spares_a_known_browser(reader):
    known = browser_of("reader")
    known.delete("/api/session/")
    assert guess_from_everywhere() == [400] * TRIES_PER_GROUP + [429] * 2
    assert sign_in("reader", PASSWORD).status_code == 429
    assert sign_in("reader", PASSWORD, known).status_code == 200
    change = {"current": PASSWORD, "password": NEW}
    assert known.post("/api/account/password/", change, format="json").status_code == 204
    known.delete("/api/session/")
    guess_from_everywhere()
    assert sign_in("reader", NEW, known).status_code == 200


def test_a_known_browser_has_a_limit_too(reader):
    known = browser_of("reader")
    tries = [sign_in("reader", "wrong", known).status_code for _ in range(TRIES_PER_ORIGIN + 1)]
    assert tries == [400] * TRIES_PER_ORIGIN + [429]


def test_a_browser_is_known_only_to_its_own_account_and_password(reader):
    Member("other", password=PASSWORD)
    stale = browser_of("reader")
    others = browser_of("other")
    (mark,) = [cookie.value for name, cookie in others.cookies.items() if "browser" in name]
    others.cookies[f"scansion_browser_{reader.user.pk}"] = mark
    reader.post("account/password/", current=PASSWORD, password=NEW)
    guess(TRIES_PER_ORIGIN)
    assert [sign_in("reader", NEW, browser).status_code for browser in (stale, others)] == [429, 429]


def test_names_that_differ_in_case_are_one_in_any_script(admin):
    team = Team(admin, pages=1, name="Études")
    admin.post("projects/", 409, name="études")
    assert admin.patch(team.path, name="ÉTUDES")["name"] == "ÉTUDES"
    assert [join(link_by(admin, team), name)[1].status_code for name in ("Émile", "émile")] == [200, 409]
    assert sign_in("éMILE", PASSWORD).json()["user"]["username"] == "Émile"
