"""Work is neither lost nor saved wrongly, whatever happens between a key and the server."""

import json
import uuid

import pytest
from playwright.sync_api import expect

from tests.support import files
from tests.support.screens import all_saved, answer, task_on_screen
from tests.support.site import Site

TEXT = "Ann met Bob Lee in Rome"
PHONE = {"width": 375, "height": 667}


@pytest.fixture(scope="module")
def site(tmp_path_factory, chromium_path):
    folder = tmp_path_factory.mktemp("site")
    files.write(folder / "in", {"a.txt": "\f".join(f"{TEXT} on day {day}" for day in range(6))})
    with Site(folder).start(workers=False) as running:
        running.command("import_books", folder / "in", "--collection", "Books")
        running.person = running.admin()
        yield running


class Project:
    def __init__(self, site, new_window, **settings):
        made = site.person.post("projects/", **{"collections": [1], "overlap_share": 0, "seed": 1} | settings)
        self.site = site
        self.new_window = new_window
        self.path = f"projects/{made['id']}/"
        self.url = f"{site.url}/{self.path}label"
        self.export = "spans" if made["kind"] == "span" else "labels"
        self.labels = {label["name"]: label["id"] for label in made["labels"]}

    def window(self, person=None):
        """In a browser of its own."""
        window = self.new_window(person or self.site.person, self.site)
        window.goto(self.url)
        return window

    def open(self, person=None):
        window = self.window(person)
        task_on_screen(window)
        return window

    def invite(self, name):
        invitation = self.site.person.post(f"{self.path}invitations/", role="annotator")
        return self.site.join(invitation["link"], name)

    def rows(self):
        lines = self.site.person.request("GET", f"{self.path}export/{self.export}.jsonl").text.splitlines()
        return [json.loads(line) for line in lines]

    def saved_labels(self):
        return [row["label"] for row in self.rows()]

    def saved_words(self):
        return [[row["text"][span["start"] : span["end"]] for span in row["spans"]] for row in self.rows()]


@pytest.fixture
def pages(site, new_window, request):
    return Project(site, new_window, name=request.node.name)


@pytest.fixture
def spans(site, new_window, request):
    return Project(site, new_window, name=request.node.name, template="poetry-entities")


def press(window, keys):
    for key in keys.split():
        window.keyboard.press(key)


def mark(window, word):
    """As a person."""
    window.locator(".span-text").focus()
    press(window, "Home " + "ArrowRight " * TEXT.split().index(word) + "p")


def shows_spans(window, count):
    expect(window.locator(".underline:not([data-suggested=true])")).to_have_count(count)


def double_click(window, button):
    """Slowly enough that the next page is ready for the second click."""
    button.hover()
    for count in (1, 2):
        window.mouse.down(click_count=count)
        window.mouse.up(click_count=count)
        task_on_screen(window)


def reopen_from_history(window, name):
    window.keyboard.press("h")
    window.get_by_role("dialog").get_by_role("button", name=name).first.click()


def test_a_double_click_or_a_held_enter_on_a_label_answers_one_page(pages):
    window = pages.open()
    double_click(window, window.get_by_role("button", name="R PROSE"))
    window.get_by_role("button", name="I INDEX").focus()
    for _ in range(3):
        window.keyboard.down("Enter")
        task_on_screen(window)
    all_saved(window)
    assert pages.saved_labels() == ["PROSE", "INDEX"]


def test_a_double_click_on_done_answers_one_page_and_quick_keys_one_each(spans):
    window = spans.open()
    window.wait_for_load_state("networkidle")
    mark(window, "met")
    double_click(window, window.get_by_role("button", name="Done"))
    all_saved(window)
    assert spans.saved_words() == [["met"]]
    press(window, "0 0")
    expect(window.get_by_text("3 labelled")).to_be_visible()


def test_undo_walks_back_past_a_change_made_from_the_history(pages):
    window = pages.open()
    first = answer(window, "p")
    all_saved(window)
    window.reload()
    task_on_screen(window)
    reopen_from_history(window, "POETRY")
    expect(window.get_by_text("Your answer was POETRY")).to_be_visible()
    answer(window, "t")
    press(window, "u u")
    expect(window.get_by_text("You took back your answer")).to_be_visible()
    all_saved(window)
    assert (task_on_screen(window), pages.saved_labels()) == (first, [])


