"""The files of text that a manifest links to."""

from pathlib import Path

from formats.books.files import take_inventory
from formats.errors import FormatError
from formats.geometry import fitted_to
from formats.images import Scan
from formats.ocr.plain_layout import lay_out
from formats.page import PageText
from formats.text import read_text


def read_ocr_file(path: Path) -> list[PageText]:
    """Its format is told from its markup, since manifests often name only XML."""
    for file in take_inventory([path], path.parent).files:
        if file.damage:
            raise file.damage
        if file.format:
            return list(file.format.read(path))
    raise FormatError("it is not ALTO, hOCR or any other OCR that can be read")


def read_text_file(path: Path, canvases: int) -> list[PageText]:
    """The text of several canvases must have a form feed between each and the next."""
    text = read_text(path)
    if text.lstrip().lower().startswith(("<!doctype html", "<html")):
        raise FormatError("it is a web page, not plain text")
    sheets = text.split("\f") if canvases > 1 else [text.replace("\f", "\n")]
    if len(sheets) == canvases + 1 and not sheets[-1].strip():
        sheets.pop()
    return [lay_out(sheet.rstrip().lstrip("\n"), 0) for sheet in sheets]


def fitted_to_canvas(page: PageText, size: tuple[int, int]) -> PageText:
    """OCR was often made from a larger or smaller image than the canvas, or measures in other units."""
    return fitted_to(page, Scan(b"", "", *size))
