"""A poem's text, without what the printer and the OCR added."""

import pytest

from poetry_model.finder.poem_text import TextCleaner
from poetry_model.finder.roles import Place, Role
from tests.support.poems import PROSE, set_in
from tests.support.small_books import LAMP, MILL, centred, plain, poems_in, scanned, titles_and_texts

LONG_LINES = """The river is wide and the ferry is slow and the day is beginning to fade,
And the lamps of the town are all trembling like stars in the quiet distance;
The horses are tired, and the carter is dozing, and no one has paid,
And the wind has gone down with the sun on the marshes of England."""
TURNED_OVER = """The river is wide and the ferry is slow and the day is
      beginning to fade,
And the lamps of the town are all trembling like stars in
      the quiet dis-
      tance;
The horses are tired, and the carter is dozing, and no one
      has paid,
And the wind has gone down with the sun on the marshes of
      England."""


@pytest.mark.parametrize("make", [scanned, plain])
def test_turn_overs_and_broken_words_are_joined_but_every_line_is_listed(make):
    [poem] = poems_in(make(f"{centred('THE CROSSING.')}\n\n{TURNED_OVER}"))
    assert poem.text == LONG_LINES
    assert poem.parts[0].lines == list(range(2, 11))


@pytest.mark.parametrize(("ending", "word"), [("less", "windless"), ("blown", "wind-blown")])
def test_a_broken_word_keeps_its_hyphen_between_two_words_but_not_before_a_suffix(ending, word):
    pages = plain(f"The day was wind-\n{ending}\nThe wind has blown less")
    cleaner = TextCleaner(pages, [[Role.POEM_START, Role.TURN_OVER, Role.OTHER]])
    assert cleaner.verse([Place(0, 0), Place(0, 1)]) == f"The day was {word}"


def test_three_slashes_part_the_lines_that_a_person_typed_into_one():
    typed = LAMP.replace("\n", " /// ", 1)
    assert titles_and_texts(scanned(set_in(typed, "THE LAMP."))) == [("THE LAMP.", LAMP)]


def test_lines_that_the_poet_indented_stay_lines():
    indented = "\n".join("    " + line if row % 5 in (1, 3) else line for row, line in enumerate(LAMP.split("\n")))
    assert titles_and_texts(scanned(set_in(indented, "THE LAMP."))) == [("THE LAMP.", LAMP)]


def test_a_turn_of_the_page_parts_stanzas_only_where_their_length_says_so():
    lines = f"{MILL}\n\n{LAMP}\n\n{MILL}".split("\n")
    pages = [set_in("\n".join(lines[:9]), "THE MILL."), set_in("\n".join(lines[10:22])), set_in("\n".join(lines[22:]))]
    assert titles_and_texts(scanned(*pages)) == [("THE MILL.", "\n".join(lines))]


@pytest.mark.parametrize("form", ["{} 5", "5 {}", "[5] {}"])
def test_a_number_in_the_margin_is_left_out(form):
    fifth = "He never hears the morning lark,"
    assert poems_in(scanned(set_in(MILL.replace(fifth, form.format(fifth)), "THE MILL.")))[0].text == MILL


def test_a_corrected_line_loses_only_a_number_that_counts_the_lines():
    lines = [f"The wheel goes round {row}" if row % 5 == 0 else "The wheel goes round" for row in range(1, 51)]
    lines[1:3] = ["The wheel is still, and lo", "It last went round in 1815"]
    pages = plain("\n".join(lines))
    places = [Place(0, line) for line in range(50)]
    roles = [[Role.POEM_START, *[Role.VERSE] * 49]]
    assert TextCleaner(pages, roles).verse(places).split("\n")[1] == "The wheel is still, and"
    assert TextCleaner(pages, roles, places).verse(places).split("\n")[:5] == [*lines[:4], "The wheel goes round"]


def test_a_number_that_the_poet_wrote_stays():
    text = MILL.replace("he has ground", "he ground in 1815")
    assert poems_in(scanned(set_in(text, "THE MILL.")))[0].text == text


def test_footnotes_and_their_marks_are_left_out_and_the_poem_goes_on():
    first, second = MILL.split("\n\n")
    note = "* The mill was pulled down when the new road was made, and\nnothing now remains of it except the weir."
    pages = scanned(f"{set_in(first.replace('wheel', 'wheel*'), 'THE MILL.')}\n\n{note}", set_in(second))
    [poem] = poems_in(pages)
    assert poem.text.replace("\n\n", "\n") == MILL.replace("\n\n", "\n")


def test_a_date_below_a_poem_is_left_out():
    assert titles_and_texts(scanned(set_in(f"{MILL}\nLudlow, May 3, 1871.", "THE MILL."))) == [("THE MILL.", MILL)]


@pytest.mark.parametrize(
    "opening",
    [
        "T HE miller's wheel goes round and round,\nThe",
        "THE MILLER'S wheel goes round and round,\nThe",
        "Tue miller's wheel goes round and round,\nThe",
        "HE miller's wheel goes round and round,\nT The",
        "    HE miller's wheel goes round and round,\n    The",
    ],
)
def test_a_drop_capital_is_mended(opening):
    page = set_in(opening + MILL.partition("\nThe")[2], "THE MILL.")
    assert poems_in(scanned(page, PROSE, PROSE, PROSE))[0].text == MILL


def test_a_first_word_that_is_whole_gains_no_letter():
    stanza = MILL.split("\n\n")[1]
    assert poems_in(scanned(set_in(stanza.replace("He never", "HE never"), "THE MILLER."), PROSE))[0].text == stanza
