"""Correcting, undoing, and importing better OCR."""

import io
import json

import pytest
from django.core.management import call_command
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from api_base.refusals import Conflict, Refusal
from corpus.models import Book, Collection, Page
from corpus.text_versions.correcting import correct_lines, correct_pages, undo_version
from corpus.text_versions.reading import carry_lines, correctors, history, imported_text, ocr_text
from operations.recording import record
from retrieval.indexes.job_kinds import ensure_index
from retrieval.indexes.loading import load_segment
from retrieval.indexes.updating import is_behind
from tests.support.files import djvu, image, write
from tests.support.team import SpanTeam, Team, add_book, run_import, run_jobs

OLD = "Tlie sea is calm to-night\nthe tide is fu11, the moon lies fair\n~ upon tbe ~"
NEW = "DOVER BEACH\nThe sea is calm to-night\nthe tide is fall, the moon lies fair"
KEPT_LINE = "the tide is full, the moon lies fair"


def first_page():
    return Page.objects.earliest("pk")


def as_new_version(path, **options):
    out = io.StringIO()
    options |= {"collection": "Books", "new_version": True, "json": True}
    call_command("import_books", path, stdout=out, stderr=io.StringIO(), **options)
    return json.loads(out.getvalue())


def undo_last_operation(admin):
    route = f"collections/{Collection.objects.get().pk}/operations/"
    return admin.post(f"{route}{admin.get(route)['operations'][0]['id']}/undo/")


@pytest.fixture
def folders(database, tmp_path):
    """The old OCR, which is imported, and the new."""
    write(tmp_path, {"old/book_djvu.xml": djvu(OLD, "same"), "new/book_djvu.xml": djvu(NEW, "same")})
    run_import(tmp_path / "old")
    return tmp_path / "old", tmp_path / "new"


def test_corrections_of_other_lines_merge_and_those_of_one_line_conflict(admin):
    add_book("book", ["one\ntwo"])
    page = first_page()
    correct_lines(page, 0, {0: "One"}, admin.user)
    correct_lines(page, 0, {0: "One"}, admin.user)
    page = correct_lines(page, 0, {1: " Two  words "}, admin.user)
    assert (page.text, page.text_version, imported_text(page)) == ("One\nTwo words", 2, "one\ntwo")
    assert [(each.author, each.changes[0].before) for each in history(page)] == [("admin", "two"), ("admin", "one")]
    with pytest.raises(Conflict):
        correct_lines(page, 0, {0: "Other"}, admin.user)
    for lines in ({2: "three"}, {0: "a\nb"}):
        with pytest.raises(Refusal):
            correct_lines(page, 2, lines, admin.user)

    page = undo_version(page, 1, admin.user)
    assert (page.text, correctors([page.pk])) == ("one\nTwo words", {page.pk: {1: ["admin"]}})
    assert undo_version(page, 1, admin.user).text_version == 3
    assert admin.get(f"pages/{page.pk}/words/", text_version=0)["offsets"] == [[0, 3], [4, 7]]


def test_pages_that_are_corrected_in_one_step_are_undone_unless_changed_since(admin):
    collection = add_book("book", ["tbe sea", "tbe sky"])
    operation = record(collection.job_subject, "mend_text", "Mended.", admin.user)
    pages = list(Page.objects.order_by("pk"))
    correct_pages(pages[0].book, {page: {0: page.text.replace("tbe", "the")} for page in pages}, admin.user, operation)
    correct_lines(pages[1], 1, {0: "the blue sky"}, admin.user)
    undone = undo_last_operation(admin)
    assert (undone["taken_back"], undone["kept"]) == ({"corrected page": 1}, {"corrected page": 1})
    assert [page.text for page in Page.objects.order_by("pk")] == ["tbe sea", "the blue sky"]
    assert history(first_page())[0].author == "admin"


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 2), st.text("ab 𝔗,", max_size=8)), min_size=1, max_size=4))
def test_undoing_restores_the_text_and_its_boxes(admin, corrections):
    add_book(f"book{Book.objects.count()}", ["a b\n\nab ab"])
    imported = Page.objects.latest("pk")
    page = imported
    for line, text in corrections:
        page = correct_lines(page, page.text_version, {line: text}, admin.user)
    for number in range(page.text_version, 0, -1):
        page = undo_version(page, number, admin.user)
    assert (page.text, bytes(page.layout)) == (imported.text, bytes(imported.layout))


def test_a_corrected_book_is_still_known_and_gains_scans(admin, folders):
    old, _ = folders
    page = correct_lines(first_page(), 0, {0: "The sea"}, admin.user)
    boxes = page.with_layout().boxes
    assert run_import(old)[0]["unchanged"] == ["book"]

    write(old, {"book_0001.png": image(size=(500, 750)), "book_0002.png": image(size=(500, 750))})
    assert run_import(old)[0]["updated"] == ["book"]
    assert first_page().with_layout().words == page.text.split()
    assert first_page().with_layout().boxes == pytest.approx(boxes / 2, abs=1)
    correct_lines(page, 1, {0: "The calm sea"}, admin.user)
    undo_last_operation(admin)
    assert (first_page().width, first_page().with_layout().words[:3]) == (1000, ["The", "calm", "sea"])


