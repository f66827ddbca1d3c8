"""Where on a canvas an annotation lies."""

import re
from collections.abc import Iterator

from formats.iiif.reading.values import Node, id_of, nodes
from formats.page import Box, box_of_points

_NUMBER = r"-?[0-9]{1,9}(?:\.[0-9]+)?"
_XYWH = re.compile(rf"xywh=(?:(pixel|percent):)?({_NUMBER}), ?({_NUMBER}), ?({_NUMBER}), ?({_NUMBER})")
# A polygon, or a path of straight lines between absolute points.
_SVG_POINTS = re.compile(r"""\s(?:points|d)=["']([-0-9.,\sMLZz]+)["']""")


def _target(annotation: Node) -> Node:
    return next(iter(nodes(annotation.get("target") or annotation.get("on"))), {})


def canvas_of(annotation: Node) -> str:
    target = _target(annotation)
    source = next(iter(nodes(target.get("source") or target.get("full"))), target)
    return id_of(source).partition("#")[0]


def box_of(annotation: Node, canvas_size: tuple[int, int]) -> Box | None:
    """None if the annotation is of the whole canvas, or of a shape that cannot be read."""
    target = _target(annotation)
    for selection in (id_of(target).partition("#")[2], *_selections(target)):
        if found := _XYWH.search(selection):
            scales = [side / 100 for side in canvas_size] if found[1] == "percent" else [1, 1]
            numbers = (float(number) * scale for number, scale in zip(found.groups()[1:], scales * 2, strict=True))
            left, top, width, height = numbers
            return left, top, left + width, top + height
        if found := _SVG_POINTS.search(selection):
            return box_of_points([float(number) for number in re.findall(_NUMBER, found[1])])
    return None


def _selections(target: Node) -> Iterator[str]:
    for selector in nodes(target.get("selector")):
        for each in (selector, *nodes(selector.get("default")), *nodes(selector.get("item"))):
            yield str(each.get("value") or "")
