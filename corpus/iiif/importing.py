"""Importing the books behind the address of a manifest or a collection."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from corpus.iiif.book_text import BookText
from corpus.iiif.downloads import Downloads, discard_abandoned_downloads
from corpus.iiif.fetching import IN_A_JOB, Fetcher, Interrupted
from corpus.iiif.finding import FoundManifest, ManifestFinder
from corpus.import_report import ImportRecorder
from formats.books.reading import BookPage
from formats.encodings import text_encoding
from formats.errors import Busy, FormatError
from formats.iiif.reading.manifests import Canvas, Manifest, identifier_for
from formats.messages import counted, first_few
from formats.metadata import Metadata
from formats.notes import book_notes
from formats.page import PageText, build_page
from jobs.progress import ProgressCallback


class LibraryImport:
    """With no `ocr_language`, a page for which the library has no text is left without any."""

    def __init__(
        self,
        recorder: ImportRecorder,
        scratch: Path,
        ocr_language: str | None,
        encoding: str,
        on_progress: ProgressCallback,
        *,
        new_version: bool,
    ) -> None:
        self._recorder = recorder
        self._destination = recorder.destination
        self._report = recorder.report
        self._scratch = scratch
        self._ocr_language = ocr_language
        self._encoding = encoding
        self._on_progress = on_progress
        self._new_version = new_version
        self._fetcher = Fetcher(IN_A_JOB, self._show_waiting)
        self._doing = (0.0, "")
        self._done = 0
        self._total = 1
        self._by_address: dict[str, str] = {}  # the identifiers of the collection's books
        self._by_digest: dict[str, str] = {}

    def run(self, address: str) -> None:
        discard_abandoned_downloads()
        self._show(0, f"Reading {address}")
        finder = ManifestFinder(self._fetcher, self._scratch)
        finder.run(address)
        for failure in finder.failures:
            self._recorder.fail(failure)
        if not finder.manifests and not finder.failures:
            raise FormatError("the collection lists no manifests")
        if finder.repeated:
            self._report.notes.append(f"Listed more than once, and read once: {first_few(finder.repeated)}")
        for book in self._destination.books():
            self._by_address[book.manifest] = book.identifier
            self._by_digest[book.source_digest] = book.identifier
        self._total = len(finder.manifests)
        for found in finder.manifests:
            self._recorder.attempt(found.address, partial(self._import_book, found))
            self._done += 1

    def _show(self, share_of_book: float, message: str) -> None:
        self._doing = (self._done + share_of_book) / self._total, message
        self._on_progress(*self._doing)

    def _show_waiting(self, why: str) -> None:
        progress, message = self._doing
        self._on_progress(progress, f"{message} ({why})" if why else message)

    def _import_book(self, found: FoundManifest) -> None:
        manifest = found.read()
        digest = manifest.digest
        identifier = self._identifier(found, digest)
        self._show(0, identifier)
        existing = self._destination.book(identifier)
        if existing and existing.pk and self._new_version:
            self._recorder.store_new_version(existing, self._pages(identifier, manifest), digest, "")
        elif existing and existing.source_digest == digest:
            self._recorder.keep(existing)
        elif self._destination.dry_run and not (existing and existing.pk):  # only the import itself fetches the text
            self._recorder.store(identifier, self._planned_pages(identifier, manifest), digest, "")
        else:
            self._recorder.store(identifier, self._pages(identifier, manifest), digest, "")
        self._by_address[found.address] = identifier
        self._by_digest[digest] = identifier
        self._recorder.link(identifier, found.address, manifest.canvases)
        self._recorder.describe(identifier, manifest.metadata)
        terms = Metadata(credit=manifest.metadata.credit, rights=manifest.metadata.rights)
        self._recorder.describe(identifier, terms, overwrite=True)  # the library's word on these is the last

    def _identifier(self, found: FoundManifest, digest: str) -> str:
        """That of the book which came from this manifest, or else one that no other book has."""
        addresses = [self._by_address.get(address) for address in (found.address, found.redirected_to)]
        if known := next(filter(None, addresses), self._by_digest.get(digest)):
            return known
        identifier = identifier_for(found.address)
        if identifier and not self._destination.book(identifier):
            return identifier
        return f"{identifier}-{hashlib.sha256(found.address.encode()).hexdigest()[:8]}"

    def _planned_pages(self, identifier: str, manifest: Manifest) -> Iterator[BookPage]:
        origins = Counter[str]()
        for index, canvas in enumerate(manifest.canvases):
            if sources := canvas.sources or manifest.sources:
                origins[sources[0].kind.value] += 1
            else:
                origins["Tesseract" if canvas.image and self._ocr_language else ""] += 1
            yield _book_page(index, canvas, build_page([], 0, 0))
        self._note(identifier, manifest, origins, "will come")

    def _pages(self, identifier: str, manifest: Manifest) -> Iterator[BookPage]:
        # By name, since the command deletes a new collection that is left empty, and makes it again next time.
        downloads = Downloads(f"{self._destination.collection.name} {manifest.digest}")
        text = BookText(manifest, self._fetcher, downloads, self._ocr_language)
        count = len(manifest.canvases)
        pages = []
        with text_encoding(self._encoding) as encodings:
            for index, canvas in enumerate(manifest.canvases):
                self._show(index / count, f"{identifier}, page {index + 1} of {count}")
                try:
                    pages.append(_book_page(index, canvas, text.page(index)))
                except (Interrupted, Busy) as error:
                    raise FormatError(
                        f"at leaf {index + 1}, {error.cause}; import it again to go on from there"
                    ) from error
        downloads.discard()
        warnings = [f"not used, because {cause}: {first_few(urls)}" for cause, urls in text.unusable.items()]
        warnings += book_notes((page.leaf, page.text.notes) for page in pages)
        warnings += encodings.notes(text.addresses.__getitem__)
        self._report.warn(*(f"{identifier}: {warning}" for warning in warnings))
        self._note(identifier, manifest, text.origins, "comes")
        return iter(pages)

    def _note(self, identifier: str, manifest: Manifest, origins: Counter[str], verb: str) -> None:
        for origin, count in origins.items():
            language = f", in the language {self._ocr_language}" if origin == "Tesseract" else ""
            if origin:
                note = f"the text of {counted(count, 'page')} {verb} from {origin}{language}"
                self._report.notes.append(f"{identifier}: {note}")
        warnings = manifest.notes.notes
        if origins[""]:
            why = "" if self._ocr_language else ", since the library has none and Tesseract is not installed"
            warnings.append(f"{origins['']} of {len(manifest.canvases)} pages have no text{why}")
        if leaves := [str(leaf) for leaf, canvas in enumerate(manifest.canvases, 1) if not canvas.image]:
            warnings.append(
                f"the library has no image of {'leaf' if len(leaves) == 1 else 'leaves'} {first_few(leaves)}"
            )
        self._report.warn(*(f"{identifier}: {warning}" for warning in warnings))


def _book_page(index: int, canvas: Canvas, text: PageText) -> BookPage:
    return BookPage(
        leaf=index + 1,
        text=text,
        printed_number=canvas.printed_number,
        canvas=canvas.id,
        canvas_label=canvas.label,
        remote_image=canvas.image,
    )
