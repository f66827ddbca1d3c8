"""The image on a canvas."""

import re

from formats.iiif.reading.targets import box_of
from formats.iiif.reading.values import Node, address_of, nodes, size_of, type_of
from formats.json_ld import listed
from formats.notes import Notes
from formats.remote_images import RemoteImage

_IMAGE_API = re.compile(r"imageservice([123])|iiif\.io/api/image/([123])|stanford\.edu/iiif/image-api")
_LEVEL = re.compile(r"level([012])")


def painting_annotations(canvas: Node) -> list[Node]:
    in_pages = [annotation for page in nodes(canvas.get("items")) for annotation in nodes(page.get("items"))]
    return nodes(canvas.get("images")) + in_pages


def choices_in(body: Node) -> list[Node]:
    """The body itself or, for a Choice, its options with the preferred one first."""
    if type_of(body) != "choice":
        return [body]
    options = nodes(body.get("default")) + nodes(body.get("item")) + nodes(body.get("items"))
    return [option for option in options if option.get("id") != "rdf:nil"]


def bodies_of(annotation: Node) -> list[Node]:
    return nodes(annotation.get("body") or annotation.get("resource"))


def read_painting(canvas: Node, base: str, notes: Notes) -> tuple[RemoteImage | None, tuple[int, int] | None]:
    """The canvas's first image, and the canvas's size. If it states none, that is the image's."""
    size = size_of(canvas)
    found = None
    for annotation in painting_annotations(canvas):
        for option in (option for body in bodies_of(annotation) for option in choices_in(body)):
            resource = next(iter(nodes(option.get("source") or option.get("full"))), option)
            kind = type_of(resource)
            if kind in ("textualbody", "contentastext"):  # read as the page's text
                continue
            image = _remote_image(resource, base, _place(annotation, size)) if kind in ("image", "") else None
            if not image:
                notes.leave_out("Things on a canvas that are no image on the web", name=kind)
            elif found:
                notes.leave_out("Further images of a canvas")
            else:
                found = image
                size = size or size_of(resource)
                notes.note("Images shown whole, though the manifest crops or turns them", "selector" in option)
    return found, size


def _place(annotation: Node, size: tuple[int, int] | None) -> list[float] | None:
    if not size or not (box := box_of(annotation, size)):
        return None
    shares = [min(1, max(0, edge / side)) for edge, side in zip(box, size * 2, strict=True)]
    left, top, right, bottom = shares
    return shares if left < right and top < bottom and shares != [0, 0, 1, 1] else None


def _remote_image(resource: Node, base: str, place: list[float] | None) -> RemoteImage | None:
    url = address_of(resource, base)
    for service in nodes(resource.get("service")):
        version, level = api_of(service)
        if version and (address := address_of(service, base)):
            return RemoteImage(url, address.removesuffix("/info.json").rstrip("/"), version, level, place)
    return RemoteImage(url, place=place) if url else None


def api_of(service: Node) -> tuple[int, int]:
    """The version of the Image API and the level of compliance. The version is 0 for any other kind of service."""
    stated = [type_of(service), *listed(service.get("@context")), *listed(service.get("profile"))]
    words = " ".join(each for each in stated if isinstance(each, str)).lower()
    api = _IMAGE_API.search(words)
    level = _LEVEL.search(words)
    version = int(api[1] or api[2] or 1) if api else 0
    if level and not api:  # only version 3 has a bare "level1"
        version = 3
    return version, int(level[1]) if level else 0
