import io
import json
import shutil

import pytest
from django.core.management import call_command
from PIL import Image

from corpus.actions import collection_named
from corpus.models import Book, Collection, Page
from formats.ocr import tesseract as tesseract_program
from tests.support import files
from tests.support.iiif import (
    Library,
    Reply,
    alto_link,
    annotation_page,
    canvas,
    collection,
    manifest,
    printed,
    redirect,
    transcription,
)
from tests.support.team import run_import, run_jobs


@pytest.fixture
def library(iiif_library, database, monkeypatch):
    monkeypatch.setattr(tesseract_program, "is_installed", lambda: False)
    return iiif_library


def serve_book(library, name, *texts, **fields):
    canvases = [
        canvas(
            f"{name}/{number}",
            library.image_service(f"/images/{name}/{number}"),
            f"p. {number + 42}",
            seeAlso=alto_link(library.serve(f"/{name}/{number}.xml", files.alto(text))),
        )
        for number, text in enumerate(texts, 1)
    ]
    return library.serve(f"/iiif/{name}/manifest.json", manifest(*canvases, **fields))


def texts():
    return list(Page.objects.order_by("book", "index").values_list("text", flat=True))


def undo_last(admin):
    route = f"collections/{Collection.objects.get().pk}/operations/"
    return admin.post(f"{route}{admin.get(route)['operations'][0]['id']}/undo/")


def test_a_manifest_comes_in_with_its_words_scaled_to_the_canvas_and_no_image_fetched(library, admin):
    statement = {"label": {"en": ["Attribution"]}, "value": {"en": ["<p>The <b>Town</b> Library</p>"]}}
    url = serve_book(library, "keats1820", "An ode", "A hymn", requiredStatement=statement, rights="https://r.example/")
    assert run_import(url)[0]["added"] == ["keats1820"]
    assert library.paths == ["/iiif/keats1820/manifest.json", "/keats1820/1.xml", "/keats1820/2.xml"]

    page = admin.get(f"books/{Book.objects.get().pk}/pages/0/")
    about = [page["book"][key] for key in ("title", "credit", "rights", "manifest", "has_scans")]
    assert about == ["Odes", "The Town Library", "https://r.example/", url, True]
    assert (page["text"], page["leaf"], page["canvas_label"], page["has_scan"]) == ("An ode", 1, "p. 43", True)
    assert admin.get(f"pages/{page['id']}/words/")["boxes"] == [[200, 200, 240, 260], [260, 200, 320, 260]]
    assert list(Page.objects.order_by("index").values_list("printed_number", flat=True)) == ["43", "44"]

    moved = library.serve("/permalink", redirect(url))
    assert run_import(url, moved)[0]["unchanged"] == ["keats1820"]
    assert library.paths.count("/keats1820/1.xml") == 1


def test_a_preview_fetches_only_the_manifest_and_its_import_can_be_undone(library, admin):
    route = f"collections/{collection_named('Books').pk}/imports/"
    admin.post(route, iiif_urls=[serve_book(library, "keats1820", "An ode")], dry_run=True)
    run_jobs()
    (preview,) = admin.get(route)
    assert preview["notes"] == [
        "To add: keats1820 (Odes), 1 page, 1 scan",
        "keats1820: the text of 1 page will come from OCR files",
    ]
    assert (len(library.paths), texts()) == (1, [])
    admin.post(f"previews/{preview['job']['id']}/")
    run_jobs()
    assert texts() == ["An ode"]
    assert (undo_last(admin)["taken_back"], texts()) == ({"book": 1}, [])


def test_collections_may_be_nested_paged_and_contain_themselves(library):
    first, second, third = (serve_book(library, f"volume-{name}", name) for name in "abc")
    top = library.url + "/top"
    library.serve("/page2", {"@type": "sc:Collection", "manifests": [{"@id": third}], "next": "/page1"})
    library.serve("/page1", {"@type": "sc:Collection", "manifests": [{"@id": second}], "next": "/page2"})
    paged = library.serve("/paged", {"@type": "sc:Collection", "first": library.url + "/page1", "collections": [top]})
    library.serve("/top", collection(top, first, library.url + "/gone", paged, first))
    result, status = run_import(top)
    assert (texts(), status) == (["a", "b", "c"], 1)
    assert result["failed"] == [{"file": f"{library.url}/gone", "cause": f"{library.host} answered with error 404"}]
    assert len(library.paths) == len(set(library.paths))


def test_two_manifests_whose_addresses_end_alike_are_two_books(library):
    books = [manifest(canvas(1, annotations=[annotation_page(transcription(text))])) for text in ("one", "two")]
    urls = [library.serve(f"/{number}/volume-one.json", book) for number, book in enumerate(books)]
    added = run_import(*urls)[0]["added"]
    assert (len(added), texts()) == (2, ["one", "two"])
    assert run_import(*urls[::-1])[0]["unchanged"] == added[::-1]


