"""Uploads of several books, of stray files, and of text in other encodings."""

import uuid

import pytest

from corpus.models import Book, Page
from tests.support.files import hocr, write, zipped
from tests.support.library_files import MARC, mets
from tests.support.team import run_import, run_jobs

RUSSIAN = "Белеет парус одинокой в тумане моря голубом."
POLISH = "Litwo! Ojczyzno moja! ty jesteś jak zdrowie."


def put(member, upload, path, content):
    url = f"/api/uploads/{upload}/?path={path}"
    return member.client.put(url, content, content_type="application/octet-stream").status_code


@pytest.fixture
def imports(admin):
    return f"collections/{admin.post('collections/', name='Books')['id']}/imports/"


@pytest.fixture
def imported(admin, imports):
    def send(contents, **options):
        upload = str(uuid.uuid4())
        for path, content in contents.items():
            assert put(admin, upload, path, content) == 204
        admin.post(imports, upload=upload, **options)
        run_jobs()
        return admin.get(imports)[0]

    return send


@pytest.mark.parametrize("dry_run", [True, False])
def test_odd_files_are_named_and_the_books_go_on(imported, dry_run):
    contents = {name: hocr(name) for name in ("emma_1.hocr", "emma_2.hocr", "walden_1.hocr", "walden_2.hocr")}
    contents |= {"w": "x", "w/p.txt": "y", "notes.txt": "Torn.", "...And Other Poems.txt": "An ode."}
    contents |= {"deep.zip": zipped({"d/" * 1100 + "a.txt": "x"}), "r.zip": zipped({"r.txt": RUSSIAN.encode("cp1251")})}
    report = imported(contents, dry_run=dry_run)
    assert report["job"]["message"] == f"5 {'to add' if dry_run else 'added'}, 1 failed"
    assert report["failed"] == [
        {"file": "deep.zip", "cause": "folders may be nested only 64 deep; pack the files again, in fewer folders"}
    ]
    assert [file["file"] for file in report["passed_over"]] == ["w (file)", "notes.txt"]
    assert report["warnings"] == report["notes"][-3:]
    assert report["warnings"][-1].startswith("Read as windows-1251: r.zip/r.txt. If “Белеет")
    names = set() if dry_run else {"emma", "walden", "p", "...And Other Poems", "r"}
    assert set(Book.objects.values_list("identifier", flat=True)) == names


def test_a_file_may_be_sent_again_but_never_replaces_another(admin):
    upload = uuid.uuid4()
    assert [put(admin, upload, "1.txt", text) for text in ("one", "one", "two")] == [204, 204, 409]
    assert put(admin, upload, "d/" * 400 + "1.txt", "x") == 400


def test_an_upload_may_name_its_encoding(admin, imports, imported):
    contents = {"a.txt": POLISH.encode("cp1250"), "m.csv": "id,title\na,Łąka\n".encode("cp1250")}
    report = imported(contents, encoding="Windows-1250", ocr_language="script/Fraktur+eng")
    assert (Page.objects.get().text, Book.objects.get().title) == (POLISH, "Łąka")
    assert report["warnings"][0].startswith("Read as windows-1250: m.csv, a.txt.")
    assert "not a known encoding" in str(admin.post(imports, 400, archive_items=["a"], encoding="klingon"))


def test_the_command_may_name_an_encoding(database, tmp_path):
    result, _ = run_import(write(tmp_path, {"a.txt": POLISH.encode("cp1250")}), "--encoding", "cp1250")
    assert Page.objects.get().text == POLISH
    assert result["notes"][0].startswith("Read as cp1250: ")


def test_a_book_read_in_another_encoding_is_not_called_unchanged(database, tmp_path):
    run_import(write(tmp_path, {"a.txt": POLISH.encode("cp1250")}))
    assert run_import(tmp_path, "--encoding", "cp1252")[0]["unchanged"] == ["a"]
    result, status = run_import(tmp_path, "--encoding", "cp1250")
    assert (status, "already has a book a" in result["failed"][0]["cause"]) == (1, True)


def test_a_tables_other_columns_are_named(imported):
    report = imported({"a.txt": "An ode.", "m.csv": "id,title,Shelf mark,Blank\na,Odes,PR 4834,\n"})
    assert report["warnings"] == ["m.csv: These columns were left out: Shelf mark."]


def test_a_mets_finds_its_pages_among_loose_uploads(imported):
    hathitrust = mets([("i", "00000001.txt"), ("ii", "00000002.txt")], MARC, whole="39015.zip")
    contents = {
        "mets.xml": mets([("7", "ocr/b.hocr"), ("8", "ocr/a.hocr")]),
        "a.hocr": hocr("two"),
        "b.hocr": hocr("one"),
        "39015.mets.xml": hathitrust,
        "39015.zip": zipped({"39015/00000001.txt": "Walden", "39015/00000002.txt": ""}),
    }
    imported(contents, dry_run=False)
    assert list(Page.objects.order_by("book", "index").values_list("book__identifier", "printed_number", "text")) == [
        ("39015", "i", "Walden"),
        ("39015", "ii", ""),
        ("ark-1-ab", "7", "one"),
        ("ark-1-ab", "8", "two"),
    ]
