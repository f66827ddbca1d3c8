"""Putting a page's word boxes on its scan."""

from dataclasses import replace

import numpy as np

from formats.images import QUARTER_TURNS, Scan
from formats.page import BoxUnits, PageText

_LOWEST_REAL_DPI = 100  # 72 and 96 are what programs write when they do not know
_OVERHANG = 1.02
_NEARLY_SQUARE = 1.1


def fitted_to(page: PageText, scan: Scan) -> PageText:
    """The page in the pixels of its scan, whatever unit the OCR used."""
    if page.unsized:
        page = _sized_by(page, page.unsized, scan) or page
    elif scan.orientation in QUARTER_TURNS and orientations_differ(page, (scan.width, scan.height)):
        # Some OCR programs ignore the orientation, and measure the pixels as they are stored.
        page = oriented(page, scan.orientation)
    return page.scaled_to(scan.width, scan.height)


def orientations_differ(page: PageText, size: tuple[int, int]) -> bool:
    """Whether one of the page and the scan is clearly portrait, and the other clearly landscape."""
    if page.unsized or page.text_offset is not None:
        return False
    narrower, wider = sorted([page.width / page.height, size[0] / size[1]])
    return narrower < 1 / _NEARLY_SQUARE and wider > _NEARLY_SQUARE


def oriented(page: PageText, orientation: int) -> PageText:
    """The page turned or mirrored in the way that an image with that EXIF orientation is for display."""
    corners = page.boxes.reshape(-1, 2, 2).copy()
    width = page.width
    height = page.height
    if orientation in QUARTER_TURNS:
        corners = corners[:, :, ::-1]
        width, height = height, width
    if orientation in (2, 3, 6, 7):
        corners[:, :, 0] = width - corners[:, :, 0]
    if orientation in (3, 4, 7, 8):
        corners[:, :, 1] = height - corners[:, :, 1]
    return replace(page, width=width, height=height, boxes=np.sort(corners.clip(0), axis=1).reshape(-1, 4))


def _sized_by(page: PageText, measure: BoxUnits, scan: Scan) -> PageText | None:
    """Give a page of unknown size the size of its scan. None if its boxes' scale is unknown, or they do not fit."""
    boxes = page.boxes
    if measure.units_per_inch:
        if scan.dpi < _LOWEST_REAL_DPI:
            return None
        boxes = boxes * scan.dpi / measure.units_per_inch
    if measure.from_bottom:
        boxes = boxes + np.array([0, scan.height - page.height] * 2)
    if (boxes < 0).any() or (boxes > _OVERHANG * np.array([scan.width, scan.height] * 2)).any():
        return None
    return replace(page, width=scan.width, height=scan.height, boxes=boxes, unsized=None)
