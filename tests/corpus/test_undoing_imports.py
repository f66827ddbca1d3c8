import io
import json

from django.core.management import call_command

from corpus.actions import collection_named
from corpus.models import Book, Collection, Page
from tests.support.files import djvu, hocr, image, write
from tests.support.storage import stored_names
from tests.support.team import Team, run_import, run_jobs
from tests.support.world import upload

SCANNED = {"scanned/p1.hocr": hocr("one"), "scanned/p1.png": image(1)}
ODES = {"odes_djvu.xml": djvu("one", "two", prefix="odes")}


def library():
    scans = sorted(name for name in stored_names() if name.startswith("scans"))
    pages = [row | {"layout": bytes(row["layout"])} for row in Page.objects.order_by("pk").values()]
    return list(Book.objects.order_by("pk").values()), pages, scans


def undo_last(admin):
    route = f"collections/{Collection.objects.get().pk}/operations/"
    return admin.post(f"{route}{admin.get(route)['operations'][0]['id']}/undo/")


def dry_run(*paths):
    out = io.StringIO()
    call_command("import_books", *paths, collection="Books", dry_run=True, json=True, stdout=out, stderr=io.StringIO())
    return json.loads(out.getvalue())


def test_a_dry_run_says_what_the_import_then_does_and_saves_nothing(database, tmp_path):
    write(tmp_path, ODES | SCANNED | {"m.csv": "identifier,title\nodes,Odes\n"})
    preview = dry_run(tmp_path)
    assert preview["notes"] == ["To add: odes (Odes), 2 pages", "To add: scanned, 1 page, 1 scan"]
    assert (library(), Collection.objects.count()) == (([], [], []), 0)
    assert run_import(tmp_path)[0]["added"] == preview["added"]

    before = library()
    write(tmp_path, {"odes_0001.png": image(1), "odes_0002.png": image(2)})
    preview = dry_run(tmp_path)
    assert (preview["updated"], preview["unchanged"], library()) == (["odes"], ["scanned"], before)


def test_a_dry_run_fetches_only_an_items_record(archive, database):
    archive.add_item("odes00keat", djvu("one"), prefix="3999", title="Odes")
    assert dry_run("ia:odes00keat")["notes"] == ["To add: odes00keat (Odes)"]
    assert archive.paths() == ["/metadata/odes00keat"]


def test_a_preview_is_imported_without_a_second_upload(admin):
    route = f"collections/{collection_named('Books').pk}/imports/"
    admin.post(route, upload=upload(admin, "uploads/", "odes.txt", "An ode."), dry_run=True)
    run_jobs()
    (preview,) = admin.get(route)
    assert (preview["job"]["message"], Book.objects.count()) == ("1 to add", 0)
    admin.post(f"previews/{preview['job']['id']}/")
    run_jobs()
    assert ([each["job"]["message"] for each in admin.get(route)], Book.objects.count()) == (["1 added"], 1)


def test_an_undo_takes_back_books_scans_and_descriptions(admin, tmp_path):
    run_import(write(tmp_path, ODES | {"m.csv": "identifier,title\nodes,Odes\n"}))
    before = library()
    more = {"odes_0001.png": image(1), "odes_0002.png": image(2), "m.csv": "identifier,title,year\nodes,Oeds,1820\n"}
    run_import(write(tmp_path, SCANNED | more))
    assert library() != before
    assert undo_last(admin)["taken_back"] == {"book": 1, "scan": 2, "description": 1}
    assert library() == before
    assert run_import(tmp_path)[0]["updated"] == ["odes"]


def test_an_undo_keeps_a_book_on_which_someone_has_worked(admin, tmp_path):
    run_import(write(tmp_path, ODES | SCANNED))
    team = Team(admin)
    (task,) = team.work(admin, ["POETRY"])
    assert admin.get(team.path + "operations/")["operations"][0]["summary"] == "Added 2 books in Books: odes, scanned."
    undone = undo_last(admin)
    assert (undone["taken_back"], undone["kept"]) == ({"book": 1}, {"book": 1})
    assert (Book.objects.get().pk, len(team.rows())) == (task["page"]["book"]["id"], 1)
