"""Follows docs/tutorial.md step by step. With WRITE_PICTURES=1, it also takes the tutorial's pictures again."""

import io
import json
import os
import re
import zipfile
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from tests.support.screens import all_saved, answer, task_on_screen
from tests.support.site import PASSWORD, Site

DOCS = Path(__file__).resolve().parents[2] / "docs"
FEBRUARY = "sample-garden-year", 5
KEY_BY_BOOK = {"sample-tidewater-poems": "p", "sample-garden-year": "r", "sample-plain-dishes": "e"}


class Step:
    """One numbered section of the tutorial, which prints the name of every button, link and field in bold."""

    def __init__(self, text):
        self.text = text
        self.names = {" ".join(name.split()) for name in re.findall(r"\*\*(.+?)\*\*", text, re.DOTALL)}
        self.used = set()

    @property
    def text_to_copy(self):
        return re.search(r"```text\n(.*?)\n```", self.text, re.DOTALL)[1]

    def click(self, within, name):
        self.used.add(name)
        start = re.compile(rf"^(\S )?{re.escape(name)}\b")  # a button's key may come before its name
        within.get_by_role("button", name=start).or_(within.get_by_role("link", name=start)).first.click()

    def field(self, window, name):
        self.used.add(name)
        return window.get_by_label(re.compile(rf"^\s*{re.escape(name)}\b")).first

    def create_account(self, window, link, username):
        window.goto(link)
        self.field(window, "Username").fill(username)
        self.field(window, "Password").fill(PASSWORD)
        self.click(window, "Create account")
        expect(window.get_by_role("heading", name="My work")).to_be_visible()

    def picture(self, subject, name, **options):
        assert f"](images/{name})" in self.text
        if os.environ.get("WRITE_PICTURES"):
            picture = Image.open(io.BytesIO(subject.screenshot(animations="disabled", **options)))
            picture.convert("RGB").quantize(128).save(DOCS / "images" / name, optimize=True)


class Tutorial:
    def __init__(self):
        text = (DOCS / "tutorial.md").read_text(encoding="utf-8")
        self.steps_left = re.findall(r"^## \d+\. (.+?)\n(.*?)(?=^## )", text, re.DOTALL | re.MULTILINE)

    @contextmanager
    def step(self, title):
        """Fails unless this is the next step, and the test uses exactly the names that the step prints in bold."""
        heading, text = self.steps_left.pop(0)
        assert heading == title
        step = Step(text)
        yield step
        assert step.used == step.names


def label_eight_pages(window, site, february_key, at_february=None):
    for _ in range(8):
        task = window.request.get(f"{site.url}/api/projects/1/tasks/{task_on_screen(window)}/").json()
        book = task["page"]["book"]["identifier"]
        is_february = (book, task["page"]["leaf"]) == FEBRUARY
        if is_february and at_february:
            at_february()
        answer(window, february_key if is_february else KEY_BY_BOOK[book])
        all_saved(window)
    expect(window.get_by_text("You have done all your pages")).to_be_visible()


def gold_rows(release):
    with zipfile.ZipFile(release) as bundle:
        assert "README.md" in bundle.namelist()
        tables = [name for name in bundle.namelist() if re.fullmatch(r"gold/\w+\.jsonl", name)]
        return [json.loads(line) for table in tables for line in bundle.read(table).splitlines()]


def test_the_tutorial_leads_from_a_new_site_to_a_release(tmp_path, new_window):
    tutorial = Tutorial()
    ada = new_window()
    ben = new_window()
    ada.set_viewport_size({"width": 1100, "height": 720})
    with Site(tmp_path).start() as site:
        with tutorial.step("Start Scansion") as step:
            step.create_account(ada, site.first_link, "ada")

        with tutorial.step("Create the sample project") as step:
            step.click(ada, "Create the sample project")
            expect(ada.get_by_role("heading", name="Sample: find the poetry")).to_be_visible()
            expect(ada.get_by_role("link", name="Begin writing")).to_be_visible()
            step.picture(ada, "project.png", clip={"x": 0, "y": 0, "width": 1100, "height": 368})

        with tutorial.step("Write a guideline") as step:
            step.click(ada, "Set up")
            step.click(ada, "Write the guidelines")
            step.click(ada, "Add a rule")
            step.field(ada, "Rule").fill(step.text_to_copy)
            step.click(ada, "Publish version 1")
            expect(ada.get_by_role("button", name="Publish version 1")).to_have_count(0)

        with tutorial.step("Invite a second annotator") as step:
            step.click(ada, "People")
            step.click(ada, "Make a link")
            step.create_account(ben, ada.get_by_label("Link for one person").input_value(), "ben")

        with tutorial.step("Assign a batch") as step:
            step.click(ada, "Label")
            step.field(ada, "People get only the pages of their batches").check()
            step.click(ada, "New batch")
            step.click(ada, "List")
            step.field(ada, "List of pages").fill(step.text_to_copy)
            step.field(ada, "Overlap").fill("100")
            step.field(ada, "ada").check()
            step.click(ada, "Show the plan")
            step.click(ada, "Start the batch")
            expect(ada.get_by_role("region", name="Batch 1")).to_contain_text("0 of 16 answers")

        with tutorial.step("Label the pages as Ada") as step:
            step.click(ada, "Start labelling")
            label_eight_pages(ada, site, "p", at_february=lambda: step.picture(ada, "labelling.png"))

        with tutorial.step("Label them as Ben") as step:
            ben.reload()
            step.click(ben, "Start labelling")
            expect(ben.get_by_role("dialog", name="Guidelines")).to_be_visible()
            ben.keyboard.press("Escape")
            expect(ben.get_by_role("dialog")).to_have_count(0)
            label_eight_pages(ben, site, "r")

        with tutorial.step("See how well they agree") as step:
            step.click(ada, "Sample: find the poetry")
            step.click(ada, "Review")
            for measure, figure in (("Observed agreement", "0.875"), ("Cohen", "0.810")):
                expect(ada.get_by_role("row", name=measure).first).to_contain_text(figure)
                assert figure in step.text
            step.picture(ada.get_by_role("table").filter(has_text="Observed agreement"), "agreement.png")

        with tutorial.step("Settle the disagreement") as step:
            step.click(ada, "Adjudication")
            step.click(ada, "Start deciding")
            step.click(ada.get_by_role("region", name="Answers"), "POETRY")
            step.click(ada, "Mistake")
            step.picture(ada, "adjudication.png")
            step.click(ada, "Save as POETRY")

        with tutorial.step("Publish a release") as step:
            step.click(ada, "Publish")
            step.click(ada, "New release")
            step.click(ada, "Freeze the release")
            release = ada.get_by_role("region", name="v1")
            with ada.expect_download() as download:
                step.click(release, "Download")
            step.picture(release, "release.png")
            gold = gold_rows(download.value.path())

        assert "ERROR" not in site.log.read_text()

    assert tutorial.steps_left == []
    assert sorted(row["method"] for row in gold) == ["adjudicated"] + ["agreed"] * 7
    [decided] = [row for row in gold if row["method"] == "adjudicated"]
    assert (decided["book"], decided["leaf"]) == FEBRUARY
    assert decided["label"] == "POETRY"