def test_a_tab_stops_when_someone_else_signs_in_and_goes_on_when_its_person_is_back(pages, site):
    ann = pages.invite("ann")
    window = pages.open(ann)
    expect(window.locator(".workbench-bar")).to_contain_text("ann")
    window.context.add_cookies([{"name": k, "value": v, "url": site.url} for k, v in site.person.cookies.items()])
    window.keyboard.press("p")
    expect(window.get_by_role("alert")).to_contain_text("working as ann, but admin has since signed in")
    assert pages.saved_labels() == []
    window.context.add_cookies([{"name": k, "value": v, "url": site.url} for k, v in ann.cookies.items()])
    expect(window.get_by_text("1 labelled")).to_be_visible()
    assert [(row["annotator"], row["label"]) for row in pages.rows()] == [("ann", "POETRY")]


def test_a_draft_comes_back_after_its_page_went_to_a_colleague(spans, site):
    window = spans.open()
    task = task_on_screen(window)
    mark(window, "Ann")
    all_saved(window)
    for batches_only in (True, False):  # which frees the pages in hand, as a lease does when it runs out
        site.person.request("PATCH", spans.path, json={"batches_only": batches_only})
    colleague = spans.invite("colleague")
    while hand := colleague.post(f"{spans.path}next/")["tasks"]:
        colleague.post(f"{spans.path}annotations/", id=str(uuid.uuid4()), task=hand[0]["id"])
    assert len(spans.rows()) == 6
    mark(window, "Rome")
    all_saved(window)
    window.reload()
    shows_spans(window, 2)
    assert answer(window, "Enter") == task
    all_saved(window)
    assert ["Ann", "Rome"] in spans.saved_words()


def test_a_draft_on_an_answered_page_is_called_one_until_it_is_discarded(spans):
    window = spans.open()
    mark(window, "met")
    first = answer(window, "Enter")
    all_saved(window)
    reopen_from_history(window, "1 span")
    shows_spans(window, 1)
    mark(window, "in")
    press(window, "Escape Escape")
    all_saved(window)
    expect(window.get_by_role("button", name="1 draft")).to_be_visible()
    window.keyboard.press("b")
    shows_spans(window, 2)

    other = spans.open()
    reopen_from_history(other, "Draft, with 2 spans")
    expect(other.get_by_text("not yet part of your saved answer")).to_be_visible()
    other.get_by_role("button", name="Discard the draft").click()
    shows_spans(other, 1)
    all_saved(other)
    assert spans.site.person.get(f"{spans.path}tasks/{first}/")["draft"] is None
    other.get_by_role("button", name="Bring it back").click()
    shows_spans(other, 2)
    answer(other, "Enter")
    all_saved(other)
    assert spans.saved_words() == [["met", "in"]]


def test_two_browsers_add_to_one_draft_and_an_answer_drops_nothing_unseen(spans):
    one = spans.open()
    other = spans.open()
    mark(one, "Ann")
    mark(one, "met")
    all_saved(one)
    mark(other, "Rome")
    shows_spans(other, 3)
    answer(one, "Enter")
    expect(one.get_by_role("button", name="1 draft")).to_be_visible()
    assert spans.saved_words() == [["Ann", "met"]]

    mark(other, "in")
    expect(other.get_by_text("answered this page in another window")).to_be_visible()
    answer(other, "Enter")
    all_saved(other)
    assert spans.saved_words() == [["Ann", "met", "in", "Rome"]]


def test_two_answers_to_one_page_are_told_apart_by_their_words(spans):
    one = spans.open()
    other = spans.open()
    other.context.set_offline(True)
    for window, word in ((one, "met"), (other, "in")):
        mark(window, word)
        answer(window, "Enter")
    all_saved(one)
    other.context.set_offline(False)
    other.get_by_role("button", name="1 answer not saved").click()
    expect(other.get_by_text("Only in the saved: met (PER)")).to_be_visible()
    expect(other.get_by_text("Only in the unsent: in (PER)")).to_be_visible()


def test_a_comment_on_a_page_from_the_history_reaches_another_browser(pages):
    window = pages.open()
    answer(window, "p")
    all_saved(window)
    reopen_from_history(window, "POETRY")
    window.keyboard.press("c")
    window.keyboard.type("or a hymn?")
    with window.expect_response("**/draft/"):
        window.locator("a.back-link").click()
    other = pages.open()
    reopen_from_history(other, "Draft")
    expect(other.get_by_role("textbox", name="Comment")).to_have_value("or a hymn?")


