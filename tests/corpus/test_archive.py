import pytest

from corpus.models import Book, Page
from tests.support import files
from tests.support.archive import Archive
from tests.support.team import run_import


@pytest.fixture
def item(archive, database):
    ocr = files.djvu("one", "two", "four", leaves=[1, 2, 4])
    archive.add_item("odes00keat", ocr, prefix="3999", title="Odes", creator=["Keats", "Hunt"], date="1820-07")
    archive.serve("/download/odes00keat/page/n2.jpg", files.image(40, (2000, 3000), "JPEG"))
    return archive


def image_of_leaf(leaf):
    return f"pages/{Page.objects.get(leaf=leaf).pk}/image.jpg"


def test_an_item_comes_with_metadata_and_its_images_come_when_looked_at(item, admin):
    assert run_import("ia:odes00keat")[0]["added"] == ["odes00keat"]
    assert run_import("ia:https://archive.org/details/odes00keat/page/n3")[0]["unchanged"] == ["odes00keat"]
    assert list(Book.objects.values_list("title", "creator", "year")) == [("Odes", "Keats; Hunt", 1820)]
    assert list(Page.objects.order_by("index").values_list("index", "leaf")) == [(0, 1), (1, 2), (2, 4)]
    assert len(item.requests) == 2

    for size in ("screen", "full", "thumb", "screen"):
        assert files.shade_of(admin.download(f"{image_of_leaf(4)}?size={size}")) == 40
    assert item.paths()[2:] == ["/download/odes00keat/page/n2.jpg"]
    assert all(agent.startswith("Scansion/") for _, agent in item.requests)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({}, "no such item"),
        ({"error": "item is dark"}, "says: item is dark"),
        ("<html>Down for maintenance</html>", "was not the item's metadata"),
        ({"files": ["a"]}, "could not be imported"),
        ({"files": [{"name": "a.mp3"}]}, "has no OCR"),
        ({"files": [{"name": "a_djvu.xml"}, {"name": "b_djvu.xml"}]}, "holds 2 books"),
        ({"files": [{"name": "a_djvu.xml"}]}, "answered 404"),
    ],
)
def test_errors_that_arrive_as_200_fail_that_item_alone(item, reply, cause):
    item.serve("/metadata/odd", reply)
    result, status = run_import("ia:odd", "ia:odes00keat")
    assert (result["books"], status, result["failed"][0]["file"]) == (1, 1, "ia:odd")
    assert cause in result["failed"][0]["cause"]


def test_an_identifier_cannot_change_the_address(item):
    result, _ = run_import("ia:../x", "ia:a?b", "ia:")
    assert (len(result["failed"]), item.requests) == (3, [])


def test_an_import_waits_as_long_as_it_is_asked_to(item, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    item.replies["/metadata/odes00keat"].insert(0, (429, {"Retry-After": "7"}, b""))
    assert run_import("ia:odes00keat")[0]["books"] == 1
    assert waits == [7]


def test_the_host_that_a_download_is_sent_on_to_is_waited_for_too(item):
    with Archive() as other_host:
        item.replies["/download/odes00keat/3999_djvu.xml"] = [(302, {"Location": f"{other_host.url}/ocr"}, b"")]
        other_host.replies["/ocr"] = [(429, {"Retry-After": "0"}, b""), (200, {}, files.djvu("x").encode())]
        assert run_import("ia:odes00keat")[0]["books"] == 1


def test_a_redirect_to_a_host_that_is_not_the_archives_is_not_followed(item):
    with Archive() as other_host:
        location = other_host.url.replace("127.0.0.1", "localhost") + "/ocr"
        item.replies["/download/odes00keat/3999_djvu.xml"] = [(302, {"Location": location}, b"")]
        assert (run_import("ia:odes00keat")[0]["books"], other_host.requests) == (0, [])


def test_images_are_not_asked_for_while_the_archive_is_busy(item, admin):
    run_import("ia:odes00keat")
    item.replies["/download/odes00keat/page/n0.jpg"] = [(429, {"Retry-After": "60"}, b"")]
    for leaf in (1, 4):
        assert "asks to wait 60 seconds" in admin.get(image_of_leaf(leaf), 502)["detail"]
    assert len(item.requests) == 3
    assert files.shade_of(admin.download(f"{image_of_leaf(1)}?drawn=true")) > 240


def test_an_error_page_is_not_cached_as_an_image(item, admin):
    run_import("ia:odes00keat")
    item.replies["/download/odes00keat/page/n2.jpg"].insert(0, (200, {}, b"<html>Oops</html>"))
    admin.get(image_of_leaf(4), 502)
    assert files.shade_of(admin.download(image_of_leaf(4))) == 40