def test_a_refusal_names_every_host_and_nothing_is_stored_or_asked_of_them(library, settings):
    with Library() as images, Library() as ocr, Library() as member, Library() as moved:
        page = canvas(1, images.image_service("/1"), seeAlso=alto_link(ocr.url + "/1.xml"))
        listed = [serve_book(library, "allowed", "An ode"), library.serve("/split", manifest(page)), member.url + "/m"]
        url = library.serve("/all", collection(*listed, library.serve("/old", redirect(moved.url + "/m"))))
        result, status = run_import(url)
        others = [images, ocr, member, moved]
        assert (status, texts(), [each.paths for each in others]) == (1, [], [[], [], [], []])
    assert result["failed"][0]["cause"] == (
        f"this site may not fetch from {images.host} (images), {ocr.host} (text), {member.host}, "
        f"{moved.host} ({library.host} redirects to it); "
        f"to allow them, add {','.join(each.host for each in others)} to SCANSION_IIIF_HOSTS"
    )

    library.paths.clear()
    settings.IIIF_HOSTS = ["127.0.0.1"]
    assert f"add {library.host} to SCANSION_IIIF_HOSTS" in run_import(url)[0]["failed"][0]["cause"]
    assert library.paths == []


def test_ocr_that_redirects_to_another_host_fails_its_book(library):
    url = serve_book(library, "keats1820", "An ode")
    with Library() as other:
        library.serve("/keats1820/1.xml", redirect(other.serve("/1.xml", files.alto("An ode"))))
        assert f"add {other.host} to" in run_import(url)[0]["failed"][0]["cause"]
        assert (other.paths, texts()) == ([], [])


def test_each_page_takes_the_best_text_that_can_be_had(library):
    def link(path, content, media_type, **fields):
        return {"id": library.serve(path, content), "format": media_type} | fields

    plain = link("/plain.txt", "Plain caf\xe9\r\n".encode("utf-8-sig"), "text/plain")
    words = [{"id": library.serve("/words", annotation_page(transcription("Noted", "10,20,30,40"), next="/more"))}]
    library.serve("/more", annotation_page(transcription("twice over", "10,80,30,40"), next="/words"))
    damaged = alto_link(library.serve("/damaged.xml", files.alto("Lost")[:-20]))
    pages = [
        canvas(1, seeAlso=alto_link(library.url + "/gone.xml"), annotations=words, rendering=[plain]),
        canvas(2, rendering=[plain, link("/2", files.hocr("From hOCR"), "text/vnd.hocr+html")]),
        canvas(3, seeAlso=damaged, rendering=[plain]),
        canvas(4, seeAlso=[link("/4", files.alto("Unnamed ALTO"), "text/xml")]),
        canvas(5, rendering=[link("/5", "Englished", "text/plain", label={"en": ["Translation"]})]),
    ]
    result, status = run_import(library.serve("/odes-1820", manifest(*pages)))
    assert (status, texts()) == (0, ["Noted\ntwice over", "From hOCR", "Plain caf\xe9", "Unnamed ALTO", ""])
    warnings = "\n".join(result["warnings"])
    assert f"error 404: {library.url}/gone.xml" in warnings
    assert "the XML is damaged or cut short" in warnings
    assert "1 of 5 pages have no text" in warnings


@pytest.mark.parametrize(
    ("content", "media_type", "expected"),
    [
        (files.hocr("one", "two"), "text/vnd.hocr+html", ["one", "two"]),
        ("one\ftwo\f", "text/plain", ["one", "two"]),
        ("one two", "text/plain", ["", ""]),
    ],
    ids=["hocr", "form feeds", "no pages"],
)
def test_the_text_of_a_whole_book_is_used_if_it_has_a_page_for_each_canvas(library, content, media_type, expected):
    pages = [canvas(number, library.image_service(f"/{number}")) for number in (1, 2)]
    whole = [{"id": library.serve("/whole", content), "format": media_type}]
    result, _ = run_import(library.serve("/odes-1820", manifest(*pages, rendering=whole)))
    assert texts() == expected
    assert ("it has 1 page, where 2 would fit" in str(result["warnings"])) == (not any(expected))


def test_tesseract_reads_a_page_with_no_text_and_its_words_are_scaled_to_the_canvas(iiif_library, database, tesseract):
    image = iiif_library.image_service("/1", picture=printed("Season of mists", (600, 300)))
    lost = {"id": iiif_library.url + "/gone.jpg", "type": "Image"}
    run_import(iiif_library.serve("/odes-1820", manifest(canvas(1, image, size=(6000, 3000)), canvas(2, lost))))
    assert texts() == ["Season of mists", ""]
    assert Page.objects.get(index=0).with_layout().boxes[0][:2] == pytest.approx([620, 380], abs=40)