def test_a_resized_or_rejected_suggestion_is_not_offered_again(spans):
    window = spans.open()
    for word in ("Ann", "Bob", "Rome"):
        mark(window, word)
    answer(window, "Enter")
    expect(window.get_by_text("3 suggestions")).to_be_visible()
    press(window, "Space Delete .")
    expect(window.get_by_text("1 suggestion")).to_be_visible()
    all_saved(window)
    window.reload()
    expect(window.get_by_text("1 suggestion")).to_be_visible()
    other = spans.open()
    expect(other.get_by_text("1 suggestion")).to_be_visible()
    other.keyboard.press("Shift+Space")
    answer(other, "Enter")
    all_saved(other)
    assert spans.saved_words()[1] == ["Bob Lee", "Rome"]


def test_a_draft_that_an_earlier_version_left_in_the_browser_is_taken_up(spans, site):
    window = spans.open()
    user = site.person.get("session/")["user"]
    task = task_on_screen(window)
    rome = {"start": 19, "end": 23, "label": spans.labels["LOC"], "note": "", "unsure": False}
    for name, value in ((f"spans/{task}/0", json.dumps([rome])), (f"comment/{task}", "the city")):
        window.evaluate(
            "(item) => localStorage.setItem(...item)", [f"scansion/{user['id']}@{user['joined']}/{name}", value]
        )
    window.reload()
    answer(window, "Enter")
    all_saved(window)
    assert (spans.saved_words(), spans.rows()[0]["comment"]) == ([["Rome"]], "the city")


def test_screens_that_found_no_connection_load_by_themselves(pages, site):
    window = pages.new_window(site.person, site)
    for route, url, failed, loaded in (
        ("**/api/**", pages.url, "No connection", "All saved"),
        ("**/api/collections/", f"{site.url}/library", "cannot be reached", "Books"),
    ):
        window.route(route, lambda request: request.abort())
        window.goto(url)
        expect(window.get_by_text(failed)).to_be_visible()
        window.unroute(route)
        expect(window.get_by_text(loaded, exact=loaded == "Books")).to_be_visible()


def test_a_removed_member_is_told_and_their_unsent_work_is_kept(pages, site):
    leaver = pages.invite("leaver")
    window = pages.open(leaver)
    [member] = [each for each in site.person.get(f"{pages.path}members/") if each["username"] == "leaver"]
    site.person.request("PATCH", f"{pages.path}members/{member['id']}/", json={"active": False})
    window.keyboard.press("p")
    expect(window.get_by_role("heading", name="You are no longer in this project")).to_be_visible()
    window.reload()
    expect(window.get_by_text("Your unsent work is kept")).to_be_visible()
    site.person.request("PATCH", f"{pages.path}members/{member['id']}/", json={"active": True})
    window.reload()
    expect(window.get_by_text("1 labelled")).to_be_visible()


def test_an_empty_project_says_that_it_has_no_pages(site, new_window):
    window = Project(site, new_window, name="Empty", template="poetry-entities", collections=[]).window()
    expect(window.get_by_role("heading", name="This project has no pages yet")).to_be_visible()


def test_a_paused_batch_says_that_it_is_paused(pages, site):
    [member] = site.person.get(f"{pages.path}members/")
    plan = {"name": "Spring", "source": "mix", "pages": 3, "overlap_share": 0, "people": [member["id"]]}
    batch = site.person.post(f"{pages.path}batches/", **plan)
    window = pages.open()
    site.person.request("PATCH", f"{pages.path}batches/{batch['id']}/", json={"state": "paused"})
    answer(window, "p")
    expect(window.locator(".workbench-bar")).to_contain_text("“Spring” is paused")
    answer(window, "p")
    expect(window.get_by_text("“Spring” is paused. These are from the open queue.")).to_be_visible()


@pytest.mark.parametrize(("kind", "whole_labels"), [("pages", 8), ("spans", 7)])
def test_a_phone_has_room_for_the_labels(request, kind, whole_labels):
    window = request.getfixturevalue(kind).open()
    window.set_viewport_size(PHONE)
    for number in range(whole_labels):
        expect(window.locator(".labels button").nth(number)).to_be_in_viewport(ratio=0.95)
    if kind == "spans":
        expect(window.get_by_role("button", name="Nothing here")).to_be_in_viewport(ratio=0.95)
    assert window.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
