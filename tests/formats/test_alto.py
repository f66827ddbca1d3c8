import pytest
from PIL import Image

from tests.support import files
from tests.support.notes import page_and_notes, pages_and_notes

PLACE = 'HPOS="100" VPOS="100" WIDTH="90" HEIGHT="50"'


def block(name, attributes=""):
    line = f'<TextLine ID="{name}-line"><String ID="{name}-word" CONTENT="{name}" {PLACE}/></TextLine>'
    return f'<TextBlock ID="{name}" {attributes}>{line}</TextBlock>'


def references(*names):
    return "".join(f'<ElementRef REF="{name}"/>' for name in names)


def ordered(content, group):
    return files.alto_of(content).replace("<Layout>", f"<ReadingOrder>{group}</ReadingOrder><Layout>")


SHUFFLED = block("c") + f'<ComposedBlock ID="whole">{block("b")}</ComposedBlock>' + block("a")
ORDERS = {
    "blocks": ordered(SHUFFLED, f"<OrderedGroup>{references('a', 'whole', 'c')}</OrderedGroup>"),
    "lines and strings": ordered(SHUFFLED, f"<OrderedGroup>{references('a-word b-line', 'gone', 'c')}</OrderedGroup>"),
    "some left out": ordered(
        SHUFFLED, f"<OrderedGroup><OrderedGroup>{references('a', 'b')}</OrderedGroup></OrderedGroup>"
    ),
    "no order": ordered("".join(map(block, "abc")), f"<UnorderedGroup>{references(*'cab')}</UnorderedGroup>"),
    "a chain": files.alto_of(block("c") + block("a", 'IDNEXT="b"') + block("b", 'IDNEXT="c"')),
    "a chain into a composed block": files.alto_of(
        "<ComposedBlock>" + block("b", 'IDNEXT="c"') + "</ComposedBlock>" + block("c") + block("a", 'IDNEXT="b"')
    ),
    "a ring": files.alto_of(block("a", 'IDNEXT="elsewhere"') + block("b", 'IDNEXT="c"') + block("c", 'IDNEXT="b"')),
    "margins, and strings in no line": files.alto_of(
        f'<TopMargin>{block("a")}</TopMargin><PrintSpace><TextBlock><String CONTENT="b"/></TextBlock></PrintSpace>'
        f"<BottomMargin>{block('c')}</BottomMargin>"
    ),
}


@pytest.mark.parametrize("name", ORDERS)
def test_lines_come_in_the_stated_order(tmp_path, name):
    page, notes = page_and_notes(tmp_path, "p1.xml", ORDERS[name])
    assert page.text == "a\nb\nc"
    assert notes == []


def test_glyphs_spell_a_string_and_alternatives_are_counted(tmp_path):
    glyphs = '<Glyph CONTENT="o"><Variant CONTENT="0"/></Glyph><Glyph CONTENT="f"/>'
    strings = f'<String CONTENT="Isle"><ALTERNATIVE>Isie</ALTERNATIVE></String><String CONTENT="">{glyphs}</String>'
    outline = '<Shape><Polygon POINTS="0,0 70,0 70,10"/></Shape>'
    page, (note,) = page_and_notes(tmp_path, "p1.xml", files.alto_of(f"<TextLine>{outline}{strings}</TextLine>"))
    assert page.text == "Isle of"
    assert page.boxes.tolist() == [[0, 0, 40, 10], [50, 0, 70, 10]]
    assert "2 other readings" in note


def test_a_string_with_only_a_substitute_is_read(tmp_path):
    line = f'<TextLine><String CONTENT="" SUBS_CONTENT="Isle" {PLACE}/></TextLine>'
    assert page_and_notes(tmp_path, "p1.xml", files.alto_of(line))[0].text == "Isle"


MARGINS = '<RightMargin HPOS="400" WIDTH="100"/><BottomMargin HPOS="0" VPOS="700" HEIGHT="50"/>'


@pytest.mark.parametrize(
    ("unit", "margins", "dpi", "scale", "notes"),
    [
        ("pixel", "", 300, 1, 0),
        ("mm10", MARGINS, 300, 2, 0),
        ("inch1200", "", 300, 0.25, 1),
        ("mm10", '<PrintSpace HPOS="50" VPOS="50" WIDTH="400" HEIGHT="650"/>', 72, 2, 1),
    ],
)
def test_a_page_with_no_size_is_not_rescaled_from_a_guess(tmp_path, unit, margins, dpi, scale, notes):
    content = files.alto_of(margins + block("a"), "", "", unit)
    scan = files.saved(Image.new("L", (1000, 1500)), "TIFF", dpi=(dpi, dpi))
    (page,), given = pages_and_notes(tmp_path, {"p1.xml": content, "p1.tif": scan})
    assert page.text.boxes.tolist() == [[100 * scale, 100 * scale, 190 * scale, 150 * scale]]
    assert len(given) == notes
