"""Suggesters from end to end, with a real worker and a mock ML backend."""

import gzip
import json

import pytest
from playwright.sync_api import expect

from tests.support import files
from tests.support.ml_backend import MockBackend
from tests.support.screens import all_saved, answer, open_tab, task_on_screen
from tests.support.site import Site

TEXT = "Helen left Sparta for Troy in Spring"
MOST_SCRIPT_BYTES = 713_000 // 3  # the target in docs/methods/benchmarks.md: a third of doccano's
SCRIPTS = (
    """() => performance.getEntriesByType("resource").map(({ name }) => name).filter((url) => url.endsWith(".js"))"""
)


@pytest.fixture(scope="module")
def backend():
    with MockBackend({"Troy": "CITY", "Spring": "CITY"}) as backend:
        yield backend


@pytest.fixture(scope="module")
def site(tmp_path_factory, backend):
    folder = tmp_path_factory.mktemp("site")
    with Site(folder, SCANSION_SUGGESTER_SERVERS=f"gazetteer ml-backend {backend.url}").start_lightly() as site:
        books = files.write(folder / "books", {"iliad.txt": TEXT})
        site.command("import_books", books, "--collection", "Epics").check_returncode()
        yield site


@pytest.fixture(scope="module")
def admin(site):
    return site.admin()


def open_project(site, admin, new_window, template):
    project = admin.post("projects/", name=template, collections=[1], template=template, overlap_share=0)
    window = new_window(admin, site)
    window.goto(f"{site.url}/projects/{project['id']}")
    open_tab(window, "Label", "Suggestions")
    return window, f"projects/{project['id']}/"


def begin_adding(window, source):
    window.get_by_role("button", name="Add a source").click()
    window.get_by_role("dialog").get_by_role("button", name=source).click()


def add(window, name):
    window.get_by_label("Name (optional)").fill(name)
    window.get_by_role("button", name="Add", exact=True).click()


def source_row(window, name):
    return window.get_by_role("region", name="Sources").get_by_role("listitem", name=name, exact=True)


def exported(admin, path):
    return [json.loads(line) for line in admin.request("GET", path).text.splitlines()]


def test_a_word_list_and_a_server_suggest_spans_and_are_scored_against_gold(site, admin, new_window):
    window, path = open_project(site, admin, new_window, "poetry-entities")
    begin_adding(window, "Word list")
    window.get_by_label("Words and patterns").fill("Helen, PER\nSparta, LOC")
    label = window.get_by_role("dialog").get_by_role("combobox")
    label.select_option("LOC")
    add(window, "Greeks")
    expect(window.get_by_role("alert")).to_contain_text("“Helen, PER” has a label of its own")
    label.select_option("")
    add(window, "Greeks")
    expect(source_row(window, "Greeks")).to_contain_text("2 entries")

    begin_adding(window, "ML backend")
    add(window, "Cities")
    window.get_by_role("button", name="Read pages: Cities").click()
    window.get_by_role("button", name="Start reading").click()
    expect(source_row(window, "Cities")).to_contain_text("none of its labels is mapped: CITY")
    window.get_by_role("button", name="Map labels: Cities").click()
    window.get_by_label("Suggest CITY as").select_option(label="LOC")
    window.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(window.get_by_role("dialog")).to_have_count(0)

    window.goto(f"{site.url}/{path}label")
    bar = window.get_by_role("region", name="Suggestions")
    expect(bar).to_contain_text("4 suggestions")
    scripts = [window.request.get(url).body() for url in window.evaluate(SCRIPTS)]
    assert 0 < sum(len(gzip.compress(script)) for script in scripts) < MOST_SCRIPT_BYTES
    window.keyboard.press("Space")
    for source, key in (("Greeks", "Space"), ("Greeks", "Space"), ("Cities", "Space"), ("Cities", "Delete")):
        expect(bar).to_contain_text(f"This one is from: {source}")
        window.keyboard.press(key)
    answer(window, "Enter")
    all_saved(window)
    (row,) = exported(admin, path + "export/spans.jsonl")
    spans = [(TEXT[span["start"] : span["end"]], span["label"]) for span in row["spans"]]
    assert spans == [("Helen", "PER"), ("Sparta", "LOC"), ("Troy", "LOC")]

    window.goto(f"{site.url}/{path}suggestions")
    expect(source_row(window, "Greeks")).to_contain_text("2 of 2 suggestions accepted")
    expect(source_row(window, "Cities")).to_contain_text("1 of 2 suggestions accepted")
    scores = window.get_by_role("region", name="Scores against gold")
    for name, figures in {"Greeks": ["1.00", "0.67", "0.80"], "Cities": ["0.50", "0.33", "0.40"]}.items():
        expect(scores.get_by_role("row", name=name).locator(".estimate")).to_have_text(figures)

    window.get_by_role("button", name="Trust more: Cities").press("Enter")
    expect(window.locator(".source-list h3 bdi")).to_have_text(
        ["The project’s model", "Known names", "Cities", "Greeks"]
    )
    expect(window.get_by_role("button", name="Trust more: Cities")).to_be_focused()
    source_row(window, "Cities").get_by_label("Show to annotators").uncheck()
    expect(source_row(window, "Cities").locator(".tag")).to_have_text("off")
    window.get_by_role("button", name="Edit: Greeks").click()
    expect(window.get_by_label("Words and patterns")).to_have_value("Helen, PER\nSparta, LOC")
    window.get_by_label("Name", exact=True).fill("Hellenes")
    window.keyboard.press("Enter")
    expect(source_row(window, "Hellenes")).to_contain_text("1 page read")  # a new name keeps its predictions

    asked = []
    window.once("dialog", lambda question: (asked.append(question.message), question.accept()))
    window.get_by_role("button", name="Remove: Hellenes").click()
    expect(source_row(window, "Hellenes")).to_have_count(0)
    assert "list of 2 entries and predictions for 1 page will be deleted" in asked[0]


def test_an_uploaded_word_list_suggests_a_page_label_that_one_key_accepts(site, admin, new_window):
    window, path = open_project(site, admin, new_window, "genres")
    begin_adding(window, "Word list")
    window.get_by_role("button", name="Upload a file").click()
    upload = {"name": "cues.csv", "mimeType": "text/csv", "buffer": b"word;label\r\nHelen;lyrics\r\n"}
    window.get_by_label("The list’s file").set_input_files(upload)
    add(window, "Cues")
    expect(source_row(window, "Cues")).to_contain_text("1 entry")
    with window.expect_response("**/suggesters/plan/"):
        window.get_by_label("On pages drawn at random too").check()

    held = []

    def hold(route):
        held.append(route)

    window.route("**/tasks/*/suggestions/", hold, times=1)
    window.goto(f"{site.url}/{path}label")
    task = task_on_screen(window)
    window.keyboard.press("Space")
    expect(window.get_by_text("No label is suggested here")).to_be_visible()
    places = [window.locator(part).bounding_box() for part in (".scan", ".labels button >> nth=-1")]

    held[0].continue_()
    suggestion = window.get_by_role("region", name="Suggestion")
    expect(suggestion).to_contain_text("LYRICS")
    expect(suggestion).to_contain_text("Cues")
    assert [window.locator(part).bounding_box() for part in (".scan", ".labels button >> nth=-1")] == places
    assert task_on_screen(window) == task
    window.wait_for_timeout(500)  # the time to read it, before which Space does nothing
    answer(window, "Space")
    all_saved(window)
    (row,) = exported(admin, path + "export/labels.jsonl")
    assert (row["label"], row["suggestions_shown"]) == ("LYRICS", True)
