"""Roles, accounts and downloads, on screen."""

import pytest
from playwright.sync_api import expect

from tests.support.site import PASSWORD, Site

PHONE = {"width": 360, "height": 740}
LONG_NAME = "a.reader.with.a.long.name@example.org"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("people")) as site:
        site.start(workers=False)
        site.person = site.admin()
        site.project = f"projects/{site.person.post('sample/')['id']}/"
        yield site


def link(site, role="annotator"):
    return site.person.post(f"{site.project}invitations/", role=role)["link"]


def role_of(site, name):
    return next(each["role"] for each in site.person.get(f"{site.project}members/") if each["username"] == name)


def opened(site, new_window, path, person=None):
    window = new_window(person or site.person, site)
    window.goto(f"{site.url}/{path}")
    return window


def test_a_role_changes_only_once_it_is_confirmed(site, new_window):
    site.join(link(site), "anna")
    link(site)
    window = opened(site, new_window, f"{site.project}people")
    expect(window.get_by_role("row", name="site admin").get_by_role("button")).to_have_count(0)
    expect(window.get_by_text("made by admin").first).to_be_visible()
    expect(window.get_by_text("cannot see Poems found or Search")).to_be_visible()

    window.get_by_label("Role of anna").press("ArrowDown")
    window.get_by_role("button", name="Change role").click()
    expect(window.get_by_role("dialog")).to_contain_text("can export them all")
    assert role_of(site, "anna") == "annotator"
    window.get_by_role("button", name="Make a researcher").click()
    expect(window.get_by_role("dialog")).to_have_count(0)
    assert role_of(site, "anna") == "researcher"


def test_an_invitation_says_what_the_role_hides(site, new_window):
    scholar = site.join(link(site, "researcher"), "scholar")
    window = new_window(scholar, site)
    window.goto(link(site))
    expect(window.get_by_text("cannot see Poems found or Search")).to_be_visible()


def test_someone_is_removed_and_disabled_from_a_phone(site, new_window):
    person = site.join(link(site), LONG_NAME)
    for path, action, standing in ((f"{site.project}people", "Remove", "removed"), ("account", "Disable", "disabled")):
        window = opened(site, new_window, path)
        window.set_viewport_size(PHONE)
        window.on("dialog", lambda dialog: dialog.accept())
        row = window.get_by_role("row", name=LONG_NAME)
        button = row.get_by_role("button", name=action, exact=True)
        expect(button).to_be_visible()
        assert button.evaluate("(button) => (card => card.scrollWidth <= card.clientWidth)(button.closest('.card'))")
        button.click()
        expect(row).to_contain_text(standing)
    assert person.http.get(f"{person.api}projects/").status_code == 401


def test_an_export_after_the_session_ends_says_so(site, new_window):
    window = opened(site, new_window, f"{site.project}export", site.join(link(site, "researcher"), "exporter"))
    export = window.get_by_role("link", name="labels.csv")
    expect(export).to_be_visible()
    window.context.clear_cookies()
    export.click()
    expect(window.get_by_role("alert")).to_contain_text("You are signed out")
    window.get_by_role("button", name="Sign in").click()
    window.get_by_label("Username").fill("exporter")
    window.get_by_label("Password").fill(PASSWORD)
    window.keyboard.press("Enter")
    with window.expect_download() as download:
        export.click()
    assert download.value.suggested_filename.endswith("labels.csv")
    assert "annotator" in download.value.path().read_text()

    window.context.set_offline(True)
    export.click()
    expect(window.get_by_role("alert")).to_contain_text("cannot be reached")


def test_taking_a_collection_back_asks_first(site, new_window):
    owner = site.join(link(site, "admin"), "owner")
    window = opened(site, new_window, f"{site.project}settings", owner)
    expect(window.locator("[name=collections]")).to_be_disabled()
    window.get_by_role("button", name="Save the project").click()
    expect(window.get_by_text("Saved.")).to_be_visible()

    window = opened(site, new_window, f"{site.project}settings")
    window.locator("[name=collections]").uncheck()
    window.get_by_role("button", name="Save the project").click()  # Playwright declines the question
    expect(window.get_by_text("Nothing was saved.")).to_be_visible()
    assert site.person.get(site.project)["pages"] == 64
