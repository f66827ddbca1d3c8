"""The text of a manifest's canvases: the library's own where it has any, and else Tesseract's."""

import json
import re
from base64 import b64decode, b64encode
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from corpus.iiif.downloads import Downloads
from corpus.iiif.fetching import ACCEPT_JSON, Fetcher, Interrupted, Missing, is_whole_json
from corpus.iiif.hosts import HostsRefused
from corpus.iiif.images import LONGEST_SIDE, fetch_picture
from formats.errors import Busy, FormatError
from formats.iiif.reading.manifests import Canvas, Manifest
from formats.iiif.reading.targets import canvas_of
from formats.iiif.reading.text_annotations import page_of_annotations
from formats.iiif.reading.text_files import fitted_to_canvas, read_ocr_file, read_text_file
from formats.iiif.reading.text_sources import SourceKind, TextSource, annotations_in
from formats.iiif.reading.values import Node, address_of, nodes, parse_json
from formats.images import encode_scan
from formats.messages import counted
from formats.ocr import tesseract
from formats.page import PageText, build_page
from formats.remote_images import on_canvas

Result = TypeVar("Result")

_MARKUP_END = re.compile(rb"</(\w+:)?(alto|html|pcgts|document|djvuxml)\s*>", re.IGNORECASE)
_USUAL_SIZE = (1000, 1500)  # for a canvas that states no size and has no image
_MOST_ANNOTATION_PAGES = 5000


class BookText:
    """A file that the library lacks, or that is damaged, is noted, and the next best source is used.

    A failure that may pass is raised instead, so that a bad hour leaves no book with worse text for good.
    """

    def __init__(self, manifest: Manifest, fetcher: Fetcher, downloads: Downloads, ocr_language: str | None) -> None:
        self._manifest = manifest
        self._fetcher = fetcher
        self._downloads = downloads
        self._ocr_language = ocr_language
        self._canvas_ids = {canvas.id for canvas in manifest.canvases}
        self._listed = {url for canvas in manifest.canvases for source in canvas.sources for url in source.urls}
        self.origins = Counter[str]()  # pages, by where their text came from; "" for none
        self.unusable: dict[str, list[str]] = defaultdict(list)  # addresses, by what was wrong
        self.addresses: dict[Path, str] = {}

    def page(self, index: int) -> PageText:
        """In the size of its canvas."""
        canvas = self._manifest.canvases[index]
        size = canvas.size or self._size_of_image(canvas) or _USUAL_SIZE
        for origin, page in self._attempts(index, size):
            if page:
                self.origins[origin] += 1
                return fitted_to_canvas(page, size)
        self.origins[""] += 1
        return build_page([], *size)

    def _attempts(self, index: int, size: tuple[int, int]) -> Iterator[tuple[str, PageText | None]]:
        canvas = self._manifest.canvases[index]
        for source in canvas.sources:
            yield source.kind.value, self._unless_unusable(source.urls, partial(self._read, source, canvas, size))
        yield "the text of the whole book", self._whole_book[index]
        if canvas.image and self._ocr_language:
            yield "Tesseract", self._recognised(canvas, size, self._ocr_language)

    def _unless_unusable(self, urls: list[str], read: Callable[[], Result]) -> Result | None:
        try:
            return read()
        except (Interrupted, Busy, HostsRefused):
            raise
        except FormatError as error:
            self.unusable[error.cause] += urls
            return None

    def _read(self, source: TextSource, canvas: Canvas, size: tuple[int, int]) -> PageText | None:
        if source.kind is SourceKind.ANNOTATIONS:
            annotations = [each for each in self._annotations(source) if not self._is_of_another(each, canvas)]
            return page_of_annotations(annotations, size, self._manifest.notes)
        return self._pages_in_file(source, 1)[0]

    def _is_of_another(self, annotation: Node, canvas: Canvas) -> bool:
        """Canvases may share a list. A target that is no canvas of this book is taken for a slip in spelling."""
        target = canvas_of(annotation)
        return target != canvas.id and target in self._canvas_ids

    @cached_property
    def _whole_book(self) -> list[PageText | None]:
        for source in self._manifest.sources:
            pages = self._unless_unusable(source.urls, partial(self._read_whole_book, source))
            if pages and any(pages):
                return pages
        return [None] * len(self._manifest.canvases)

    def _read_whole_book(self, source: TextSource) -> list[PageText | None]:
        canvases = self._manifest.canvases
        if source.kind is not SourceKind.ANNOTATIONS:
            return [*self._pages_in_file(source, len(canvases))]
        by_canvas = defaultdict(list)
        for annotation in self._annotations(source):
            by_canvas[canvas_of(annotation)].append(annotation)
        notes = self._manifest.notes
        notes.leave_out(
            "Annotations of no canvas", sum(len(by_canvas[key]) for key in by_canvas.keys() - self._canvas_ids)
        )
        return [page_of_annotations(by_canvas[canvas.id], canvas.size or _USUAL_SIZE, notes) for canvas in canvases]

    def _pages_in_file(self, source: TextSource, count: int) -> list[PageText]:
        (url,) = source.urls
        if source.kind is SourceKind.PLAIN:
            pages = read_text_file(self._file(url, ".txt"), count)
        else:
            pages = read_ocr_file(self._file(url, ".xml", is_whole=_ends_as_markup))
        if len(pages) != count:
            raise FormatError(f"it has {counted(len(pages), 'page')}, where {count:,} would fit")
        return pages

    def _annotations(self, source: TextSource) -> list[Node]:
        annotations = list(source.annotations)
        urls = list(source.urls)
        for url in urls:  # which grows, where annotations come in pages
            page = parse_json(self._file(url, ".json", ACCEPT_JSON, is_whole_json).read_bytes())
            annotations += annotations_in(page)
            for link in nodes(page.get("first")) + nodes(page.get("next")):
                following = address_of(link, url)
                if following and following not in urls and following not in self._listed:  # not another canvas's
                    urls.append(following)
            if len(urls) > _MOST_ANNOTATION_PAGES:
                raise FormatError(f"its annotations come in more than {_MOST_ANNOTATION_PAGES:,} files")
        return annotations

    def _file(
        self, url: str, suffix: str, accept: str = "*/*", is_whole: Callable[[bytes], bool] | None = None
    ) -> Path:
        path = self._downloads.path(url, suffix, lambda: self._fetcher.get(url, accept, is_whole).body)
        self.addresses[path] = url
        return path

    def _size_of_image(self, canvas: Canvas) -> tuple[int, int] | None:
        if not (image := canvas.image):
            return None
        fetch = partial(fetch_picture, image, LONGEST_SIDE, self._fetcher)
        picture = self._unless_unusable([image.service or image.url], fetch)
        return picture.size if picture else None

    def _recognised(self, canvas: Canvas, size: tuple[int, int], language: str) -> PageText | None:
        image = canvas.image
        assert image

        def recognise() -> bytes:
            picture = on_canvas(fetch_picture(image, LONGEST_SIDE, self._fetcher), image, size)
            page = tesseract.recognise(encode_scan(picture, "PNG"), language)
            return json.dumps([page.text, page.width, page.height, b64encode(page.pack_layout()).decode()]).encode()

        try:
            path = self._downloads.path(f"{language} {size} {image}", ".json", recognise)
        except Missing as error:
            self.unusable[error.cause].append(image.service or image.url)
            return None
        text, width, height, layout = json.loads(path.read_bytes())
        return PageText.unpack(text, width, height, b64decode(layout))


def _ends_as_markup(content: bytes) -> bool:
    return bool(_MARKUP_END.search(content[-4096:]))
