import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from formats.errors import FormatError
from formats.fonts import font
from formats.page import PageText, build_page, dehyphenate
from tests.support import files
from tests.support.reading import read_books, read_one, read_pages

TEXT = "Ode to Brontë\n\n📖 <b> & co."
WRITERS = {
    "a_djvu.xml": files.djvu,
    "a.hocr": files.hocr,
    "alto.xml": files.alto,
    "abbyy.xml": files.abbyy,
    "page.xml": files.pagexml,
}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("packed", [False, True])
def test_every_format_gives_the_same_page(tmp_path, name, packed):
    content = WRITERS[name](TEXT).encode()
    page = read_one(tmp_path, name + ".gz" * packed, gzip.compress(content) if packed else content)
    assert (page.text, page.width, page.height) == (TEXT, 1000, 1500)
    assert page.boxes.tolist() == [box for line in files.grid(TEXT) for _, *box in line]
    assert page.line_starts.tolist() == [0, 3, 3, 7]
    assert page.offsets[4].tolist() == [17, 20]  # the emoji before it is one code point


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_cut_short_is_refused_by_name_and_line(tmp_path, name):
    with pytest.raises(FormatError, match=rf"{name}: line \d+: .*cut short"):
        read_one(tmp_path, name, WRITERS[name](TEXT)[:-40])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a_djvu.xml", "", "the file is empty"),
        ("a_djvu.xml", "<html><body>Not found</body></html>", "named as DjVu XML"),
        ("a_djvu.xml", "<DjVuXML/>", "holds no DjVu XML pages"),
        ("a_djvu.xml", files.djvu("x").replace("100,130", "100,nan"), "line 4: coords holds 'nan'"),
        ("a_djvu.xml", files.djvu("x").replace("100,130,", ""), "fewer than four coords"),
        ("a.hocr", files.hocr("x").replace("bbox 100 100", "bbox 100"), "four numbers"),
        ("a_abbyy.gz", gzip.compress(files.abbyy("x").encode())[:-30], "gzip file is damaged"),
        ("a.pdf", "not a PDF", "PDF is damaged"),
        ("a.txt", " \n", "the file is empty"),
        ("a.txt", b"\x89PNG\0\0\0", "binary data"),
        ("a.png", files.image(size=(900, 900))[:200], "damaged or cut short"),
        ("a.jpg", "words", "not a JPEG"),
        ("a.zip", "PK", "cannot be unpacked"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_broken_files_name_their_cause(tmp_path, name, content, cause):
    with pytest.raises(FormatError, match=cause) as refusal:
        read_one(tmp_path, name, content)
    assert name in refusal.value.file


def test_xml_entities_are_refused(tmp_path):
    (tmp_path / "private").write_text("secret")
    doctype = f'<!DOCTYPE DjVuXML [<!ENTITY e SYSTEM "file://{tmp_path}/private">]>'
    content = files.djvu("kept WORDS").replace("<!DOCTYPE DjVuXML>", doctype).replace(">WORDS<", ">&e;<")
    with pytest.raises(FormatError, match="declares entities"):
        read_one(tmp_path, "a_djvu.xml", content)


@pytest.mark.parametrize("coords", ["100,240,180,200,232", "100,240,180,200"])
def test_djvu_coords_are_left_bottom_right_top(tmp_path, coords):
    page = read_one(tmp_path, "a_djvu.xml", files.djvu("x").replace("100,130,110,100", coords))
    assert page.boxes.tolist() == [[100, 200, 180, 240]]


@pytest.mark.parametrize(("unit", "width", "left"), [("mm10", 2100, "254.0"), ("inch1200", 9920, "1200")])
def test_alto_units_are_scaled_to_the_scan(tmp_path, unit, width, left):
    line = f'<TextLine><String CONTENT="a" HPOS="{left}" VPOS="5.5" WIDTH="9" HEIGHT="9"/></TextLine>'
    scan = files.image(size=(2480, 100))
    (page,) = read_pages(tmp_path, {"p.xml": files.alto_of(line, width, 400, unit), "p.png": scan})
    assert round(page.text.boxes[0, 0]) == 300


@pytest.mark.parametrize("hyphen", ['<HYP CONTENT="-"/>', '<HYP CONTENT="\xad"/>', ""])
def test_alto_hyphens_show_twice_and_read_once(tmp_path, hyphen):
    def part(number, content):
        place = f'HPOS="1" VPOS="{number}0" WIDTH="9" HEIGHT="9"'
        return f'<String CONTENT="{content}" SUBS_TYPE="HypPart{number}" SUBS_CONTENT="nightingale" {place}/>'

    lines = f"<TextLine>{part(1, 'nightin')}{hyphen}</TextLine><TextLine>{part(2, 'gale')}</TextLine>"
    page = read_one(tmp_path, "p.xml", files.alto_of(lines))
    assert (page.text, len(page.boxes), dehyphenate(page.text)) == ("nightin-\ngale", 2, "nightingale")


def test_dehyphenation_keeps_compounds_of_names():
    assert dehyphenate("Anglo-\nIndian NIGHTIN-\nGALE 1-\n2") == "Anglo-\nIndian NIGHTINGALE 1-\n2"


@pytest.mark.parametrize("wrapper", ["{}", "<div class='ocr_header'>{}</div>"])
def test_hocr_line_classes_are_read_once_in_order(tmp_path, wrapper):
    kinds = ["header", "line", "textfloat", "caption"]
    lines = "".join(
        f"<span class='ocr_{kind}'><span class='ocrx_word' title='bbox 1 {n} 5 9'>{kind}</span>"
        f"<span class='ocrx_word' title='bbox 6 {n} 9 9'><em>{n}</em></span></span>"
        for n, kind in enumerate(kinds)
    )
    page = read_one(tmp_path, "p.hocr", files.hocr_of(f"<div class='ocr_page'>{wrapper.format(lines)}</div>"))
    assert page.text == "header 0\nline 1\ntextfloat 2\ncaption 3"
    assert page.boxes[:, 1].tolist() == [0, 0, 1, 1, 2, 2, 3, 3]


def test_hocr_with_only_lines_shares_their_boxes(tmp_path):
    line = "<span class='ocr_line' title='bbox 0 0 70 10'>one two</span>"
    page = read_one(tmp_path, "p.html", files.hocr_of(f"<div class='ocr_page'>{line}</div>"))
    assert page.boxes.tolist() == [[0, 0, 30, 10], [40, 0, 70, 10]]


def test_hocr_with_no_lines_keeps_its_text(tmp_path):
    paragraph = "<p class='ocr_par' title='bbox 0 0 30 20'>one<br>two</p>"
    page = read_one(tmp_path, "p.hocr", files.hocr_of(f"<div class='ocr_page'>{paragraph}</div>"))
    assert (page.text, page.boxes.tolist()) == ("one\ntwo", [[0, 0, 30, 10], [0, 10, 30, 20]])


def test_page_xml_follows_its_reading_order(tmp_path):
    def region(name):
        text = f"<TextEquiv><Unicode>{name}</Unicode></TextEquiv>"
        return f'<TextRegion id="{name}"><TextLine><Coords points="1,1 9,9"/>{text}</TextLine>{text}</TextRegion>'

    references = '<RegionRefIndexed index="10" regionRef="a"/><RegionRefIndexed index="9" regionRef="c"/>'
    order = f"<ReadingOrder><OrderedGroup>{references}</OrderedGroup></ReadingOrder>"
    assert read_one(tmp_path, "p.xml", files.pagexml_of(order + "".join(map(region, "abc")))).text == "c\na\nb"


def test_a_pdf_gives_lines_boxes_and_a_scan(tmp_path):
    (page,) = read_pages(tmp_path, {"a.pdf": files.pdf("The nightin-", "gale sang.")})
    assert page.text.text == "The nightin-\ngale sang."
    assert (page.scan.width, page.scan.height) == pytest.approx((1250, 1667), abs=1)
    left, top, _, bottom = page.text.boxes[0] * 72 / 300
    assert left == pytest.approx(30, abs=1)
    assert 25 < top < 40 <= bottom < 46


@pytest.mark.parametrize(("name", "file_format"), [("a.png", "PNG"), ("a.pdf", "PDF")])
def test_tesseract_reads_pages_that_have_no_text(tmp_path, tesseract, name, file_format):
    picture = Image.new("L", (700, 200), 255)
    ImageDraw.Draw(picture).text((40, 60), "The harbour light", 0, font(60))
    (page,) = read_pages(tmp_path, {name: files.saved(picture, file_format, resolution=300)}, language="eng")
    assert page.text.text == "The harbour light"
    assert page.text.boxes[0, 0] == pytest.approx(41, abs=4)


def test_a_language_that_tesseract_lacks_is_named(tmp_path, tesseract):
    with pytest.raises(FormatError, match=r"a\.png: Tesseract lacks the language xyz; it has .*eng"):
        read_pages(tmp_path, {"a.png": files.image()}, language="xyz")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_plain_text_is_the_same_however_saved(tmp_path, encoding, line_end):
    page = read_one(tmp_path, "a.txt", f"Ode{line_end}  by Brontë{line_end}".encode(encoding))
    assert page.text == "Ode\n  by Brontë"
    assert page.words == ["Ode", "by", "Brontë"]


def test_plain_text_is_cut_at_paragraph_ends_and_form_feeds(tmp_path):
    paragraphs = [files.prose(n) for n in range(6)]
    pages = read_pages(tmp_path, {"a.txt": "\n\n".join(paragraphs) + "\flast"})
    assert len(pages) > 3
    assert [part for page in pages for part in page.text.text.split("\n\n")] == [*paragraphs, "last"]


@given(
    st.lists(st.sampled_from(["word ", "a. ", "\n", "\n\n", "x" * 900, "長" * 3000, "long line " * 400]), max_size=25)
)
def test_plain_text_loses_nothing_and_keeps_pages_small(tmp_path_factory, pieces):
    text = "start " + "".join(pieces)
    pages = [page.text for page in read_pages(tmp_path_factory.mktemp("text"), {"a.txt": text})]
    assert "".join(word for page in pages for word in page.words) == "".join(text.split())
    assert all(text.startswith(page.text, page.text_offset) for page in pages)
    assert all(0 < len(page.text) <= 8000 for page in pages)


@given(st.lists(st.lists(st.text(max_size=8), max_size=4), max_size=5))
def test_any_page_survives_packing(lines):
    page = build_page([[(word, (n, 2, n + 40, 9)) for n, word in enumerate(line)] for line in lines], 90, 90)
    again = PageText.unpack(page.text, 90, 90, page.pack_layout())
    assert again.words == page.text.split()
    assert len(again.line_starts) == len(lines) + 1
    assert np.array_equal(again.boxes, page.boxes.round())
    assert "\0" not in page.text


def test_real_formats_of_one_page_agree(shared_data):
    folder = shared_data / "ocr/multiformat"
    places = []
    for ending in ("alto.xml", "abbyy.xml", "hocr", "pdf"):
        (page,) = read_books(folder / f"henreys_grave.{ending}", folder / "henreys_grave.jpg")["henreys_grave"]
        assert "Standing beside the consecrated mound,\n" in page.text.text
        places.append(page.text.boxes[page.text.words.index("consecrated")])
    assert np.ptp(places, axis=0).max() < 20


def test_every_real_ocr_file_is_read(shared_data):
    books = read_books(shared_data / "ocr")
    assert sum(map(len, books.values())) == 128
    for page in (page.text for pages in books.values() for page in pages):
        assert (page.boxes <= 1.02 * np.array([page.width, page.height] * 2)).all()
