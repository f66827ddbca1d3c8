import pytest
from playwright.sync_api import expect

from tests.support import files
from tests.support.screens import open_tab
from tests.support.site import Site

FIRST = "Mr.\tB-POET\nKeats\tI-POET\nran\tO\n"
SECOND = "Clare\tB-POET\nwalked\tO\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")).start_lightly() as running:
        running.person = running.admin()
        yield running


def new_project(site, name):
    return f"projects/{site.person.post('projects/', name=name, collections=[], template='poetry-entities')['id']}/"


def button(window, name):
    return window.get_by_role("button", name=name, exact=True)


def preview(window, path, annotator):
    window.get_by_label("Choose files").set_input_files(path)
    window.get_by_label("People, or the files have no answers").check()
    window.get_by_label("Annotator, for files").fill(annotator)
    button(window, "Preview").click()
    expect(window.get_by_text("Nothing has been saved yet")).to_be_visible()


def answers_by(site, path):
    return {member["name"]: member["labelled"] for member in site.person.get(path + "members/") if member["labelled"]}


def test_two_people_are_imported_in_turn_and_one_is_taken_back(site, new_window, tmp_path):
    files.write(tmp_path, {"a.tsv": FIRST, "b.tsv": SECOND})
    path = new_project(site, "Two people")
    window = new_window(site.person, site)
    window.goto(f"{site.url}/{path}import")
    preview(window, tmp_path / "a.tsv", "first")
    expect(window.get_by_text("Texts to add: 1; answers to add: 1")).to_be_visible()
    expect(button(window, "Preview")).to_be_hidden()
    assert answers_by(site, path) == {}
    button(window, "Import").dblclick()
    expect(window.get_by_text("Texts added: 1; answers added: 1")).to_be_visible()

    preview(window, tmp_path / "b.tsv", "second")
    window.reload()
    button(window, "Import").click()
    expect(window.get_by_text("b.tsv: The work of second")).to_be_visible()
    expect(window.get_by_text("Texts added: 1; answers added: 1")).to_have_count(2)
    assert answers_by(site, path) == {"first": 1, "second": 1}

    open_tab(window, "Activity")
    latest = window.get_by_role("listitem").filter(has_text="by second from b.tsv")
    button(latest, "Undo…").click()
    button(window.get_by_role("dialog"), "Undo").click()
    expect(latest).to_contain_text("Undone by admin")
    expect(latest).to_contain_text("1 answer")
    assert answers_by(site, path) == {"first": 1}

    button(window, "Mark as a machine’s…").click()
    button(window.get_by_role("dialog"), "Mark as a machine’s").click()
    expect(window.get_by_text("Marked as a machine")).to_be_visible()
    assert answers_by(site, path) == {}


def test_a_preview_with_a_typo_leads_back_to_the_same_form(site, new_window, tmp_path):
    files.write(tmp_path, {"a.tsv": "Keats\tB-PER\nran\tО\n"})
    path = new_project(site, "A typo")
    window = new_window(site.person, site)
    window.goto(f"{site.url}/{path}import")
    preview(window, tmp_path / "a.tsv", "first")
    expect(button(window, "Import the rest")).to_have_count(0)
    button(window, "Put the likely fixes in the form").click()
    expect(window.get_by_label("Rename tags")).to_have_value("О=O")
    button(window, "Preview").click()
    button(window, "Import").click()
    expect(window.get_by_text("answers added: 1")).to_be_visible()
    assert answers_by(site, path) == {"first": 1}


def test_labels_are_merged_only_with_their_like_and_deleted_only_when_confirmed(site, new_window):
    path = new_project(site, "Labels")
    window = new_window(site.person, site)
    window.goto(f"{site.url}/{path}settings")
    row = window.get_by_role("row").filter(has=window.get_by_label("The name of PER", exact=True))
    button(row, "Merge").click()
    expect(window.get_by_role("option", name="LOC")).to_have_count(1)
    expect(window.get_by_role("option", name="POETRY")).to_have_count(0)
    window.keyboard.press("Escape")

    questions = []
    window.once("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    button(row, "Delete").click()
    assert questions == ["Delete the label PER?"]
    assert "PER" in [label["name"] for label in site.person.get(path)["labels"]]