def test_better_ocr_is_a_new_version_only_when_asked_and_keeps_corrections(admin, folders):
    _, new = folders
    team = SpanTeam(admin)
    ann = team.add("ann")
    task = next(task for task in team.held_tasks(ann, preload=1) if task["page"]["index"] == 0)
    label = next(iter(team.labels))
    team.mark(ann, task, (5, 8, label))
    corrected = correct_lines(first_page(), 0, {1: KEPT_LINE, 2: "Upon the straits"}, admin.user)
    assert "--new-version" in run_import(new)[0]["failed"][0]["cause"]

    preview = as_new_version(new, dry_run=True)
    assert first_page().text_version == 1
    report = as_new_version(new)
    assert "book: a new version of the text on 1 of 2 pages; corrected lines kept: 1 of 2" in report["notes"]
    assert report["warnings"] == preview["warnings"]
    assert "leaf 1, line 3, “Upon the straits”" in report["warnings"][0]
    page = first_page()
    assert page.text.split("\n") == [*NEW.split("\n")[:2], KEPT_LINE]
    assert (ocr_text(page), page.with_layout().words) == (NEW, page.text.split())
    assert (carry_lines(page.pk, 1), correctors([page.pk])) == ({0: 1, 1: 2}, {page.pk: {2: ["admin"]}})
    assert team.marked() == {"ann": [("sea", label)]}
    assert all(run_import(folder)[0]["unchanged"] == ["book"] for folder in folders)
    assert as_new_version(new)["unchanged"] == ["book"]

    correct_lines(page, 2, {1: "The sea is calm to-night."}, admin.user)
    undo_last_operation(admin)
    assert first_page().text == corrected.text.replace("Tlie sea is calm to-night", "The sea is calm to-night.")
    assert ocr_text(first_page()) == OLD
    assert run_import(new)[0]["failed"]


def test_a_page_that_new_ocr_leaves_blank_gets_a_warning(database, tmp_path):
    write(tmp_path, {"old/book_djvu.xml": djvu("same", OLD * 3), "new/book_djvu.xml": djvu("same", "")})
    run_import(tmp_path / "old")
    (warning,) = as_new_version(tmp_path / "new", dry_run=True)["warnings"]
    assert "very unlike the old" in warning


def test_emptying_a_line_that_only_the_new_ocr_has_does_not_stop_its_undo(admin, folders):
    _, new = folders
    as_new_version(new)
    correct_lines(first_page(), 1, {0: ""}, admin.user)
    assert not undo_last_operation(admin)["kept"]
    assert first_page().text == OLD


def test_undoing_a_correction_keeps_the_boxes_of_newer_ocr_that_reads_the_same(admin, tmp_path):
    write(tmp_path, {"old/book.txt": "Tlie sea", "new/book_djvu.xml": djvu("The sea")})
    run_import(tmp_path / "old")
    correct_lines(first_page(), 0, {0: "The sea"}, admin.user)
    as_new_version(tmp_path / "new")
    last_box = first_page().with_layout().boxes[-1].tolist()
    page = undo_version(first_page(), 1, admin.user)
    assert (page.text, page.text_offset) == ("Tlie sea", None)
    assert page.with_layout().boxes[-1].tolist() == last_box


def test_a_book_with_another_number_of_pages_is_no_new_version(folders):
    _, new = folders
    write(new, {"book_djvu.xml": djvu(NEW)})
    with pytest.raises(SystemExit):
        as_new_version(new)
    assert first_page().text_version == 0


def test_a_corrected_book_outlives_the_undo_of_its_import_and_is_deleted_only_if_confirmed(admin, folders):
    page = correct_lines(first_page(), 0, {0: "The sea"}, admin.user)
    assert undo_last_operation(admin)["kept"] == {"book": 1}
    assert "1 corrected page" in admin.send("delete", f"books/{page.book_id}/", 409)["detail"]
    admin.send("delete", f"books/{page.book_id}/?with_corrections=true")
    assert not Book.objects.exists()


def test_the_search_index_follows_a_correction(admin, folders):
    index = ensure_index(Collection.objects.get().pk, "pages")
    run_jobs()
    correct_lines(first_page(), 0, {0: "The zebra"}, admin.user)
    index.refresh_from_db()
    assert is_behind(index)
    run_jobs()
    index.refresh_from_db()
    assert (is_behind(index), index.documents) == (False, 2)
    assert b"zebra" in load_segment(index.segments[0]).terms


def test_only_a_site_admin_undoes_new_ocr_from_a_pages_history(admin, folders):
    _, new = folders
    researcher = Team(admin).add("r", "researcher")
    as_new_version(new)
    route = f"pages/{first_page().pk}/versions/1/undo/"
    researcher.post(route, 403)
    assert first_page().text != OLD
    admin.post(route)
    assert first_page().text == OLD
