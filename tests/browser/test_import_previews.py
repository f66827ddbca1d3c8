"""Choosing files of several books, and seeing what an import leaves out."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.files import hocr, write
from tests.support.site import Site

POLISH = "Litwo! Ojczyzno moja! ty jesteś jak zdrowie."


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")).start_lightly() as running:
        running.person = running.admin()
        yield running


def choose(window, folder, contents):
    write(folder, contents)
    window.get_by_label("Choose files").set_input_files([folder / name for name in contents])


def press(window, name):
    window.get_by_role("button", name=name, exact=True).click()


def warnings(window):
    return window.get_by_role("region", name="Left out or assumed")


def new_collection(site, new_window, name):
    window = new_window(site.person, site)
    window.goto(f"{site.url}/library")
    window.get_by_label("Name").fill(name)
    window.keyboard.press("Enter")
    return window


def test_pages_of_the_same_names_are_two_books(site, new_window, tmp_path):
    window = new_collection(site, new_window, "Namesakes")
    choose(window, tmp_path / "emma", {"p1.hocr": hocr("before it was corrected")})
    expect(window.get_by_text("p1.hocr")).to_be_visible()
    for folder in ("emma", "lamia"):
        choose(window, tmp_path / folder, {f"p{page}.hocr": hocr(f"{folder[:4]} {page}") for page in (1, 2)})
    window.get_by_label("Choose files").set_input_files(tmp_path / "emma/p2.hocr")
    expect(window.get_by_text("p1.hocr, p2.hocr, selection-2/p1.hocr, selection-2/p2.hocr", exact=True)).to_be_visible()
    window.get_by_label("Name of the book").fill("emma")
    window.get_by_label("Name for selection-2").fill("emma")
    press(window, "Preview")
    expect(window.get_by_text("Give each book a name of its own")).to_be_visible()
    window.get_by_label("Name for selection-2").fill("lamia")
    press(window, "Preview")
    expect(window.get_by_text("To add: emma, 2 pages")).to_be_visible()
    expect(window.get_by_text("To add: lamia, 2 pages")).to_be_visible()
    expect(warnings(window)).to_have_count(0)


def test_the_preview_sets_omissions_apart_and_the_encoding_can_be_corrected(site, new_window, tmp_path):
    window = new_collection(site, new_window, "Mixed")
    strays = {f"letter{number}.docx": "x" for number in range(7)}
    choose(window, tmp_path, {"pan.txt": POLISH.encode("cp1250"), "notes.txt": "Torn.", **strays})
    window.get_by_label("Language of scans").fill("script/Fraktur")
    press(window, "Preview")
    expect(warnings(window)).to_contain_text("Read as windows-1252: pan.txt. If “jesteœ jak zdrowie.” looks wrong")
    expect(warnings(window)).not_to_contain_text("To add")
    window.get_by_text("All 8 files left out").click()
    expect(window.get_by_text("letter6.docx")).to_be_visible()
    press(window, "Back to the form")
    window.get_by_label("Text encoding").select_option("windows-1250")
    press(window, "Preview")
    expect(warnings(window)).to_contain_text("“jesteś jak zdrowie.”")


def test_annotation_files_do_not_replace_each_other_and_their_omissions_stand_out(site, new_window, tmp_path):
    project = site.person.post("projects/", name="Spans", collections=[], template="poetry-entities")
    window = new_window(site.person, site)
    window.goto(f"{site.url}/projects/{project['id']}/import")
    row = {"text": POLISH, "entities": [], "relations": [{"from_id": 1, "to_id": 2, "type": "knows"}]}
    choose(window, tmp_path / "one", {"a.jsonl": json.dumps(row, ensure_ascii=False).encode("cp1250")})
    choose(window, tmp_path / "other", {"a.jsonl": "{}"})
    expect(window.get_by_text("A different a.jsonl is chosen already")).to_be_visible()
    window.get_by_label("People, or the files have no answers").check()
    window.get_by_label("Text encoding").select_option("windows-1250")
    press(window, "Preview")
    expect(warnings(window)).to_contain_text("Read as windows-1250: a.jsonl")
    expect(warnings(window)).to_contain_text("Relations left out: 1")


def test_the_form_is_emptied_when_another_tab_imports_its_preview(site, new_window, tmp_path):
    window = new_collection(site, new_window, "Two tabs")
    choose(window, tmp_path, {"ode.txt": "An ode."})
    press(window, "Preview")
    expect(window.get_by_text("ready", exact=True)).to_be_visible()
    other = new_window(site.person, site)
    other.goto(window.url)
    press(other, "Import")
    expect(window.get_by_text("1 added")).to_be_visible()
    expect(window.get_by_text("ode.txt")).to_have_count(0)
