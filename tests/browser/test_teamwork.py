"""Batches, practice and guidelines on screen, and what all forms share."""

import uuid
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.support import files
from tests.support.screens import answer, open_tab
from tests.support.site import Site

_numbers = count(1)


@pytest.fixture(scope="module")
def site(tmp_path_factory, chromium_path):
    folder = tmp_path_factory.mktemp("site")
    with Site(folder).start(workers=False) as running:
        books = {f"{name}_djvu.xml": files.djvu(*map(files.prose, range(3))) for name in "xyz"}
        running.command("import_books", files.write(folder / "books", books), "--collection", "Books")
        running.person = running.admin()
        yield running


class Project:
    def __init__(self, site, new_window):
        self.site = site
        self.admin = site.person
        made = self.admin.post("projects/", name=f"Project {next(_numbers)}", collections=[1], batches_only=True)
        self.path = f"projects/{made['id']}/"
        self.labels = {label["name"]: label["id"] for label in made["labels"]}
        self.window = new_window(self.admin, site)

    def open(self, tab=""):
        self.window.goto(f"{self.site.url}/{self.path}{tab}")
        return self.window

    def add(self, name):
        return self.site.join(self.admin.post(self.path + "invitations/", role="annotator")["link"], name)

    def batch(self, *people, **fields):
        members = {member["username"]: member["id"] for member in self.admin.get(self.path + "members/")}
        ids = [members[person.username] for person in people]
        return self.admin.post(self.path + "batches/", people=ids, **{"name": "First", "source": "mix"} | fields)

    def work(self, person, pages, **content):
        done = []
        for _ in range(pages):
            (task,) = person.post(self.path + "next/", preload=0)["tasks"]
            person.post(self.path + "annotations/", id=str(uuid.uuid4()), task=task["id"], preload=0, **content)
            done.append(task)
        return done

    def decide(self, task, known):
        route = f"{self.path}cases/{task['item']}/"
        case = self.admin.get(route)
        gold = case["gold"] and case["gold"]["id"]
        self.admin.post(route + "gold/", basis=case["basis"], base_gold=gold, label=self.labels["POETRY"], known=known)


@pytest.fixture
def project(site, new_window):
    return Project(site, new_window)


def test_a_batch_that_has_lost_pages_says_so_and_is_not_finished(site, project):
    folder = files.write(site.folder / "mistake", {"mistake_djvu.xml": files.djvu(*map(files.prose, range(2)))})
    site.command("import_books", folder, "--collection", "Books")
    project.batch(project.admin, source="list", list_text="x\nmistake")
    (book,) = site.query("SELECT id FROM corpus_book WHERE identifier = 'mistake'")[0]
    project.admin.request("DELETE", f"books/{book}/")
    project.work(project.admin, 3, label=project.labels["PROSE"])
    card = project.open("batches").get_by_role("region", name="First")
    expect(card.get_by_role("heading")).to_contain_text("incomplete")
    expect(card).to_contain_text("It lacks 2 of its 5 planned answers, and 2 of its 5 pages.")
    expect(card).to_contain_text("3 of 5 answers")


def test_reassign_ticks_only_the_people_of_the_batch(project):
    giver, taker, _ = map(project.add, ["giver", "taker", "outsider"])
    project.batch(giver, taker, pages=4)
    window = project.open("batches")
    window.get_by_role("row", name="giver").get_by_role("button", name="Reassign").click()
    expect(window.get_by_label("taker")).to_be_checked()
    expect(window.get_by_label("outsider")).not_to_be_checked()
    window.get_by_role("button", name="Share out 2 pages").click()
    expect(window.get_by_text("2 pages moved.")).to_be_visible()


def test_offering_skipped_pages_says_who_got_them(project):
    project.add("second")
    project.batch(project.admin, pages=1)
    project.work(project.admin, 1, status="skipped")
    window = project.open()
    window.get_by_role("button", name="Offer skipped pages").click()
    expect(window.get_by_text("1 page went to second, as “Batch 2”.")).to_be_visible()


def test_two_of_three_pass_a_mark_of_67_and_an_unmarked_page_does_not_count(site, project, new_window):
    project.batch(project.admin, pages=4)
    known = project.work(project.admin, 4, label=project.labels["POETRY"])
    for task in known:
        project.decide(task, known=True)
    learner = project.add("learner")
    project.batch(learner, name="Practice", source="practice", pass_mark=0.67)
    project.work(learner, 2, label=project.labels["POETRY"])
    project.work(learner, 1, label=project.labels["PROSE"])
    window = new_window(learner, site)
    window.goto(f"{site.url}/{project.path}label")
    expect(window.locator("[data-ready=true]")).to_be_visible()
    project.decide(known[-1], known=False)
    answer(window, "r")
    expect(window.get_by_text("it does not count for or against you")).to_be_visible()
    expect(window.get_by_text("You scored 67%, and may go on")).to_be_visible()
    window.goto(site.url)
    expect(window.get_by_text("scored 67%", exact=True)).to_be_visible()
    expect(project.open("batches").get_by_role("region", name="Practice")).to_contain_text("1 of its 4 pages")


def test_saved_goes_when_the_form_is_edited_again(project):
    window = project.open("settings")
    form = window.locator("form", has=window.get_by_role("button", name="Save the project"))
    form.get_by_role("button", name="Save the project").click()
    expect(form.get_by_text("Saved.")).to_be_visible()
    form.get_by_label("Instructions").fill("Read each page twice")
    expect(form.get_by_text("Saved.")).to_have_count(0)


def slow_double_click(window, button, between):
    """The server answers before the second click."""
    button.hover()
    window.mouse.down()
    window.mouse.up()
    expect(between).to_be_visible()
    button.hover()
    window.mouse.down(click_count=2)
    window.mouse.up(click_count=2)


def test_a_double_click_does_one_thing(project):
    project.batch(project.admin, pages=2)
    sent = []
    project.window.on("request", lambda request: request.method == "PATCH" and sent.append(request.url))

    window = project.open("batches")
    toggle = window.get_by_role("region", name="First").get_by_role("button").first
    slow_double_click(window, toggle, between=window.get_by_role("button", name="Resume"))
    open_tab(window, "Set up", "Settings")
    slow_double_click(window, window.get_by_role("button", name="Save the project"), window.get_by_text("Saved."))
    window.reload()
    assert len(sent) == 2


def test_the_guidelines_editor_keeps_its_note_shows_lists_and_names_a_refused_rule(project):
    project.admin.post(project.path + "guidelines/", base_version=0, rules=[{"kind": "include", "text": "Rhyme"}])
    window = project.open("guidelines")
    window.get_by_role("button", name="Edit", exact=True).click()
    window.get_by_role("button", name="Add a rule").click()
    new = window.get_by_role("listitem", name="New rule 1")
    new.get_by_label("Rule", exact=True).fill("Sung verse:\n- hymns\n- études")
    new.get_by_label("Examples").fill("x" * 1001)
    window.get_by_label("Why it changed").fill("Songs were missed")
    window.reload()
    expect(window.get_by_label("Why it changed")).to_have_value("Songs were missed")
    window.get_by_role("button", name="Publish version 2").click()
    expect(window.get_by_role("alert")).to_contain_text("New rule 1, example 1")
    new.get_by_label("Examples").fill("Abide with me")
    window.get_by_role("button", name="Publish version 2").click()
    expect(window.get_by_role("button", name="Version 2")).to_contain_text("Songs were missed")
    window.get_by_label("Search the guidelines").fill("ETUDES")
    expect(window.locator(".rule li")).to_have_text(["hymns", "études"])
