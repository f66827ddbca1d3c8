import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import BoundedSemaphore

import pytest
from PIL import Image

from corpus import page_images
from corpus.iiif.fetching import FOR_A_READER, Fetcher, RetryPolicy
from corpus.iiif.host_limits import MOST_AT_ONCE
from corpus.models import Page
from tests.support import files
from tests.support.iiif import Library, Reply, annotation_page, canvas, manifest, redirect, transcription
from tests.support.team import run_import

SIZES = ((200, 300), (1200, 1800), (1500, 2250))


def page_with(library, image, target=""):
    page = canvas(1, image, annotations=[annotation_page(transcription("An ode", "1,1,9,9"))])
    page["items"][0]["items"][0]["target"] += target
    assert run_import(library.serve("/odes-1820", manifest(page)))[1] == 0
    library.paths.clear()
    return f"pages/{Page.objects.get().pk}/image.jpg"


def picture(admin, path):
    return Image.open(io.BytesIO(admin.download(path)))


@pytest.mark.parametrize(
    ("service", "asked"),
    [
        ({"version": 3, "level": 2}, "1066,"),
        ({"version": 3, "level": 1, "max_width": 900}, "600,"),
        ({"version": 3, "level": 1, "size": (400, 600)}, "max"),
        ({"version": 3, "level": 0, "sizes": SIZES}, "1200,1800"),
        ({"version": 3, "level": 0, "sizes": SIZES[:1]}, "max"),
        ({"version": 2, "level": 2, "max_width": 900}, "600,"),
        ({"version": 2, "level": 1}, "1066,"),
        ({"version": 2, "level": 0, "sizes": SIZES}, "1200,"),
        ({"version": 2, "level": 0}, "full"),
    ],
    ids=str,
)
def test_an_image_is_fetched_once_in_a_size_that_its_service_must_give(iiif_library, admin, service, asked):
    path = page_with(iiif_library, iiif_library.image_service("/1", shade=40, **service))
    for _ in range(2):
        shown = picture(admin, path)
        assert (shown.getpixel((9, 9)), shown.height <= 1600) == (40, True)
    assert iiif_library.paths == ["/1/info.json", f"/1/full/{asked}/0/default.jpg"]


def test_a_service_with_no_info_still_gives_its_whole_image(iiif_library, admin):
    iiif_library.serve("/1/info.json", Reply(status=404))
    assert picture(admin, page_with(iiif_library, iiif_library.image_service("/1"))).height == 1600


def test_a_plain_image_is_fetched_once_for_all_sizes_and_takes_its_canvass_shape(iiif_library, admin):
    content = files.image(size=(580, 900))
    path = page_with(iiif_library, {"id": iiif_library.serve("/1.png", Reply(content, cut=True), content)})
    assert [picture(admin, f"{path}?size={size}").size for size in ("thumb", "screen")] == [(240, 360), (600, 900)]
    assert iiif_library.paths == ["/1.png", "/1.png"]


def test_an_image_of_part_of_a_canvas_lies_in_its_place(iiif_library, admin):
    image = iiif_library.image_service("/1", size=(200, 300), shade=0)
    shown = picture(admin, page_with(iiif_library, image, "#xywh=1000,1500,1000,1500")).convert("L")
    assert [shown.getpixel(point) for point in ((50, 75), (150, 225))] == [255, 0]


def test_hosts_are_checked_again_when_an_image_is_fetched(iiif_library, admin, settings):
    with Library() as other:
        path = page_with(iiif_library, {"id": iiif_library.serve("/1", redirect(other.serve("/1", files.image())))})
        assert f"add {other.host} to SCANSION_IIIF_HOSTS" in admin.get(path, 502)["detail"]
        settings.IIIF_HOSTS = [other.host]
        assert f"add {iiif_library.host} to SCANSION_IIIF_HOSTS" in admin.get(path, 502)["detail"]
        assert (iiif_library.paths, other.paths) == (["/1"], [])
        settings.IIIF_HOSTS = [other.host, iiif_library.host]
        assert picture(admin, path).size == (100, 150)


def test_an_error_page_is_not_kept_as_an_image(iiif_library, admin):
    path = page_with(iiif_library, {"id": iiif_library.serve("/1", "<html>Closed</html>", files.image())})
    assert "not a JPEG" in admin.get(path, 502)["detail"]
    assert picture(admin, path).size == (100, 150)


@pytest.mark.parametrize(
    "reply",
    [Reply(status=429, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), Reply(seconds=60)],
    ids=["busy", "silent"],
)
def test_a_library_that_is_busy_or_silent_is_left_alone(iiif_library, admin, monkeypatch, reply):
    monkeypatch.setattr(page_images, "FOR_A_READER", replace(FOR_A_READER, seconds_to_answer=1))
    path = page_with(iiif_library, {"id": iiif_library.serve("/1", reply)})
    for _ in range(2):
        assert "is busy" in admin.get(path, 502)["detail"]
    assert iiif_library.paths == ["/1"]


def test_a_scan_is_refused_at_once_while_too_many_are_being_fetched(iiif_library, admin, monkeypatch):
    path = page_with(iiif_library, {"id": iiif_library.serve("/1", files.image())})
    fetches = BoundedSemaphore(1)
    monkeypatch.setattr(page_images, "_fetches", fetches)
    with fetches:
        assert "too many other scans" in admin.get(path, 502)["detail"]
    assert picture(admin, path).size == (100, 150)
    assert fetches.acquire(blocking=False)


def test_only_a_few_requests_go_to_a_host_at_once(iiif_library):
    url = iiif_library.serve("/slow", Reply("text", seconds=0.2))
    with ThreadPoolExecutor(9) as pool:
        replies = list(pool.map(Fetcher(RetryPolicy(1, 60, 0)).get, [url] * 9))
    assert {reply.body for reply in replies} == {b"text"}
    assert iiif_library.most_at_once <= MOST_AT_ONCE
