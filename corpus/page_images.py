"""Pages as JPEGs, made when first asked for and cached on this machine's disk."""

import hashlib
import math
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import BoundedSemaphore

from django.conf import settings
from django.core.cache import cache
from django.core.files.storage import default_storage

from corpus import archive
from corpus.iiif.fetching import FOR_A_READER, Fetcher
from corpus.iiif.images import fetch_picture
from corpus.models import Page
from formats.drawing import draw_page
from formats.errors import Busy, FormatError
from formats.images import load_picture, to_jpeg
from formats.remote_images import RemoteImage, on_canvas

SIZES = {"thumb": 360, "screen": 1600, "full": 20_000}  # the longest side, in pixels
_LARGEST_DRAWING = 3200
_CANVAS_SIDES = (1200, 6000)
_ARCHIVE_BUSY = "archive-busy-seconds"
MOST_FETCHES = 8  # at once in one process. The web server has threads for these, besides those for labelling
_fetches = BoundedSemaphore(MOST_FETCHES)


def image_version(page: Page) -> str:
    """Changes whenever the picture does, so that browsers may keep it for good."""
    source = f"{page.pk}/{page.book.created_at.timestamp()}/{page.scan or page.book.archive_id}"
    if page.remote_image:
        source += f"/{sorted(page.remote_image.items())}/{page.width}/{page.height}"
    if page.text_version and not page.has_scan:  # it is drawn from its text
        source += f"/{page.text_version}"
    return hashlib.sha256(source.encode()).hexdigest()[:16]


def page_jpeg(page: Page, size: str, drawn: bool = False) -> Path:
    """With `drawn`, or with no scan, the page is drawn from its word boxes."""
    side = SIZES[size]
    if drawn or not page.has_scan:
        side = min(side, _LARGEST_DRAWING)
        variant = f"drawn-{size}-{page.text_version}"
        return _cached(page, variant, lambda: to_jpeg(draw_page(page.with_layout(), side)))
    if page.scan:
        return _cached(page, size, lambda: to_jpeg(load_picture(_stored(page.scan), side)))
    image = page.library_image
    if image and image.service:
        return _cached(page, size, lambda: _from_library(page, image, side))
    # A plain image comes in one size only, as the Archive's do.
    original = _cached(
        page, "full", lambda: _from_library(page, image, SIZES["full"]) if image else _from_archive(page)
    )
    return _cached(page, size, lambda: to_jpeg(load_picture(original.read_bytes(), side)))


def canvas_size(page: Page) -> tuple[int, int]:
    """The size of the page in a IIIF manifest: its own, unless a picture of that size would be blurred or huge."""
    longest = max(page.width, page.height)
    shortest_allowed, longest_allowed = _CANVAS_SIDES
    scale = min(max(longest, shortest_allowed), longest_allowed) / longest
    return max(1, round(page.width * scale)), max(1, round(page.height * scale))


def canvas_jpeg(page: Page, drawn: bool = False) -> Path:
    """The page at exactly its canvas's size. Mirador misplaces highlights on an image of any other."""
    size = canvas_size(page)

    def make() -> bytes:
        if drawn or not page.has_scan:
            return to_jpeg(draw_page(page.with_layout(), max(size)).resize(size))
        return to_jpeg(load_picture(page_jpeg(page, "full").read_bytes(), max(size)).resize(size))

    return _cached(page, f"canvas-{page.text_version}{'-drawn' if drawn else ''}", make)


def _stored(name: str) -> bytes:
    with default_storage.open(name) as file:
        return bytes(file.read())


@contextmanager
def _counted_as_a_fetch() -> Iterator[None]:
    """It refuses rather than waits, so that a slow host never holds the threads that save answers."""
    if not _fetches.acquire(blocking=False):
        raise FormatError("too many other scans are being fetched; try again in a moment")
    try:
        yield
    finally:
        _fetches.release()


@_counted_as_a_fetch()
def _from_library(page: Page, image: RemoteImage, side: int) -> bytes:
    picture = fetch_picture(image, side, Fetcher(FOR_A_READER))
    return to_jpeg(on_canvas(picture, image, (page.width, page.height)))


@_counted_as_a_fetch()
def _from_archive(page: Page) -> bytes:
    if seconds := cache.get(_ARCHIVE_BUSY):
        raise Busy(archive.NAME, seconds)
    try:
        content = archive.fetch_page_image(page.book.archive_id, page.index)
    except Busy as busy:
        cache.set(_ARCHIVE_BUSY, busy.seconds, math.ceil(busy.seconds))
        raise
    load_picture(content, SIZES["thumb"])  # an error page can arrive as HTTP 200, and must not be cached
    return content


def _cached(page: Page, variant: str, make: Callable[[], bytes]) -> Path:
    path: Path = settings.CACHE_DIR / "pages" / str(page.book_id) / f"{image_version(page)}-{variant}.jpg"
    if not path.exists():
        content = make()
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as partial:
            partial.write(content)
        Path(partial.name).replace(path)
    return path
