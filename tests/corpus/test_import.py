import uuid

import pytest

from corpus.models import Book, Page, UploadedFile
from formats.ocr import tesseract
from jobs.models import Job
from tests.support import files
from tests.support.files import djvu, hocr, image, write
from tests.support.storage import stored_names
from tests.support.team import Member, Team, run_import, run_jobs

SCANNED = {"p1.hocr": hocr("one"), "p1.png": image(1), "p2.hocr": hocr("two"), "p2.png": image(2)}


def everything(settings):
    return list(Book.objects.values()), list(Page.objects.values("pk", "text", "scan")), sorted(stored_names())


def test_importing_twice_changes_nothing(database, tmp_path, settings):
    write(tmp_path / "scanned", SCANNED)
    write(tmp_path, {"a_djvu.xml": djvu("x", "y", "z"), "m.csv": "identifier,title\na,Odes\n"})
    first, _ = run_import(tmp_path)
    before = everything(settings)
    second, status = run_import(tmp_path)
    assert (first["books"], first["pages"], first["added"]) == (2, 5, ["a", "scanned"])
    assert (second["books"], second["pages"], second["unchanged"], status) == (2, 5, ["a", "scanned"], 0)
    assert everything(settings) == before


def test_a_book_whose_import_died_just_after_storing_it_is_searched_when_it_is_imported_again(database, tmp_path):
    run_import(write(tmp_path, {"a_djvu.xml": djvu("x")}))
    Job.objects.all().delete()
    run_import(tmp_path)
    run_jobs()
    assert Book.objects.get().finding.clustered


def test_a_broken_book_leaves_nothing_and_the_others_go_on(database, tmp_path, settings):
    write(tmp_path / "bad", SCANNED | {"p2.png": image(size=(900, 900))[:150]})
    write(tmp_path, {"cut_djvu.xml": djvu("x", "y")[:-30], "good_djvu.xml": djvu("x")})
    result, status = run_import(tmp_path, tmp_path / "absent")
    assert (result["books"], result["pages"], status) == (1, 1, 1)
    causes = {failure["file"].removeprefix(f"{tmp_path}/"): failure["cause"] for failure in result["failed"]}
    assert causes.keys() == {"absent", "bad/p2.png", "cut_djvu.xml"}
    assert causes["cut_djvu.xml"].startswith("line 7: the XML is damaged")
    assert sorted(stored_names()) == []


def test_other_text_under_the_same_name_is_refused(database, tmp_path, settings):
    run_import(write(tmp_path / "book", SCANNED))
    before = everything(settings)
    result, status = run_import(write(tmp_path / "book", {"p2.hocr": hocr("changed")}))
    assert status == 1
    assert "already has a book book" in result["failed"][0]["cause"]
    assert everything(settings) == before


def test_scans_can_be_added_to_a_book_later(database, tmp_path):
    run_import(write(tmp_path, {"a_djvu.xml": djvu("one", "two", prefix="a")}))
    ids = list(Page.objects.order_by("index").values_list("pk", flat=True))
    result, _ = run_import(write(tmp_path, {"a_0002.png": image(size=(500, 750))}))
    assert result["updated"] == ["a"]
    first, second = Page.objects.order_by("index")
    assert ([first.pk, second.pk], first.has_scan, second.has_scan) == (ids, False, True)
    assert second.with_layout().boxes.tolist() == [[50, 50, 65, 65]]


def test_a_table_overrides_meta_xml_and_may_come_later(database, tmp_path):
    meta = "<metadata><title>Odes</title><creator>Keats</creator></metadata>"
    books = write(tmp_path / "books", {"a_djvu.xml": djvu("x"), "a_meta.xml": meta})
    run_import(books)
    result, _ = run_import(write(tmp_path, {"m.csv": "id,title,author,year\nA,Lamia,,1820\nb,Other,,\n"}) / "m.csv")
    run_import(books)
    assert list(Book.objects.values_list("title", "creator", "year")) == [("Lamia", "Keats", 1820)]
    assert result["notes"] == ["Metadata rows that match no book in the collection: b"]


def test_without_tesseract_images_come_in_and_the_report_says_so(database, tmp_path, monkeypatch):
    monkeypatch.setattr(tesseract, "is_installed", lambda: False)
    result, status = run_import(write(tmp_path / "plates", {"1.png": image(), "2.png": image()}))
    assert (result["pages"], status) == (2, 0)
    assert result["notes"] == ["plates: 2 of 2 pages have no text, since Tesseract is not installed"]


