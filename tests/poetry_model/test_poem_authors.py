"""Who wrote a poem, and how the book says so."""

import pytest

from tests.support.poems import FERRY, ORCHARD, QUOTING, set_in
from tests.support.small_books import LAMP, MILL, centred, plain, poems_in, scanned


def authors(pages, **about):
    return [(poem.author, poem.author_source) for poem in poems_in(pages, **about)]


@pytest.mark.parametrize("make", [scanned, plain])
@pytest.mark.parametrize("form", ["\n" + " " * 30 + "{}.", "\n\n" + " " * 24 + "\u2014{}"])
def test_a_signature_names_the_poem_above_it(make, form):
    mill = set_in(MILL, "THE MILL.") + form.format("MARY E. HOLT")
    lamp = set_in(LAMP, "THE LAMP.") + form.format("Thomas Vane")
    first, second = poems_in(make(f"{mill}\n\n\n{lamp}"), creator="An Editor")
    assert (first.author, first.author_source, first.text) == ("Mary E. Holt", "signature", MILL)
    assert (second.author, second.title, second.text) == ("Thomas Vane", "THE LAMP.", LAMP)
    assert len(first.parts[0].author_lines) == 1


def test_a_poets_heading_holds_until_the_next():
    pages = scanned(
        centred("MARY HOLT"),
        set_in(MILL, "THE MILL"),
        set_in(LAMP, "THE LAMP"),
        f"{centred('THOMAS VANE')}\n\n{set_in(FERRY, 'THE FERRY')}",
    )
    assert authors(pages) == [("Mary Holt", "heading"), ("Mary Holt", "heading"), ("Thomas Vane", "heading")]
    assert [poem.title for poem in poems_in(pages)] == ["THE MILL", "THE LAMP", "THE FERRY"]


def test_a_name_with_dates_heads_the_poem_below_it():
    heading = f"{centred('Ebenezer Quill.')}\n{centred('Born 1771. Died 1832.')}"
    page = f"{set_in(MILL, 'THE MILL.')}\n\n\n\n{heading}\n\n{set_in(LAMP, 'THE LAMP.')}"
    assert authors(scanned(page)) == [("", ""), ("Ebenezer Quill", "heading")]


def test_a_name_under_a_title_holds_for_that_poem_only():
    pages = scanned(f"{centred('THE MILL.')}\n{set_in(MILL, 'By Mary Holt.')}", set_in(LAMP, "THE LAMP."))
    assert authors(pages) == [("Mary Holt", "heading"), ("", "")]


def test_a_title_that_is_a_name_stays_a_title():
    poems = poems_in(scanned(set_in(MILL, "JOHN KEATS."), set_in(LAMP, "CHARLES SUMNER.")))
    assert [(poem.title, poem.author) for poem in poems] == [("JOHN KEATS.", ""), ("CHARLES SUMNER.", "")]


def test_the_creator_of_one_poets_book_wrote_its_poems_but_not_its_quotations():
    pages = scanned(QUOTING, set_in(MILL, "THE MILL."), set_in(LAMP, "THE LAMP."))
    assert authors(pages, creator="Mary Holt") == [("", ""), ("Mary Holt", "book"), ("Mary Holt", "book")]


@pytest.mark.parametrize(
    ("title_page", "about"),
    [
        ("POEMS\n\nEDITED BY\n\nMARY HOLT", {"creator": "Mary Holt"}),
        ("POEMS", {"creator": "Holt, Mary, ed."}),
        ("POEMS", {"creator": "Mary Holt; Thomas Vane"}),
        ("POEMS", {"creator": "Mary Holt", "book_title": "An Anthology of Rivers"}),
    ],
)
def test_an_editor_is_not_taken_for_the_poet(title_page, about):
    pages = scanned(title_page, set_in(MILL, "THE MILL."), set_in(LAMP, "THE LAMP."))
    assert authors(pages, **about) == [("", ""), ("", "")]


def test_an_unsigned_poem_among_other_poets_has_no_author():
    signed = [
        set_in(poem, title) + f"\n{'':30}{name}."
        for poem, title, name in [(MILL, "THE MILL.", "John Gray"), (LAMP, "THE LAMP.", "Thomas Vane")]
    ]
    assert authors(scanned(*signed, set_in(ORCHARD, "THE ORCHARD.")), creator="Mary Holt")[2] == ("", "")
