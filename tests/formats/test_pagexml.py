import pytest

from tests.support import files
from tests.support.notes import page_and_notes


def element(name, text="", inside="", box=None, **attributes):
    stated = "".join(f' {key}="{value}"' for key, value in attributes.items())
    coords = '<Coords points="{},{} {},{}"/>'.format(*box) if box else ""
    reading = f"<TextEquiv><Unicode>{text}</Unicode></TextEquiv>" if text else ""
    return f"<{name}{stated}>{coords}{inside}{reading}</{name}>"


def line(text="", inside="", **attributes):
    return element("TextLine", text, inside, **attributes)


def region(*inside, text="", name="TextRegion", **attributes):
    return element(name, text, "".join(inside), **attributes)


def words(text):
    return "".join(element("Word", word, box=(100 * n, 0, 100 * n + 90, 30)) for n, word in enumerate(text.split()))


def order(*names):
    references = "".join(f'<RegionRefIndexed index="{n}" regionRef="{name}"/>' for n, name in enumerate(names))
    return f"<ReadingOrder><OrderedGroup>{references}</OrderedGroup></ReadingOrder>"


def numbered(index):
    return f"structure {{type:x; index:7;}} readingOrder {{index:{index};}}"


def read(folder, content):
    return page_and_notes(folder, "p1.xml", files.pagexml_of(content))


def cell(text, row, column):
    return region(line(text), name="TableCell", row=row, col=column)


def role(row, column):
    return f'<Roles><TableCellRole rowIndex="{row}" columnIndex="{column}"/></Roles>'


TABLE = cell("c", 1, 0) + cell("b", 0, 0)
LAYOUTS = {
    "cells, at their table's place": order("x", "t", "y")
    + region(line("d"), id="y")
    + region(TABLE, name="TableRegion", id="t")
    + region(line("a"), id="x"),
    "a table that only Transkribus numbers": order("x", "y")
    + region(line("a"), id="x", custom=numbered(0))
    + region(line("d"), id="y", custom=numbered(2))
    + region(TABLE, name="TableRegion", id="t", custom=numbered(1)),
    "regions as cells": region(
        *(
            region(role(*place), line(text))
            for text, place in zip("acbd", [(0, 0), (1, 0), (0, 1), (1, 1)], strict=True)
        ),
        name="TableRegion",
    ),
    "nested regions": region(line("a"), region(region(line("b"), line("c")), name="GraphicRegion")) + region(text="d"),
    "indexes": region(line("c", index=10), line("a", index=0), line("d", index=11), line("b", index=9)),
    "custom orders": region(line("d", custom=numbered(1)), line("c", custom=numbered(0)), custom=numbered(1))
    + region(line("a"), line("b"), custom=numbered(0)),
    "text on the region": region(line(), text="a\nb\nc\nd"),
    "text on the region for some lines": region(line("a"), line(), line("c"), line(), text="a\nb\nc\nd"),
    "text on an outer region": region(region(line()), text="a\nb\nc\nd"),
    "text on a cell": region(region(text="a\nb\nc\nd", name="TableCell"), name="TableRegion"),
    "the same text at every level": region(
        region(*(line(text, words(text)) for text in "abcd"), text="a\nb\nc\nd"), text="a b c d"
    ),
    "glyphs and plain text": region(
        *(line(inside=element("Word", inside=element("Glyph", text))) for text in "abc"),
        line(inside="<TextEquiv><PlainText>d</PlainText><Unicode/></TextEquiv>"),
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_text_is_read_once_and_in_order_wherever_it_stands(tmp_path, layout):
    page, notes = read(tmp_path, LAYOUTS[layout])
    assert page.text.strip() == "a\nb\nc\nd"
    assert notes == []


@pytest.mark.parametrize(
    ("stale", "lefts"),
    [
        ("Tbe old barbour wall", [0, 100, 200, 300]),
        ("The old har bour wall", [0, 100, 200, 400]),
        ("The , old harbour wall", [0, 200, 300, 400]),
        ("The harbour wall", [0, 90, 100, 200]),
    ],
)
def test_a_corrected_line_wins_and_keeps_the_boxes_of_its_words(tmp_path, stale, lefts):
    page, _ = read(tmp_path, region(line("The old harbour wall", words(stale), box=(0, 0, 500, 30))))
    assert page.text == "The old harbour wall"
    assert page.boxes[:, 0].tolist() == lefts


def test_a_regions_rows_take_the_boxes_of_its_empty_lines(tmp_path):
    page, _ = read(tmp_path, region(line(box=(1, 2, 3, 4)), line(box=(5, 6, 7, 8)), text="one\ntwo"))
    assert page.boxes.tolist() == [[1, 2, 3, 4], [5, 6, 7, 8]]


def test_what_is_not_read_is_named(tmp_path):
    readings = "".join(
        f'<TextEquiv index="{n}"><Unicode>{text}</Unicode></TextEquiv>' for n, text in [(2, "x"), (1, "b")]
    )
    page, notes = read(tmp_path, region(line("a", words("o")), line(inside=readings), "<Aside>p q</Aside>", text="z"))
    assert page.text == "a\nb"
    assert notes == [
        "left out 2 words in <Aside>, which is no place for a page's text (leaf 1)",
        "left out 1 other reading of words, letters or lines, and kept the preferred ones (leaf 1)",
        "in 1 line the words differ from the line's own text, which was read instead (leaf 1)",
        "in 1 region the region's own text differs from its lines, which were read instead (leaf 1)",
    ]
