"""A manifest as a book: its canvases in order, and what is known about it."""

import hashlib
import json
import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from formats.errors import FormatError
from formats.iiif.reading.description import describe
from formats.iiif.reading.paintings import read_painting
from formats.iiif.reading.text_sources import SourceKind, TextSource, text_sources
from formats.iiif.reading.values import Node, id_of, nodes, text_of, type_of
from formats.json_ld import listed
from formats.metadata import Metadata
from formats.notes import Notes
from formats.printed_numbers import number_in_label
from formats.remote_images import RemoteImage

MOST_CANVASES = 20_000
_LONGEST_LABEL = 255
_LONGEST_IDENTIFIER = 200
_SHORTEST_TELLING_IDENTIFIER = 7
_LONGEST_PAMPHLET = 32
_GENERIC_SEGMENT = re.compile(r"|iiif|api|presentation|manifests?|index|json|v?[23](\.[0-9])?", re.IGNORECASE)
_GENERIC_SEGMENT_PARAMETER = re.compile(
    r"(format|output|lang|locale|version|\w*token|api_?key|signature)=.*", re.IGNORECASE
)
_MANIFEST_ENDING = re.compile(r"([-_.]manifest)?(\.json(ld)?)?$", re.IGNORECASE)


@dataclass(frozen=True)
class Canvas:
    id: str
    label: str
    printed_number: str
    size: tuple[int, int] | None
    image: RemoteImage | None
    sources: list[TextSource]  # of its text, with the best first


@dataclass(frozen=True)
class Manifest:
    id: str
    metadata: Metadata
    canvases: list[Canvas]
    sources: list[TextSource]  # of the whole book's text, if no canvas has its own
    notes: Notes

    @property
    def digest(self) -> str:
        """Of what its pages are made from, whatever address it was fetched at."""
        pages = [
            (canvas.id, canvas.printed_number, canvas.size, canvas.image, canvas.sources) for canvas in self.canvases
        ]
        parts = json.dumps([self.id, pages, self.sources], default=_as_json, sort_keys=True)
        return hashlib.sha256(parts.encode()).hexdigest()


def _as_json(part: object) -> object:
    return part.name if isinstance(part, SourceKind) else vars(part)


def read_manifest(document: Node, base: str) -> Manifest:
    """`base` is the address that it came from."""
    if type_of(document) != "manifest":
        is_image = "iiif.io/api/image" in f"{document.get('@context')} {document.get('protocol')}"
        what = "describes one image" if is_image else "is JSON"
        raise FormatError(f"it {what}, but is no IIIF manifest or collection")
    notes = Notes()
    canvas_nodes = _canvas_nodes(document, notes)
    labels = [text_of(node.get("label"), " ")[:_LONGEST_LABEL] for node in canvas_nodes]
    canvases = []
    for node, label, number in zip(canvas_nodes, labels, _printed_numbers(labels, notes), strict=True):
        image, size = read_painting(node, base, notes)
        canvases.append(Canvas(id_of(node), label, number, size, image, text_sources(node, base, notes)))

    # A manifest's own XML is nearly always its catalogue record.
    links = {key: document.get(key) for key in ("seeAlso", "rendering", "annotations")}
    sources = [source for source in text_sources(links, base, Notes()) if source.kind is not SourceKind.XML]
    if any(canvas.sources for canvas in canvases):
        sources = []
    if not sources and not any(canvas.image or canvas.sources for canvas in canvases):
        raise FormatError("its canvases have neither images nor text")
    notes.leave_out("Ranges of its table of contents", len(listed(document.get("structures"))))
    return Manifest(id_of(document), describe(document, canvas_nodes, notes), canvases, sources, notes)


def _canvas_nodes(document: Node, notes: Notes) -> list[Node]:
    sequences = nodes(document.get("sequences"))
    notes.leave_out("Other orders of the pages", len(sequences[1:]))
    items = listed(sequences[0].get("canvases") if sequences else document.get("items"))
    if len(items) > MOST_CANVASES:
        raise FormatError(f"it has {len(items):,} canvases, and the limit is {MOST_CANVASES:,}")
    if not items:
        raise FormatError("the manifest has no canvases, so there are no pages")
    for place, item in enumerate(items, 1):
        if not isinstance(item, dict) or type_of(item) not in ("canvas", ""):
            raise FormatError(f"item {place} of the manifest does not have the type Canvas")
    return items


def _printed_numbers(labels: list[str], notes: Notes) -> list[str]:
    """Labels that count the scans from the first to the last are not the printer's.

    A newspaper does begin at "p. 1". But a whole book whose every scan is "Page N" has its covers counted.
    """
    numbers = list(map(number_in_label, labels))
    counts_scans = any(
        all(number == str(place) or (place == 0 and not number) for place, number in enumerate(numbers, start))
        for start in (0, 1)
    )
    is_bare = all(label.strip("[] ").isdecimal() for label in labels)
    is_worded_book = len(labels) > _LONGEST_PAMPHLET and all(label.lower().startswith("page") for label in labels)
    if counts_scans and (is_bare or is_worded_book):
        notes.note("Labels that only count the scans, and were not taken for printed page numbers", len(labels))
        return [""] * len(labels)
    return numbers


def identifier_for(address: str) -> str:
    """The telling end of a manifest's address: `bsb10109749` for `…/v2/bsb10109749/manifest.json`."""
    parts = urlsplit(address)
    path = _MANIFEST_ENDING.sub("", unquote(parts.path).rstrip("/"))
    query = "&".join(each for each in parts.query.split("&") if not _GENERIC_SEGMENT_PARAMETER.fullmatch(each))
    segments = [parts.hostname or "", *path.split("/"), unquote(query)]
    name = ""
    for segment in reversed(segments):
        if _GENERIC_SEGMENT.fullmatch(segment) and not (segment.isdecimal() and not name):
            continue
        words = re.sub(r"[^\w.-]+", "-", segment).strip("-.")
        name = "-".join(filter(None, [words, name]))
        if len(name) >= _SHORTEST_TELLING_IDENTIFIER and not name.lower().startswith(("manifest", "version")):
            break
    return name[-_LONGEST_IDENTIFIER:]
