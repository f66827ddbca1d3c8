"""The geometry and shades of PDFs and images, and what is said of missing or damaged ones."""

import re
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw

from formats import images
from formats.errors import FormatError
from formats.fonts import font
from tests.support import files
from tests.support.notes import pages_and_notes
from tests.support.reading import read_pages

UNDONE_BY = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE", 6: "ROTATE_90"}
UNDONE_BY |= {7: "TRANSVERSE", 8: "ROTATE_270"}


def pixels(scan):
    return np.asarray(images.load_picture(scan.content).convert("L"))


def pdf_with(page_keys, matrix="1 0 0 1 30 360"):
    content = files.pdf("left one            right one", "left two            right two")
    content = content.replace("30 360 Td", f"{matrix} Tm").replace("/Contents", f"{page_keys}/Contents")
    return re.sub(r"/Length \d+", "", content)


def assert_ink_is_in_the_boxes(page):
    ink = pixels(page.scan) < 128
    for left, top, right, bottom in page.text.boxes.round().astype(int):
        assert ink[top:bottom, left:right].any()
    for left, top, right, bottom in page.text.boxes.round().astype(int):
        ink[max(0, top - 3) : bottom + 3, max(0, left - 3) : right + 3] = False
    assert not ink.any()


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize(("crop", "side"), [("0 0 90 400", "left"), ("90 100 300 400", "right")])
def test_a_cropped_pdf_page_has_only_the_words_that_it_shows(tmp_path, crop, side, rotation):
    (page,), notes = pages_and_notes(tmp_path, {"a.pdf": pdf_with(f"/CropBox[{crop}]/Rotate {rotation}")})
    assert page.text.text == f"{side} one\n{side} two"
    assert notes == ["left out 4 words outside the part of the PDF's page that is shown (leaf 1)"]
    assert_ink_is_in_the_boxes(page)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("matrix", ["0 1 -1 0 100 100", "-1 0 0 -1 250 100", "0 -1 1 0 100 300"])
def test_turned_pdf_text_keeps_its_lines(tmp_path, matrix, rotation):
    (page,), notes = pages_and_notes(tmp_path, {"a.pdf": pdf_with(f"/Rotate {rotation}", matrix)})
    assert page.text.text == "left one right one\nleft two right two"
    assert notes == []
    assert_ink_is_in_the_boxes(page)


def test_a_pdfs_comments_are_counted(tmp_path):
    comments = "/Annots[<</Subtype/Text/Rect[0 0 9 9]/Contents(See)>><</Subtype/Link/Rect[0 0 9 9]/Contents(x)>>]"
    assert pages_and_notes(tmp_path, {"a.pdf": pdf_with(comments)})[1] == [
        "left out the text of 1 comment added to the PDF (leaf 1)"
    ]


def stored_as(picture, orientation, file_format, **options):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return files.saved(picture.transpose(Image.Transpose[UNDONE_BY[orientation]]), file_format, exif=exif, **options)


@pytest.mark.parametrize("orientation", UNDONE_BY)
@pytest.mark.parametrize(("kind", "options"), [("tiff", {}), ("tiff", {"compression": "tiff_lzw"}), ("png", {})])
def test_an_image_is_turned_upright(tmp_path, orientation, kind, options):
    upright = np.arange(24, dtype=np.uint8).reshape(6, 4)
    (page,) = read_pages(tmp_path, {f"a.{kind}": stored_as(Image.fromarray(upright), orientation, kind, **options)})
    assert (page.scan.width, page.scan.height) == (4, 6)
    assert np.array_equal(pixels(page.scan), upright)


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_boxes_measured_on_an_unturned_photograph_turn_with_it(tmp_path, orientation):
    picture = Image.new("L", (100, 150), 255)
    picture.paste(0, (10, 20, 40, 30))
    box = picture.transpose(Image.Transpose[UNDONE_BY[orientation]]).point(lambda shade: 255 - shade).getbbox()
    line = "<span class='ocr_line' title='bbox {} {} {} {}'>a</span>".format(*box)
    ocr = files.hocr_of(f"<div class='ocr_page' title='bbox 0 0 150 100'>{line}</div>")
    (page,), notes = pages_and_notes(tmp_path, {"p.hocr": ocr, "p.jpg": stored_as(picture, orientation, "JPEG")})
    assert page.text.boxes.tolist() == [[10, 20, 40, 30]]
    assert notes == []


