"""Deciding pages without losing work, and keeping colleagues' answers from an admin who labels."""

from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.support import files
from tests.support.site import Site


@pytest.fixture(scope="module")
def site(tmp_path_factory, chromium_path):
    folder = tmp_path_factory.mktemp("site")
    with Site(folder).start(workers=False) as running:
        books = {"x_djvu.xml": files.djvu(*map(files.prose, range(2)))}
        running.command("import_books", files.write(folder / "books", books), "--collection", "Books")
        running.person = running.admin()
        yield running


class Project:
    """Each of its pages wants two people."""

    def __init__(self, site, name, **settings):
        made = site.person.post("projects/", name=name, collections=[1], overlap_share=1, **settings)
        self.site = site
        self.name = name
        self.path = f"projects/{made['id']}/"
        self.url = f"{site.url}/{self.path}"
        self.labels = {label["name"]: label["id"] for label in made["labels"]}

    def join(self, name):
        link = self.site.person.post(self.path + "invitations/", role="annotator")["link"]
        return self.site.join(link, f"{name}-{self.name}")

    def answer(self, person, task=None, **answer):
        task = task or person.post(self.path + "next/", preload=0)["tasks"][0]
        person.post(self.path + "annotations/", id=str(uuid4()), task=task["id"], preload=0, **answer)
        return task

    def case(self, task):
        return self.site.person.get(f"{self.path}cases/{task['item']}/")


def disputed_page(site, name):
    project = Project(site, name)
    task = project.answer(project.join("ann"), label=project.labels["POETRY"])
    project.answer(project.join("ben"), label=project.labels["PROSE"])
    return project, task


def test_an_admin_who_labels_must_ask_to_see_a_colleagues_answer(site, new_window):
    project = Project(site, "blind")
    project.answer(project.join("ann"), label=project.labels["POETRY"], comment="It rhymes")
    window = new_window(site.person, site)
    for tab in ("adjudication?shelf=single", "answers"):
        window.goto(project.url + tab)
        expect(window.get_by_text("Others’ answers to 1 page are hidden")).to_be_visible()
        expect(window.locator(".entries")).not_to_contain_text("POETRY")
    assert site.query("SELECT 1 FROM annotations_feedback") == []

    window.get_by_role("button", name="Show them").click()
    expect(window.get_by_text("It rhymes")).to_be_visible()
    project.answer(site.person, label=project.labels["POETRY"])
    assert site.person.get(project.path + "agreement/")["overall"]["scores"]["pages"] == 0


def test_unsaved_decisions_outlast_a_new_comment_and_a_changed_answer(site, new_window):
    project = Project(site, "spans", template="poetry-entities")
    site.person.post(project.path + "guidelines/", base_version=0, rules=[{"kind": "ignore", "text": "Epithets"}])
    ann = project.join("ann")
    ben = project.join("ben")
    task = ann.post(project.path + "next/", preload=0)["tasks"][0]
    tokens = site.person.get(f"pages/{task['item']}/words/")["tokens"]
    first, second, third = (
        {"start": start, "end": end, "label": project.labels["PER"], "note": "a name"} for start, end in tokens[0:6:2]
    )
    project.answer(ann, task, spans=[first, second])
    project.answer(ben, spans=[])

    window = new_window(site.person, site)
    window.goto(f"{project.url}adjudication/{task['item']}")
    expect(window.get_by_role("heading", name="Missed 1 of 2")).to_be_visible()
    window.get_by_role("button", name="Ambiguous").click()
    window.keyboard.press("1")
    expect(window.get_by_role("button", name="1 still to decide")).to_be_visible()

    project.answer(ann, task, spans=[first, second], base_revision=1, comment="Both are names")
    window.reload()
    expect(window.get_by_text("This is your unsaved decision")).to_be_visible()
    expect(window.get_by_role("button", name="1 still to decide")).to_be_visible()
    window.keyboard.press("2")

    project.answer(ann, task, spans=[first, second, third], base_revision=2)
    window.get_by_role("button", name="Save 1 span as gold").click()
    expect(window.get_by_role("alert")).to_contain_text("An answer to this page has changed")
    window.get_by_role("button", name="Reload").click()
    expect(window.get_by_role("heading", name="Missed 3 of 3")).to_be_visible()
    window.keyboard.press("2")
    window.get_by_role("button", name="Save 1 span as gold").click()
    expect(window.get_by_text("Nothing waits for a decision")).to_be_visible()
    case = project.case(task)
    assert (case["gold"]["spans"], case["disputes"][0]["citation"]["cause"]) == (
        [first | {"unsure": False, "text_changed": False, "link": "", "attributes": {}, "relations": []}],
        "ambiguous",
    )


def test_a_decision_whose_reply_is_lost_is_saved_once_when_tried_again(site, new_window):
    project, task = disputed_page(site, "lost")
    window = new_window(site.person, site)
    window.goto(f"{project.url}adjudication/{task['item']}")
    window.get_by_role("button", name="POETRY ann").click()

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    window.route("**/gold/", lose_the_reply, times=1)
    window.get_by_role("button", name="Save as POETRY").click()
    expect(window.get_by_role("alert")).to_contain_text("cannot be reached")
    saved = project.case(task)["gold"]
    window.get_by_role("button", name="Save as POETRY").click()
    expect(window.get_by_text("Nothing waits for a decision")).to_be_visible()
    assert project.case(task)["gold"] == saved


def test_on_a_phone_the_labels_have_room_and_an_unsaved_decision_can_be_discarded(site, new_window):
    project, task = disputed_page(site, "phone")
    window = new_window(site.person, site)
    window.set_viewport_size({"width": 390, "height": 760})
    window.goto(f"{project.url}adjudication/{task['item']}")
    labels = window.locator(".labels")
    expect(labels.get_by_role("button", name="LYRICS")).to_be_in_viewport(ratio=1)
    assert labels.evaluate("each => each.scrollHeight <= each.clientHeight")
    assert window.evaluate("document.documentElement.scrollWidth") == 390
    labels.get_by_role("button", name="BLANK").click()
    expect(window.get_by_role("button", name="Save as BLANK")).to_be_in_viewport(ratio=1)

    window.reload()
    window.get_by_role("button", name="Discard").click()
    expect(window.get_by_role("button", name="Save as gold")).to_be_visible()


def test_a_double_click_decides_one_page(site, new_window):
    project = Project(site, "double")
    ann = project.join("ann")
    first, second = (project.answer(ann, label=project.labels["PROSE"]) for _ in range(2))
    window = new_window(site.person, site)
    window.goto(f"{project.url}adjudication/{first['item']}?shelf=single")
    window.get_by_role("button", name="Save as PROSE").click()
    expect(window.locator(f"[data-case='{second['item']}']")).to_be_visible()
    window.mouse.down(click_count=2)
    window.mouse.up(click_count=2)
    window.get_by_role("link", name="Adjudication").click()
    expect(window.get_by_role("button", name="Decided 1")).to_be_visible()
    assert project.case(second)["gold"] is None
