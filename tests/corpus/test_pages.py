import io

from PIL import Image

from corpus.models import Book
from corpus.storage import delete_folder
from tests.support import files
from tests.support.team import Member, Team, add_book, run_import


def size_of(content):
    picture = Image.open(io.BytesIO(content))
    assert picture.format == "JPEG"
    return picture.size


def test_a_scan_is_served_for_the_screen_in_full_and_from_the_cache(admin, tmp_path, settings):
    run_import(files.write(tmp_path, {"p.hocr": files.hocr("nightin-\ngale"), "p.png": files.image(size=(2000, 3200))}))
    page = admin.get(f"books/{Book.objects.get().pk}/pages/0/")
    assert page["has_scan"]
    assert size_of(admin.download(page["image"])) == (1000, 1600)
    assert size_of(admin.download(page["image"] + "&size=full")) == (2000, 3200)
    words = admin.get(f"pages/{page['id']}/words/")
    assert (words["dehyphenated"], words["boxes"][0]) == ("nightingale", [200, 213, 360, 277])

    delete_folder("scans")
    assert size_of(admin.download(page["image"])) == (1000, 1600)
    assert "missing" in admin.get(f"pages/{page['id']}/image.jpg", 502, size="thumb")["detail"]


def test_a_page_with_no_scan_is_drawn_and_says_so(admin):
    add_book("a", ["words"])
    page = admin.get(f"books/{Book.objects.get().pk}/pages/0/")
    assert not page["has_scan"]
    assert size_of(admin.download(page["image"])) == (1067, 1600)


def test_people_see_only_the_books_of_their_projects(admin):
    team = Team(admin, pages=2)
    add_book("private", ["x"], collection="Other")
    annotator = team.add("a")
    outsider = Member("outsider")
    assert [each["name"] for each in annotator.get("collections/")] == ["Books"]
    for member, identifier in ((annotator, "private"), (outsider, "book")):
        book = Book.objects.get(identifier=identifier)
        page = book.pages.first()
        for path in (f"books/{book.pk}/", f"books/{book.pk}/pages/", f"books/{book.pk}/pages/0/"):
            member.get(path, 404)
        for path in (
            f"pages/{page.pk}/image.jpg",
            f"pages/{page.pk}/words/",
            f"collections/{book.collection_id}/books/",
        ):
            member.get(path, 404)


def test_the_book_list_is_searched_as_text_and_paged(admin):
    for number in range(3):
        collection = add_book(f"b{number}", ["x"], title=f"100% Poems {number}" if number else "Prose")

    def found(**query):
        reply = admin.get(f"collections/{collection.pk}/books/", **query)
        return reply["total"], [each["book"]["identifier"] for each in reply["books"]]

    assert found(q="poems %") == (2, ["b1", "b2"])
    assert found(q="_") == (0, [])
    assert found(offset=1, limit=1) == (3, ["b1"])