@pytest.mark.parametrize(
    "trouble",
    [
        {"cut": True},
        {"cut": True, "sized": False},
        {"status": 503},
        {"status": 429, "headers": {"Retry-After": "1"}},
        {"seconds": 0.7},
    ],
    ids=str,
)
def test_an_import_outlasts_trouble_that_passes(library, trouble):
    url = serve_book(library, "keats1820", "An ode")
    for replies in library.replies.values():
        replies.insert(0, Reply(replies[0].body, **trouble))
    result, status = run_import(url)
    assert (status, result["warnings"], texts()) == (0, [], ["An ode"])


def test_an_import_that_is_cut_off_goes_on_from_where_it_was(library, settings):
    url = serve_book(library, "keats1820", "one", "two")
    library.replies["/keats1820/2.xml"].insert(0, Reply(status=503, headers={"Retry-After": "3600"}))
    cause = run_import(url)[0]["failed"][0]["cause"]
    assert (cause.startswith(f"at leaf 2, {library.host} is busy and asks to wait 3600 seconds"), texts()) == (True, [])
    assert "is busy" in run_import(url)[0]["failed"][0]["cause"]
    assert len(library.paths) == 3

    shutil.rmtree(settings.CACHE_DIR / "iiif-hosts")  # the hour has passed
    assert (run_import(url)[1], texts()) == (0, ["one", "two"])
    assert library.paths.count("/keats1820/1.xml") == 1
    assert not any((settings.CACHE_DIR / "iiif-imports").iterdir())


def test_new_images_and_rights_follow_the_manifest_and_can_be_undone(library, admin):
    def shade():
        return files.shade_of(admin.download(admin.get(f"books/{Book.objects.get().pk}/pages/0/")["image"]))

    url = serve_book(library, "keats1820", "An ode", rights="Old terms")
    run_import(url)
    before = list(Page.objects.values())
    assert shade() == 200
    page = library.replies["/iiif/keats1820/manifest.json"][0].body["items"][0]
    page = canvas(1, library.image_service("/better", shade=40), "p. 43", (4000, 6000), seeAlso=page["seeAlso"])
    library.serve("/iiif/keats1820/manifest.json", manifest(page, rights="New terms"))
    assert run_import(url)[0]["updated"] == ["keats1820"]
    assert (shade(), Book.objects.get().rights) == (40, "New terms")
    assert Page.objects.get().with_layout().boxes[0].tolist() == [400, 400, 480, 520]
    undo_last(admin)
    assert (shade(), Book.objects.get().rights, list(Page.objects.values())) == (200, "Old terms", before)


def test_better_ocr_at_the_library_becomes_a_new_version(library):
    url = serve_book(library, "keats1820", "An odc")
    run_import(url)
    serve_book(library, "keats1820", "An ode")
    assert (run_import(url, "--new-version")[0]["updated"], texts()) == (["keats1820"], ["An ode"])


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("<!DOCTYPE html><html>", "it is a web page"),
        ('{"items": [}', "its JSON is damaged"),
        ("[" * 100_000, "nested too deeply"),
        ({"protocol": "http://iiif.io/api/image"}, "it describes one image"),
        (manifest(), "no canvases"),
        (manifest(canvas(1), "2"), "item 2 of the manifest does not have the type Canvas"),
        (manifest(canvas(1, {"id": "file:///scan.jpg", "type": "Image"})), "neither images nor text"),
        (collection(), "lists no manifests"),
        (collection(*(f"/{number}" for number in range(10_001))), "more than 10,000"),
        (Reply(status=403), "only for readers who sign in"),
        (redirect("/odd"), "redirected too often"),
    ],
    ids=range(11),
)
def test_what_is_no_book_is_refused_with_its_cause(library, reply, cause):
    result, status = run_import(library.serve("/odd", reply))
    assert (status, result["failed"][0]["file"]) == (1, library.url + "/odd")
    assert cause in result["failed"][0]["cause"]


def test_the_cookbooks_manifests_come_in(library, shared_data, admin):
    library.serve_folder(shared_data / "iiif")
    urls = [library.url + path for path in library.replies if "manifest" in path or "collection" in path]
    out = io.StringIO()
    call_command("import_books", *urls, collection="Books", json=True, stdout=out, stderr=io.StringIO())
    assert [json.loads(out.getvalue())[key] for key in ("books", "pages")] == [9, 30]
    paper = Book.objects.get(year=1925)
    assert (paper.language, paper.credit[:40]) == ("de", "Berliner Tageblatt - Staatsbibliothek zu")
    first, second = paper.pages.order_by("index")
    assert (first.printed_number, first.with_layout().boxes[2].tolist()) == ("1", [225, 376, 399, 420])
    scan = Image.open(io.BytesIO(admin.download(f"pages/{second.pk}/image.jpg")))
    assert scan.size == pytest.approx((1152, 1600), abs=2)  # the shape of its canvas, which its image lacks
