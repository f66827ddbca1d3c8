import json
from importlib import import_module

import pytest
from django.apps import apps

from corpus.models import Book, Page, Pagination
from tests.support import files
from tests.support.files import djvu, write
from tests.support.team import Team, run_import

PLAIN = ["one", "two", "three", "four"]
HEADED = ["Title", *(f"{number} ODES\n{files.prose(number)}" for number in (2, 3, 4)), "The end"]


def scandata(*labels):
    """Leaf 0 is a colour card, as it usually is."""
    hidden = '<page leafNum="0"><addToAccessFormats>false</addToAccessFormats></page>'
    pages = [f'<page leafNum="{n}"><pageNumber>{label}</pageNumber></page>' for n, label in enumerate(labels, 1)]
    return f"<book><pageData>{hidden}{''.join(pages)}</pageData></book>"


def numbers_json(*labels, first_leaf=1, confident=()):
    pages = [
        {"leafNum": leaf, "pageNumber": label, "confidence": 90 if label in confident else None}
        for leaf, label in enumerate(labels, first_leaf)
    ]
    return json.dumps({"format-version": "2", "pages": pages})


def numbers():
    return list(Page.objects.order_by("index").values_list("printed_number", flat=True))


def correct(member, first_leaf, last_leaf, first_number, expect=None):
    path = f"books/{Book.objects.get().pk}/page-numbers/"
    return member.post(path, expect, first_leaf=first_leaf, last_leaf=last_leaf, first_number=first_number)


def undo(member, operation):
    member.post(f"collections/{Book.objects.get().collection_id}/operations/{operation['id']}/undo/")


@pytest.mark.parametrize(
    ("sidecars", "expected"),
    [
        ({"a_scandata.xml": scandata("", "xii", "1", "2")}, ["", "xii", "1", "2"]),
        ({"a_page_numbers.json": numbers_json("", 7, "8", None)}, ["", "7", "8", ""]),
        ({"a_page_numbers.json": numbers_json("", "7", "8", "9", first_leaf=0)}, ["", "7", "8", "9"]),
        ({"a_page_numbers.json": numbers_json("7", "8", first_leaf=3)}, ["", "", "7", "8"]),
        ({"a_page_numbers.json": numbers_json("6", "7", "8", "9", confident=["6", "8"])}, ["6", "7", "8", ""]),
        ({"a_scandata.xml": scandata(5, 6, 7, 8), "a_page_numbers.json": numbers_json(1, 2, 3, 4)}, list("5678")),
        ({"a_scandata.xml": scandata("", "", "", ""), "a_page_numbers.json": numbers_json(2, 3, 4, 5)}, list("2345")),
    ],
)
def test_numbers_come_from_the_archives_files(database, tmp_path, sidecars, expected):
    result, status = run_import(write(tmp_path, {"a_djvu.xml": djvu(*PLAIN)} | sidecars))
    assert (status, result["notes"], numbers()) == (0, [], expected)


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"pages": [', "damaged or cut short"), ("[]", "not a list"), ('{"pages": [3]}', "not a list")],
)
def test_a_damaged_file_of_numbers_is_named_and_the_book_comes_in(database, tmp_path, content, cause):
    result, status = run_import(write(tmp_path, {"a_djvu.xml": djvu(*HEADED), "a_page_numbers.json": content}))
    assert (status, numbers()) == (0, ["", "2", "3", "4", ""])
    [note] = result["notes"]
    assert "a_page_numbers.json" in note
    assert cause in note


def test_an_archive_item_brings_its_numbers_and_survives_a_missing_file(database, archive):
    names = ["odes_djvu.xml", "odes_scandata.xml", "odes_page_numbers.json"]
    archive.serve("/metadata/odes", {"files": [{"name": name} for name in names]})
    archive.serve("/download/odes/odes_djvu.xml", djvu(*PLAIN))
    archive.serve("/download/odes/odes_page_numbers.json", numbers_json("", "7", "8", "9"))
    result, status = run_import("ia:odes")
    assert (status, numbers()) == (0, ["", "7", "8", "9"])
    assert "no page numbers were taken from odes_scandata.xml" in result["notes"][0]


def test_importing_again_adds_numbers_keeps_corrections_and_can_be_undone(admin, tmp_path):
    run_import(write(tmp_path, {"a_djvu.xml": djvu(*PLAIN)}))
    correct(admin, 1, 1, "xii")
    write(tmp_path, {"a_page_numbers.json": numbers_json(6, 7, 8, 9)})
    assert run_import(tmp_path)[0]["updated"] == ["a"]
    assert numbers() == ["xii", "7", "8", "9"]
    assert run_import(tmp_path)[0]["unchanged"] == ["a"]
    assert run_import(tmp_path / "a_djvu.xml")[0]["unchanged"] == ["a"]
    undo(admin, admin.get(f"collections/{Book.objects.get().collection_id}/operations/")["operations"][0])
    assert numbers() == ["xii", "", "", ""]


def test_books_that_were_stored_earlier_get_numbers(database, tmp_path):
    run_import(write(tmp_path, {"a_djvu.xml": djvu(*HEADED)}))
    Pagination.objects.all().delete()
    Page.objects.update(printed_number="", number_source="")
    import_module("corpus.migrations.0013_numbers_of_stored_pages").number_stored_pages(apps, None)
    assert numbers() == Pagination.objects.get().inferred == ["", "2", "3", "4", ""]
    assert Page.objects.get(leaf=2).number_source == "inferred"


def test_a_researcher_corrects_runs_and_undoes_them_in_any_order(admin, tmp_path):
    run_import(write(tmp_path, {"a_djvu.xml": djvu(*HEADED)}))
    team = Team(admin)
    researcher = team.add("researcher", "researcher")
    correct(researcher, 1, 3, "f. 3v")
    correct(researcher, 3, 3, "")
    listed = correct(researcher, 3, 3, "")
    assert [tuple(run.values()) for run in listed["runs"]] == [
        (1, 2, "3v", "4r", "corrected"),
        (3, 3, "", "", "corrected"),
        (4, 4, "4", "4", "inferred"),
        (5, 5, "", "", ""),
    ]
    later, earlier = listed["corrections"]
    assert earlier["summary"] == "Numbered leaves 1 to 3 of a as 3v to 4v."
    undo(researcher, earlier)
    assert numbers() == ["", "2", "", "4", ""]
    undo(researcher, later)
    page = team.add("annotator").get(f"books/{Book.objects.get().pk}/pages/2/")
    assert (page["printed_number"], page["number_source"]) == ("3", "inferred")


def test_a_correction_that_makes_no_sense_is_refused(admin, tmp_path):
    run_import(write(tmp_path, {"a_djvu.xml": djvu(*PLAIN)}))
    assert "no leaf 9" in str(correct(admin, 1, 9, "1", 400))
    assert "comes before" in str(correct(admin, 3, 2, "1", 400))
    assert "cannot be counted" in str(correct(admin, 1, 2, "12a", 400))
    assert "go up to" in str(correct(admin, 1, 2, "cccxcix", 400))
    assert "digits and letters" in str(correct(admin, 1, 1, "=1+1", 400))
    assert numbers() == [""] * 4


def test_deleting_a_book_with_corrected_numbers_asks_first(admin, tmp_path):
    run_import(write(tmp_path, {"a_djvu.xml": djvu(*PLAIN)}))
    correct(admin, 1, 4, "ix")
    assert numbers() == ["ix", "x", "xi", "xii"]
    assert "1 page number correction" in str(admin.send("delete", f"books/{Book.objects.get().pk}/", 409))
