import pytest

from formats.errors import FormatError
from formats.lines import lines_of
from formats.ocr import djvu
from tests.support import files
from tests.support.notes import page_and_notes

BOX = 'coords="10,40,80,20"'


def djvu_of(inside):
    return files.djvu("").replace("<HIDDENTEXT>", f"<HIDDENTEXT>{inside}")


def word(inside):
    return f"<WORD {BOX}>{inside}</WORD>"


@pytest.mark.parametrize(
    ("content", "text", "note"),
    [
        (
            files.djvu("&quot;Hill &amp; Son&#39;s&quot;\n&c; &not; R&D"),
            '"Hill & Son\'s"\n&c; &not; R&D',
            "4 characters",
        ),
        (djvu_of(f"<LINE {BOX}>one two</LINE>"), "one two", ""),
        (djvu_of(f"<REGION {BOX}>one\ntwo</REGION><PARAGRAPH>{word('a')}{word('b')}</PARAGRAPH>"), "one\ntwo\na b", ""),
        (djvu_of("the whole page"), "the whole page", ""),
        (djvu_of(f"<LINE>{word(f'<CHARACTER {BOX}>o</CHARACTER> <CHARACTER>f</CHARACTER>')}</LINE>"), "of", ""),
        (djvu_of(f"<LINE>{word('one')} two</LINE>"), "one two", ""),
        (files.djvu("one").replace("<HIDDENTEXT>", "<NOTE>by hand</NOTE><HIDDENTEXT>"), "one", "2 words in <NOTE>"),
        (files.djvu("one").replace("<DjVuXML>", '<DjVuXML xmlns="urn:x">'), "one", ""),
    ],
    ids=range(8),
)
def test_djvu_text_is_read_at_any_level_by_both_readers(tmp_path, content, text, note):
    page, notes = page_and_notes(tmp_path, "a_djvu.xml", content)
    assert page.text == text
    assert [note in given for given in notes] == ([True] if note else [])
    (quick,) = djvu.read_lines(tmp_path / "a_djvu.xml")
    full = lines_of(page)
    assert (quick.texts, quick.boxes.tolist(), quick.notes) == (full.texts, full.boxes.tolist(), full.notes)


def test_an_entity_from_an_outside_dtd_is_not_dropped(tmp_path):
    content = files.djvu("cafE").replace("DjVuXML>", 'DjVuXML SYSTEM "djvu.dtd">', 1).replace("cafE", "caf&eacute;")
    with pytest.raises(FormatError, match="uses the entity &eacute;"):
        page_and_notes(tmp_path, "a_djvu.xml", content)


def letters(text):
    return "\n".join(f'<charParams l="1" t="1" r="2" b="2">{letter}</charParams>' for letter in text)


def formatted(*runs):
    return "<line>" + "\n".join(f"<formatting>{run}</formatting>" for run in runs) + "</line>"


VARIANTS = "".join(
    f"<wordRecVariant><variantText>{letters(text)}</variantText></wordRecVariant>" for text in ("of", "or")
)


@pytest.mark.parametrize(
    ("inside", "text", "note"),
    [
        (formatted(letters("one "), "two three"), "one two three", ""),
        (formatted("T", "he ", " ", "end"), "The end", ""),
        (formatted(f"<wordRecVariants>{VARIANTS}</wordRecVariants>{letters('of')}"), "of", "1 other reading"),
        (
            f"<row><cell><text><par>one</par><par><line>two</line>{formatted('3')}</par></text></cell></row>",
            "one\ntwo\n3",
            "",
        ),
        (formatted(letters(["a", "&amp;quot;"])), 'a"', "escapes twice"),
    ],
    ids=range(5),
)
def test_abbyy_text_is_read_at_any_level(tmp_path, inside, text, note):
    content = files.abbyy("").replace("</page>", f"<block>{inside}</block></page>")
    page, notes = page_and_notes(tmp_path, "a_abbyy.xml", content)
    assert page.text == text
    assert [note in given for given in notes] == ([True] if note else [])


def test_a_page_that_finereader_turned_is_named(tmp_path):
    content = files.abbyy("one").replace("<page ", '<page rotation="RotatedUpsidedown" ')
    assert "turned 1 page" in page_and_notes(tmp_path, "a_abbyy.xml", content)[1][0]
