from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from formats.tei.document import tei_document
from formats.tei.markup import poem_id, xml_text
from formats.tei.records import Activity, Contribution, EncodedPoem, Header, PageStart, SourceBook
from tests.support.tei import assert_valid, parsed, verse_of

DAY = date(2030, 1, 2)
HEADER = Header("Poems", DAY, "1.0", [SourceBook("odes")], {"poem": 1}, {}, "All.")
TEXT = "One fine morning\nTwo\n\nThree"
AWKWARD = '1 <a> & "b" ]]> \x00\x0b\x1b\ufffe #%: \U0001d504\u0301'


def written(header, *poems):
    return b"".join(tei_document(header, poems))


def on_pages(*offsets):
    pages = [PageStart(offset, leaf) for leaf, offset in enumerate((0, *offsets), 1)]
    return EncodedPoem(book="odes", number=1, first_line=0, title="", text=TEXT, pages=pages)


def of_any_text(text):
    people = {text: list(Activity)}
    book = SourceBook(text, text, text, -44, "https://archive.org/details/odes", text, text, text)
    header = Header(text, DAY, "1.0", [book], {"poem": 1}, people, text, text, text, text, pseudonyms=True)
    poem = EncodedPoem(
        book=text,
        number=1,
        first_line=0,
        title=text,
        text=text,
        pages=[PageStart(0, 0, "https://example.org/a.jpg?size=full", "f. 3"), PageStart(len(text) // 2, 1, "", "xii")],
        work=3,
        is_excerpt=True,
        is_embedded=True,
        author=text,
        author_source="person",
        contributions=[Contribution(text, activity, DAY) for activity in Activity],
        title_correctors=[text],
        line_correctors={0: [text, "someone who came too late for the header"]},
    )
    return written(header, poem)


@pytest.mark.parametrize(
    ("offsets", "expected", "parents"),
    [
        ([TEXT.index("Two")], "[1]One fine morning\n[2]Two\n\nThree", ["div", "lg"]),
        ([TEXT.index("Three")], "[1]One fine morning\nTwo\n\n[2]Three", ["div", "div"]),
        ([4, 13], "[1]One [2]fine morn[3]ing\nTwo\n\nThree", ["div", "l", "l"]),
    ],
)
def test_a_page_begins_at_its_true_place(offsets, expected, parents):
    (division,) = parsed(written(HEADER, on_pages(*offsets))).xpath("//div[@type='poem']")
    assert verse_of(division) == expected
    assert [mark.getparent().tag for mark in division.iter("pb")] == parents
    assert division.xpath(".//pb[@break='no']/@n") == (["3"] if len(offsets) == 2 else [])
    assert division.find("head") is None


@given(st.text(st.characters(exclude_characters="\n"), min_size=1))
def test_any_text_stays_text(text):
    (division,) = parsed(of_any_text(text)).xpath("//div[@type='poem']")
    assert division.findtext("head") == xml_text(text)
    assert verse_of(division, page_mark="") == xml_text(text)
    assert len(division.xpath(".//pb")) == 2


def test_books_with_like_identifiers_give_different_ids():
    identifiers = ["a b", "a_b", "a.20.b", "a-1", "a", "A", "é", "e\u0301"]
    assert len({poem_id(identifier, 1, 1) for identifier in identifiers}) == len(identifiers)


def test_a_poem_is_written_before_the_next_is_read():
    poems = iter([on_pages(), replace(on_pages(), first_line=9)])
    next(chunk for chunk in tei_document(HEADER, poems) if b"<lg" in chunk)
    assert len(list(poems)) == 1


def test_the_schema_accepts_awkward_text_every_kind_of_page_turn_and_no_poems(shared_data):
    assert_valid(of_any_text(AWKWARD))
    assert_valid(of_any_text(" "))
    assert_valid(written(HEADER, on_pages(4, 13, 17, 22), replace(on_pages(3), text="", first_line=9)))
    assert_valid(written(replace(HEADER, books=[])))