def test_a_folder_with_no_books_is_a_failure(database, tmp_path):
    result, status = run_import(write(tmp_path, {"notes.docx": "x"}))
    assert (status, result["failed"][0]["cause"]) == (1, "no books were found here")


def upload(member, contents, expect=204):
    upload_id = str(uuid.uuid4())
    for path, content in contents.items():
        url = f"/api/uploads/{upload_id}/?path={path}"
        assert member.client.put(url, content, content_type="application/octet-stream").status_code == expect
    return upload_id


def test_an_upload_is_imported_by_a_job_and_then_discarded(admin, settings):
    imports = f"collections/{admin.post('collections/', name='Books')['id']}/imports/"
    contents = {f"odes/{name}": content for name, content in SCANNED.items()}
    contents |= {"z.zip": files.zipped({"t.txt": "text", "bad.pdf": "x"}), "ode.hocr": hocr("loose"), "e.txt": ""}
    started = admin.post(imports, upload=upload(admin, contents))
    assert (started["job"]["state"], started["job"]["no_worker"]) == ("queued", True)
    admin.send("delete", imports.removesuffix("imports/"), 409)
    run_jobs()
    (report,) = admin.get(imports)
    assert (report["job"]["message"], report["job"]["progress"]) == ("3 added, 2 failed", 1)
    assert {failure["file"] for failure in report["failed"]} == {"z.zip/bad.pdf", "e.txt"}
    assert set(Book.objects.values_list("identifier", flat=True)) == {"odes", "t", "ode"}
    assert not UploadedFile.objects.exists()
    assert len(sorted(stored_names())) == 2


@pytest.mark.parametrize("path", ["../a.txt", "/a.txt", "a/../../b.txt", "..%5Ca.txt", ".", "x" * 300])
def test_an_uploaded_path_stays_inside(admin, path):
    upload(admin, {path: "x"}, expect=400)
    assert not UploadedFile.objects.exists()


def test_only_site_admins_bring_books_in(admin):
    Team(admin, pages=1).add("lead", role="admin").post("collections/", 403, name="Mine")
    upload(Member("other"), {"a.txt": "x"}, expect=403)


def test_a_book_can_be_deleted_until_it_has_an_answer(admin, tmp_path, settings):
    run_import(write(tmp_path / "mistake", SCANNED))
    team = Team(admin, pages=3)
    run_jobs()
    team.held_tasks(admin, preload=10)
    admin.send("delete", f"books/{Book.objects.get(identifier='mistake').pk}/")
    assert (sorted(stored_names()), team.report("progress")["pages"]) == ([], 3)
    team.work(admin, ["PROSE"] * 3)
    team.project.refresh_from_db()
    assert (team.held_tasks(admin), team.project.undrawn_count) == ([], 0)
    admin.send("delete", f"books/{Book.objects.get().pk}/", 409)


def test_a_failed_first_import_leaves_no_collection(admin, tmp_path):
    run_import(tmp_path / "absent")
    assert admin.get("collections/") == []


def test_other_bare_images_under_the_same_name_are_refused(database, tmp_path, monkeypatch):
    monkeypatch.setattr(tesseract, "is_installed", lambda: False)
    statuses = [run_import(write(tmp_path / str(n) / "plates", {"1.png": image(n)}))[1] for n in (1, 2)]
    assert statuses == [0, 1]


def test_what_is_passed_over_is_noted(database, tmp_path):
    contents = {"a_djvu.xml": djvu("1", "2", "3"), "a.txt": "x", "a.jpg": image()}
    result, _ = run_import(write(tmp_path, contents | {"a_scandata.xml": files.scandata([True, True, False, True])}))
    assert result["notes"] == [
        "a: its text was read from another format, not from a.txt",
        "a: its scandata hides these leaves, so they were left out: 2",
        "a: these images belong to none of its pages: a.jpg",
    ]


def test_the_real_books(database, shared_data):
    result, status = run_import(shared_data / "scans", shared_data / "books", shared_data / "metadata.csv")
    assert (result["books"], result["pages"], result["notes"], status) == (33, 5321 + 194 + 43, [], 0)
    assert Book.objects.exclude(title="").count() == 30
    assert Page.objects.exclude(scan="").count() == 194 + 43
