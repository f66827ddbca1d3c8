"""A book as a manifest, and several as a collection."""

import html
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from formats.iiif.writing.resources import CONTEXT, Canvas, Resource, language_map
from formats.metadata import Metadata
from formats.page import Box
from formats.remote_images import RemoteImage

# The standard takes only these, and only as http.
_STANDARD_RIGHTS = re.compile(
    r"https?://(?:www\.)?((?:creativecommons\.org/(?:licenses|publicdomain)|rightsstatements\.org/vocab)/[\w./-]+)"
)


@dataclass(frozen=True)
class ManifestPage:
    canvas: Canvas
    label: str
    image: Resource
    annotation_pages: Sequence[str]  # their addresses
    thumbnail: Resource | None = None


@dataclass(frozen=True)
class Range:
    """A part of a book, such as a poem."""

    label: str
    boxes: Sequence[tuple[Canvas, Box]]  # one on each of its pages
    author: str = ""


@dataclass(frozen=True)
class Manifest:
    id: str
    metadata: Metadata
    pages: Sequence[ManifestPage]
    ranges: Sequence[Range] = ()
    start: Canvas | None = None  # where a viewer should open it
    more_metadata: Mapping[str, str] = field(default_factory=dict)


def jpeg(address: str) -> Resource:
    return {"id": address, "type": "Image", "format": "image/jpeg"}


def library_image(image: RemoteImage) -> Resource:
    """An image on a library's own server, with its image service if it has one."""
    if not image.service:
        return {"id": image.url, "type": "Image"}
    service = {"id": image.service, "type": f"ImageService{image.version}", "profile": f"level{image.level}"}
    whole = f"{image.service}/full/{'max' if image.version == 3 else 'full'}/0/"
    whole += "native.jpg" if image.version == 1 else "default.jpg"
    return {"id": image.url or whole, "type": "Image", "service": [service]}


def manifest_json(manifest: Manifest) -> Resource:
    metadata = manifest.metadata
    rights = _STANDARD_RIGHTS.fullmatch(metadata.rights.strip())
    facts = {"Creator": metadata.creator, "Year": str(metadata.year or ""), "Subject": metadata.subject}
    facts |= manifest.more_metadata
    # Viewers must show the required statement, so rights that have no standard address go there.
    statement = "\n".join(filter(None, [metadata.credit, "" if rights else metadata.rights]))
    optional = {
        "metadata": [_pair(name, value) for name, value in facts.items() if value],
        "requiredStatement": statement and _pair("Attribution", statement),
        "rights": rights and f"http://{rights[1]}",
        "start": manifest.start and _reference(manifest.start.id),
        "items": [_canvas(f"{manifest.id}#page-{n}", page) for n, page in enumerate(manifest.pages, 1)],
        "structures": [_range(f"{manifest.id}#range-{n}", each) for n, each in enumerate(manifest.ranges, 1)],
    }
    required = {"@context": CONTEXT, "id": manifest.id, "type": "Manifest", "label": language_map(metadata.title)}
    return required | {key: value for key, value in optional.items() if value}


def collection_json(collection_id: str, label: str, titles: Mapping[str, str]) -> Resource:
    """`titles` are by the address of each manifest."""
    items = [{"id": address, "type": "Manifest", "label": language_map(title)} for address, title in titles.items()]
    return {
        "@context": CONTEXT,
        "id": collection_id,
        "type": "Collection",
        "label": language_map(label),
        "items": items,
    }


def _pair(name: str, value: str) -> Resource:
    """Viewers read these values as HTML."""
    if "<" in value or "\n" in value:
        value = "<span>" + "<br/>".join(map(html.escape, value.splitlines())) + "</span>"
    return {"label": language_map(name, "en"), "value": language_map(value)}


def _reference(canvas_id: str) -> Resource:
    return {"id": canvas_id, "type": "Canvas"}


def _canvas(own_id: str, page: ManifestPage) -> Resource:
    canvas = page.canvas
    painting: Resource = {"id": f"{own_id}-image", "type": "Annotation", "motivation": "painting"}
    painting |= {"body": page.image, "target": canvas.id}
    described = _reference(canvas.id) | {
        "label": language_map(page.label),
        "width": canvas.width,
        "height": canvas.height,
        "items": [{"id": own_id, "type": "AnnotationPage", "items": [painting]}],
    }
    if page.thumbnail:
        described["thumbnail"] = [page.thumbnail]
    if page.annotation_pages:
        described["annotations"] = [{"id": address, "type": "AnnotationPage"} for address in page.annotation_pages]
    return described


def _range(range_id: str, part: Range) -> Resource:
    first_canvas, _ = part.boxes[0]
    described: Resource = {
        "id": range_id,
        "type": "Range",
        "label": language_map(part.label),
        "start": _reference(first_canvas.id),  # Mirador cannot turn to a canvas that is named with a box
        "items": [_reference(canvas.address_of(box)) for canvas, box in part.boxes],
    }
    return described | ({"metadata": [_pair("Author", part.author)]} if part.author else {})
