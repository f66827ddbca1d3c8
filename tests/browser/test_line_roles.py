"""Line roles in the browser: labelling by keyboard and mouse, adjudication, practice and retraining."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.support import files
from tests.support.poems import FERRY, set_in
from tests.support.screens import all_saved, answer, task_on_screen
from tests.support.services import wait_until
from tests.support.site import Site

SUGGESTED = ["Title", "Poem starts", *["Verse"] * 7]


@pytest.fixture(scope="module")
def site(tmp_path_factory, chromium_path):
    folder = tmp_path_factory.mktemp("site")
    book = {"p.hocr": files.hocr(set_in(FERRY, "THE FERRY.")), "p.png": files.image(250, (files.WIDTH, files.HEIGHT))}
    with Site(folder).start_lightly() as running:
        running.command("import_books", files.write(folder / "ferry", book), "--collection", "Odes")
        wait_until(lambda: not running.unfinished_jobs(), "the poems are found")
        yield running


def press(window, keys):
    for key in keys.split():
        window.keyboard.press(key)


def test_two_people_give_roles_and_an_admin_decides_the_lines_that_differ(site, new_window):
    admin = site.admin()
    project = admin.post("projects/", name="Roles", collections=[1], template="line-roles", overlap_share=1)
    path = f"projects/{project['id']}/"
    anna, ben, cara = (
        site.join(admin.post(path + "invitations/", role="annotator")["link"], name) for name in ("anna", "ben", "cara")
    )

    window = new_window(anna, site)
    window.goto(f"{site.url}/{path}label")
    expect(window.locator(".role-name")).to_have_text(SUGGESTED)
    answer(window, "Enter")
    all_saved(window)

    window = new_window(ben, site)
    window.goto(f"{site.url}/{path}label")
    task_on_screen(window)
    lines = window.get_by_role("option")
    lines.nth(5).click()
    press(window, "Shift+End p Home a u")
    lines.nth(7).drag_to(lines.nth(8))
    window.get_by_role("button", name="Note").click()
    changed = [*SUGGESTED[:5], "Poem starts", "Verse", "Note", "Note"]
    expect(window.locator(".role-name")).to_have_text(changed)
    all_saved(window)
    window.reload()
    expect(window.locator(".role-name")).to_have_text(changed)
    answer(window, "Enter")
    all_saved(window)
    assert ben.post(path + "next/")["drafts"] == []

    window = new_window(admin, site)
    window.goto(f"{site.url}/{path}agreement")
    expect(window.get_by_text("All measures compare 9 lines.")).to_be_visible()
    expect(window.get_by_text("2 had suggestions on screen")).to_be_visible()
    window.goto(f"{site.url}/{path}adjudication")
    window.get_by_role("link", name="leaf").click()
    expect(window.locator(".role-name")).to_have_text(["Undecided"] * 3)
    press(window, "Enter 2 Shift+ArrowDown 1 =")
    expect(window.locator(".role-name")).to_have_text(["Poem starts", "Verse", "Verse"])
    press(window, "Enter")
    wait_until(lambda: len(site.query("SELECT id FROM corpus_poem")) == 2, "the poem is split")
    settled = admin.request("GET", path + "export/settled-lines.csv").content.decode("utf-8-sig")
    assert [row["role"] for row in csv.DictReader(io.StringIO(settled))].count("poem-start") == 2

    window.goto(f"{site.url}/{path}model")
    window.get_by_role("button", name="Retrain now").click()
    expect(window.get_by_role("button", name="Find the poems again with model 1")).to_be_visible()

    (member,) = site.query(
        "SELECT m.id FROM annotations_membership m JOIN auth_user u ON u.id = m.user_id WHERE u.username = 'cara'"
    )
    admin.post(path + "batches/", name="Practice", source="practice", people=list(member))
    window = new_window(cara, site)
    window.goto(f"{site.url}/{path}label")
    expect(window.locator(".role-name")).to_have_text(["Other"] * 9)
    press(window, "t Shift+End p Enter")
    expect(window.get_by_text("you said Verse")).to_have_count(1)
