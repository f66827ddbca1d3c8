"""A class and a paid crowd, from the admin's link to the completion code."""

import pytest
from playwright.sync_api import expect

from tests.support.screens import all_saved, answer, task_on_screen
from tests.support.site import PASSWORD, Site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("crowd")) as site:
        site.start(workers=False)
        site.person = site.admin()
        site.project = f"projects/{site.person.post('sample/')['id']}/"
        site.key = site.person.get(site.project)["labels"][0]["key"]
        yield site


def test_a_student_joins_and_reads_the_guidelines_first(site, new_window):
    site.person.post(f"{site.project}guidelines/", base_version=0, text="A hymn is verse.", rules=[])
    window = new_window()
    window.goto(site.person.post(f"{site.project}cohorts/", name="Seminar", places=1)["link"])
    window.get_by_label("Username").fill("anna")
    window.get_by_label("Password").fill(PASSWORD)
    window.keyboard.press("Enter")
    expect(window.get_by_text("A hymn is verse.")).to_be_visible()
    window.get_by_role("button", name="I have read this").click()
    answer(window, site.key)
    expect(window.get_by_text("1 labelled")).to_be_visible()

    all_saved(window)
    (anna,) = [each for each in site.person.get(f"{site.project}members/") if each["username"] == "anna"]
    aside = f"{site.project}members/{anna['id']}/set-aside/"
    site.person.post(aside)
    answer(window, site.key)
    expect(window.get_by_text("Your work here has been set aside")).to_be_visible()
    site.person.request("DELETE", aside)
    window.reload()
    expect(window.get_by_text("2 labelled")).to_be_visible()


def test_an_answer_that_conflicts_in_a_second_tab_does_not_hide_the_code(site, new_window):
    link = site.person.post(f"{site.project}cohorts/", name="Tabs", places=1, quota=1, shared_code="C0DE")["link"]
    first = new_window()
    first.goto(link + "?worker=two-tabs")
    first.get_by_role("button", name="Begin").click()
    first.get_by_role("button", name="I have read this").click()
    second = first.context.new_page()
    second.goto(first.url)
    assert task_on_screen(second) == answer(first, site.key)
    expect(first.get_by_label("Your completion code")).to_have_value("C0DE")
    answer(second, site.person.get(site.project)["labels"][1]["key"])
    expect(second.get_by_text("1 answer not saved")).to_be_visible()
    expect(second.get_by_label("Your completion code")).to_have_value("C0DE")


def test_the_next_person_at_a_browser_cannot_go_on_as_a_worker_who_signed_out(site, new_window):
    link = site.person.post(f"{site.project}cohorts/", name="Shared", places=2, quota=1)["link"] + "?worker=leaver"
    window = new_window()
    window.goto(link)
    window.get_by_role("button", name="Begin").click()
    expect(window.get_by_role("button", name="I have read this")).to_be_visible()
    window.goto(f"{site.url}/account")
    window.get_by_role("button", name="Sign out").click()
    window.get_by_role("button", name="Sign out for good").click()
    expect(window.get_by_label("Password")).to_be_visible()
    window.goto(link)
    window.get_by_role("button", name="Begin").click()
    expect(window.get_by_text("This id has joined already")).to_be_visible()


def test_a_worker_keeps_their_place_earns_a_code_and_is_set_aside(site, new_window):
    admin = new_window(site.person, site)
    admin.goto(f"{site.url}/{site.project}people")
    admin.get_by_role("button", name="New link for many").click()
    admin.get_by_role("dialog").get_by_label("Name").fill("Study")
    admin.get_by_label("Places").fill("1")
    admin.get_by_label("They are paid workers").check()
    admin.get_by_label("Give a completion code after").fill("2")
    admin.get_by_role("button", name="Make the link").click()
    link = admin.get_by_label("Link for up to 1 annotator").input_value() + "?PROLIFIC_PID=5f3a&STUDY_ID=9"

    worker = new_window()
    worker.goto(link)
    worker.get_by_role("button", name="Begin").dblclick()
    worker.get_by_role("button", name="I have read this").click()
    answer(worker, site.key)
    expect(worker.get_by_text("1 of 2 labelled")).to_be_visible()
    worker.context.clear_cookies()
    worker.goto(link)
    worker.get_by_role("button", name="Go on").click()
    answer(worker, site.key)
    code = worker.get_by_label("Your completion code").input_value()
    worker.reload()
    expect(worker.get_by_label("Your completion code")).to_have_value(code)
    worker.goto(f"{site.url}/account")
    expect(worker.get_by_text("You have none.")).to_be_visible()

    admin.reload()
    expect(admin.get_by_role("row", name="5f3a")).to_contain_text(code)
    username = site.person.get(f"{site.project}workers/")[-1]["username"]
    member = admin.locator(".members").get_by_role("row", name=username)
    member.get_by_role("button", name="Set work aside").click()
    expect(admin.get_by_role("dialog")).to_contain_text("Their 2 answers")
    admin.get_by_role("button", name="Set it aside").click()
    expect(admin.get_by_role("row", name="5f3a")).to_contain_text("set aside")
    worker.goto(site.url)
    expect(worker.get_by_role("heading", name="set aside")).to_be_visible()
    member.get_by_role("button", name="Bring back").click()
    admin.get_by_role("button", name="Bring it back").click()
    expect(admin.get_by_role("row", name="5f3a")).not_to_contain_text("set aside")
