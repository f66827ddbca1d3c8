"""PDF: the text layer, and a picture of each page. PDFium is not thread-safe, so call from one thread."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pypdfium2 as pdfium

from formats.errors import FormatError
from formats.geometry import oriented
from formats.images import Scan, encode_scan
from formats.notes import PageNote, PageNotes
from formats.page import Box, PageText, Word, build_page, enclosing

OUTSIDE_THE_PAGE = PageNote("left out {} outside the part of the PDF's page that is shown", "word")
UNNAMED_CHARACTERS = PageNote("left out {} that the PDF's fonts draw but do not name", "character")
COMMENTS = PageNote("left out the text of {} added to the PDF", "comment")
_ORIENTATIONS = {90: 6, 180: 3, 270: 8}  # EXIF's, by clockwise turn
_SAMPLED_CHARACTERS = 60
_DOTS_PER_POINT = 300 / 72
_LONGEST_SIDE = 3600
_LINE_END_HYPHENS = "\x02\ufffe"
_WORD = re.compile(rf"[^\s{_LINE_END_HYPHENS}]+[{_LINE_END_HYPHENS}]?")


@contextmanager
def _document(path: Path) -> Iterator[pdfium.PdfDocument]:
    try:
        with closing(pdfium.PdfDocument(path)) as document:
            yield document
    except pdfium.PdfiumError as error:
        locked = "password" in str(error).lower()
        cause = "the PDF needs a password" if locked else f"the PDF is damaged or cut short ({error})"
        raise FormatError(cause) from error


def read(path: Path) -> Iterator[PageText]:
    with _document(path) as document:
        for page in document:
            with closing(page):
                yield _page(page)


def _page(page: pdfium.PdfPage) -> PageText:
    """Lines are found with the text upright, and then turned as the page is shown."""
    shown = page.get_rotation()
    layer = page.get_textpage()
    upright = _upright_rotation(layer, shown)
    if upright != shown:
        page.set_rotation(upright)  # in memory only
        layer = page.get_textpage()
    notes = PageNotes({COMMENTS: _count_comments(page)})
    width, height = (round(side * _scale(page)) for side in page.get_size())
    text = build_page(_lines(page, layer, width, height, notes), width, height, notes=notes)
    return text if upright == shown else oriented(text, _ORIENTATIONS[(shown - upright) % 360])


def _upright_rotation(layer: pdfium.PdfTextPage, shown: int) -> int:
    """The clockwise turn of the page, in degrees, that sets most of its text upright."""
    count = layer.count_chars()
    turns: Counter[int] = Counter()
    for index in range(0, count, 1 + count // _SAMPLED_CHARACTERS):
        matrix = pdfium.raw.FS_MATRIX()
        if not pdfium.raw.FPDFText_IsGenerated(layer, index) and pdfium.raw.FPDFText_GetMatrix(layer, index, matrix):
            angle = math.degrees(math.atan2(matrix.b, matrix.a))
            turn = round(angle / 90) % 4 * 90 if math.isfinite(angle) else shown
            turns[turn] += 1
    return max([shown, *turns], key=turns.__getitem__)


def _count_comments(page: pdfium.PdfPage) -> int:
    count = 0
    for index in range(pdfium.raw.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.raw.FPDFPage_GetAnnot(page, index)
        kind = pdfium.raw.FPDFAnnot_GetSubtype(annotation)
        if kind not in (pdfium.raw.FPDF_ANNOT_LINK, pdfium.raw.FPDF_ANNOT_POPUP):
            # The size counts two bytes for the end of the string.
            sizes = (pdfium.raw.FPDFAnnot_GetStringValue(annotation, key, None, 0) for key in (b"Contents", b"V"))
            if max(sizes) > 2:
                count += 1
        pdfium.raw.FPDFPage_CloseAnnot(annotation)
    return count


def render(path: Path, index: int) -> Scan:
    with _document(path) as document:
        page = document[index]
        return encode_scan(page.render(scale=_scale(page)).to_pil().convert("RGB"), "JPEG")


def _scale(page: pdfium.PdfPage) -> float:
    return float(min(_DOTS_PER_POINT, _LONGEST_SIDE / max(page.get_size())))


def _lines(
    page: pdfium.PdfPage, layer: pdfium.PdfTextPage, width: int, height: int, notes: PageNotes
) -> list[list[Word]]:
    to_pixels = pdfium.PdfPosConv(page, (0, 0, width, height, 0)).to_bitmap

    def character_box(index: int) -> Box:
        left, bottom, right, top = layer.get_charbox(index, loose=True)
        (x0, y0) = to_pixels(left, top)
        (x1, y1) = to_pixels(right, bottom)
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)

    # Character by character, since get_text_range() may drop some and so lose step with the boxes.
    text = "".join(chr(pdfium.raw.FPDFText_GetUnicode(layer, index)) for index in range(layer.count_chars()))
    lines: list[list[Word]] = []
    previous_end = 0
    for found in _WORD.finditer(text):
        box = enclosing([character_box(index) for index in range(*found.span())])
        if not _is_shown(box, width, height):
            notes[OUTSIDE_THE_PAGE] += 1
            continue
        notes[UNNAMED_CHARACTERS] += found[0].count("\0")
        # PDFium gives characters beyond the basic plane as two surrogates.
        word = found[0].encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if word[-1:] in _LINE_END_HYPHENS:
            word = word[:-1] + "-"
        may_break = "\n" in text[previous_end : found.start()] or previous_end == found.start()
        if not lines:
            lines.append([(word, box)])
        elif may_break:
            _place_after_break(lines, word, box)
        else:
            lines[-1].append((word, box))
        previous_end = found.end()
    return lines


def _is_shown(box: Box, width: int, height: int) -> bool:
    """Judge by the word's middle, so that a word across the fold of a cropped spread is on one page only."""
    left, top, right, bottom = box
    at_the_top = top <= 0 <= bottom  # where the Archive's PDFs put lone punctuation
    return 0 <= (left + right) / 2 < width and (at_the_top or 0 <= (top + bottom) / 2 < height)


def _place_after_break(lines: list[list[Word]], word: str, box: Box) -> None:
    """PDFium breaks the line before anything set a little higher or lower, so its breaks need checking."""
    left, top, right, bottom = enclosing([word_box for _, word_box in lines[-1]])
    follows = left < box[0] < right + 2 * (bottom - top)
    if follows and top < (box[1] + box[3]) / 2 < bottom:
        lines[-1].append((word, box))
    elif follows and box[1] <= 0:  # the Archive's PDFs put lone punctuation at the very top of the page
        lines[-1].append((word, (box[0], top, box[2], bottom)))
    else:
        lines.append([(word, box)])