def grey_tiff(samples, bits, photometric, order, deflated):
    """One row. Pillow writes few of these kinds."""
    data = samples.astype(samples.dtype.newbyteorder(order)).tobytes()
    if bits == 12:
        data = bytes.fromhex("".join(f"{sample:03x}" for sample in samples))
    if deflated:
        data = zlib.compress(data)
    tags = {256: len(samples), 257: 1, 258: bits, 259: 8 if deflated else 1, 262: photometric}
    tags |= {273: 8, 278: 1, 279: len(data)}
    tags[339] = "uif".index(samples.dtype.kind) + 1
    entries = b"".join(struct.pack(f"{order}HHIHH", tag, 3, 1, value, 0) for tag, value in tags.items())
    start = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HI", 42, 8 + len(data))
    return start + data + struct.pack(f"{order}H", len(tags)) + entries + bytes(4)


DEPTHS = [
    (bits, "u2", 2**bits - 1, photometric, order) for bits in (12, 16) for photometric in (0, 1) for order in "<>"
]
DEPTHS += [(32, "f4", white, photometric, "<") for white in (1, 255, 65535) for photometric in (0, 1)]
DEPTHS += [(32, "f4", 1, 1, ">"), (32, "u4", 2**32 - 1, 1, "<"), (32, "i4", 65535, 1, "<"), (16, "i2", 32767, 1, "<")]
DEPTHS += [(32, "i4", 65535, 1, ">"), (16, "i2", 32767, 1, ">")]


@pytest.mark.parametrize(("bits", "kind", "full", "photometric", "order"), DEPTHS)
@pytest.mark.parametrize("deflated", [False, True])
def test_a_deep_tiff_is_black_on_white(tmp_path, bits, kind, full, photometric, order, deflated):
    shades = np.array([0, 51, 204, 255])
    samples = ((shades if photometric else 255 - shades) / 255 * full).astype(kind)
    (page,) = read_pages(tmp_path, {"a.tif": grey_tiff(samples, bits, photometric, order, deflated)})
    assert pixels(page.scan).tolist() == [shades.tolist()]


PAGES = {"p1.hocr": files.hocr("one"), "p1.png": files.image(), "p2.hocr": files.hocr("two"), "p2.png": files.image()}


def test_a_page_whose_image_is_missing_or_on_its_side_is_named(tmp_path):
    changes = {"p2.png": files.image(size=(150, 100)), "p3.hocr": files.hocr("three")}
    assert pages_and_notes(tmp_path, PAGES | changes)[1] == [
        "these pages have no image: p3",
        "word boxes will not fit these pages, whose scans are turned or cut unlike their OCR: p2",
    ]


@pytest.mark.parametrize("extra", ["cover.jpg", "target.tif"])
@pytest.mark.parametrize(
    "book", [PAGES, {"a_djvu.xml": files.djvu("one", "two")}, {"p1.png": files.image(), "p2.png": files.image()}]
)
def test_a_damaged_extra_image_is_left_out_by_name(tmp_path, book, extra):
    pages, (note,) = pages_and_notes(tmp_path, book | {extra: "not an image"})
    assert [page.leaf for page in pages] == [1, 2]
    assert note.startswith(f"{extra} is not named like its pages, and was left out")


@pytest.mark.parametrize("name", ["p2.png", "p3.tif"])
def test_a_damaged_scan_says_that_it_refuses_its_book(tmp_path, name):
    with pytest.raises(FormatError, match=f"{name}: .*its whole book was refused; replace this image or remove it"):
        pages_and_notes(tmp_path, PAGES | {name: files.image()[:60]})


@pytest.mark.parametrize("language", ["eng", "script/Latin"])
def test_tesseract_needs_only_a_language_file(tmp_path, tesseract, monkeypatch, language):
    listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=True).stdout
    (tmp_path / "languages/script").mkdir(parents=True)
    shutil.copy(Path(listing.split('"')[1], "eng.traineddata"), tmp_path / f"languages/{language}.traineddata")
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path / "languages"))
    picture = Image.new("L", (400, 120), 255)
    ImageDraw.Draw(picture).text((20, 30), "The harbour", 0, font(60))
    (page,) = read_pages(tmp_path / "book", {"a.png": files.saved(picture, "PNG")}, language)
    assert page.text.text == "The harbour"
