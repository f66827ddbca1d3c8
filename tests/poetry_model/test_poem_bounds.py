"""Where poems begin and end, what their titles are, and what is not a poem at all."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poetry_model.finder.network import Finder, starter
from poetry_model.finder.poems import assemble_poems
from poetry_model.finder.role_adapting import RoleExample, adapt_to_roles
from poetry_model.finder.role_prediction import predict_roles
from poetry_model.finder.roles import VERSE_ROLES, BookRoles, Role
from poetry_model.finder.screening import predict_verse
from poetry_model.ocr_quality import ocr_quality
from tests.support.poems import FERRY, ORCHARD, PROSE, set_in
from tests.support.small_books import LAMP, MILL, centred, plain, poems_in, scanned, titles_and_texts

STANZAS = [*MILL.split("\n\n"), *LAMP.split("\n\n")]
GARBAGE = """Tlie f^rrv l<av.s tli^ sli0rc :it s1x,
Aiid t;ik^s tli<- m0rn1ng's l1gl)t;
Wli^ f<rrvm;in li;is ;ill li1s tr1cks
T0 k^^p tli^ w;it<r br1gl)t.
H^ s1ngs 0f li;irb0urs f;ir ;iw;iy,
0f gnlls ;ind s;ilt^d ;i1r,"""


def test_running_heads_are_not_titles_and_do_not_cut_a_poem():
    heads = ["", "12      THE LONG NIGHT.", "        THE LONG NIGHT.      13", "14      THE L0NG NIGIIT."]
    pages = [f"{head}\n\n{set_in(stanza)}" for head, stanza in zip(heads, STANZAS, strict=True)]
    pages[0] = set_in(STANZAS[0], "THE LONG NIGHT.")
    [poem] = poems_in(scanned(*pages))
    assert (poem.title, [part.page for part in poem.parts]) == ("THE LONG NIGHT.", [0, 1, 2, 3])
    assert [roles[0] for roles in predict_roles(scanned(*pages), starter()).roles[1:]] == [Role.RUNNING_HEAD] * 3


def test_a_head_that_is_used_only_once_is_known_by_its_page_number():
    heads = ["20      POEMS.", "      BY THE RIVER.     21", "22      POEMS.", "      AT NIGHTFALL.     23"]
    bodies = [set_in(STANZAS[0], "THE MILL."), set_in(STANZAS[1]), set_in(STANZAS[2], "THE LAMP."), set_in(STANZAS[3])]
    pages = scanned(*(f"{head}\n\n{body}" for head, body in zip(heads, bodies, strict=True)))
    assert [(poem.title, len(poem.parts)) for poem in poems_in(pages)] == [("THE MILL.", 2), ("THE LAMP.", 2)]


def test_the_table_of_contents_tells_a_title_from_the_heading_of_its_section():
    contents = "CONTENTS\n\nThe Mill . . . . 3\nThe Lamp . . . . 4"
    pages = scanned(contents, f"{centred('COUNTRY PIECES')}\n\n{set_in(MILL, 'THE MILL')}", set_in(LAMP, "THE LAMP"))
    assert titles_and_texts(pages) == [("THE MILL", MILL), ("THE LAMP", LAMP)]


@pytest.mark.parametrize("numbers", [("I.", "II.", "III.", "IV."), ("1", "2", "3", "4"), ("I", "IL", "Ill", "IV")])
def test_stanza_numbers_are_neither_titles_nor_verse(numbers):
    stanzas = [f"{centred(number)}\n{set_in(stanza)}" for number, stanza in zip(numbers, STANZAS, strict=True)]
    pages = scanned(f"{centred('THE MILL.')}\n\n{stanzas[0]}\n\n{stanzas[1]}", f"{stanzas[2]}\n\n{stanzas[3]}")
    assert titles_and_texts(pages) == [("THE MILL.", f"{MILL}\n\n{LAMP}")]


@pytest.mark.parametrize(
    "between",
    [
        centred("TO MY SISTER."),
        centred("(Written at sea.)"),
        centred("Inscribed to the memory of a friend."),
        '      "The night is long that never finds the day,\n      And grief is old that never learned to play."\n'
        + " " * 40
        + "\u2014Old Song.",
    ],
)
def test_a_dedication_or_an_epigraph_is_not_the_title_or_the_poem(between):
    page = f"{centred('THE LAMP.')}\n\n{between}\n\n{set_in(LAMP)}"
    assert titles_and_texts(scanned(page)) == [("THE LAMP.", LAMP)]


def test_a_year_is_a_title_above_a_poem_and_a_date_below_one():
    page = f"{set_in(MILL, 'THE MILL.')}\n1871.\n\n\n\n{set_in(LAMP, '1914.')}"
    assert titles_and_texts(scanned(page)) == [("THE MILL.", MILL), ("1914.", LAMP)]


def test_a_title_may_take_two_lines():
    page = f"{centred('LINES ON THE BURNING OF')}\n{set_in(LAMP, 'A LAMP.')}"
    [poem] = poems_in(scanned(page))
    assert (poem.title, poem.parts[0].title_lines) == ("LINES ON THE BURNING OF A LAMP.", [0, 1])


def test_an_index_of_first_lines_is_not_verse_even_without_page_numbers():
    lines = sorted(line for line in f"{FERRY}\n{ORCHARD}\n{MILL}\n{LAMP}".split("\n") if line)
    pages = scanned(set_in(FERRY, "THE FERRY."), set_in("\n".join(lines[:16])), set_in("\n".join(lines[16:])))
    assert [bool(lines) for lines in predict_verse(pages, starter()).verse_lines()] == [True, False, False]
    assert titles_and_texts(pages) == [("THE FERRY.", FERRY)]


def test_garbage_is_not_verse_and_has_a_low_quality():
    assert poems_in(scanned(set_in(GARBAGE))) == []
    assert predict_verse(scanned(set_in(GARBAGE)), starter()).scores[0] < 0.5
    assert ocr_quality(GARBAGE) < 0.3
    assert ocr_quality(f"{FERRY}\n{PROSE}") == ocr_quality("L'été où j'étais là, en 1820.") == 1
    assert ocr_quality(" . . \n") is None


@pytest.mark.parametrize("case", [str.upper, str.title])
def test_plain_text_is_read_across_its_cuts_into_pages(case):
    mill = case("The Mill")
    lamp = case("The Lamp")
    pages = plain(f"{mill}\n\n{STANZAS[0]}", f"{STANZAS[1]}\n\n{lamp}", LAMP)
    assert titles_and_texts(pages) == [(mill, MILL), (lamp, LAMP)]


def test_pages_with_no_boxes_are_read_by_their_empty_lines():
    pages = [replace(page, boxes=page.boxes * 0) for page in scanned(f"THE MILL\n\n{MILL}\n\n\nTHE LAMP\n\n{LAMP}")]
    assert titles_and_texts(pages) == [("THE MILL", MILL), ("THE LAMP", LAMP)]


def test_peoples_roles_are_obeyed_and_leave_no_doubt():
    pages = scanned(set_in(MILL, "THE MILL."), set_in(LAMP, "THE LAMP."))
    found = predict_roles(pages, starter())
    joined = [Role.STANZA_START if role == Role.POEM_START else role for role in found.roles[1]]
    given = predict_roles(pages, starter(), {1: joined})
    assert [(poem.title, poem.text) for poem in assemble_poems(pages, given)] == [("THE MILL.", f"{MILL}\n\n{LAMP}")]
    assert given.doubt[1] == 0


def test_a_start_with_no_title_is_more_doubtful_than_one_with_a_title():
    pages = scanned(set_in(MILL, "THE MILL."), f"{set_in(LAMP)}\n\n\n\n\n{set_in(FERRY)}", PROSE)
    titled, untitled, prose = predict_roles(pages, starter()).doubt
    assert prose == 0
    assert titled < untitled <= 1


def test_roles_teach_a_finder_where_poems_start():
    def book(*poems):
        return scanned(*(set_in(poem) for poem in poems))

    taught = book(MILL, LAMP, FERRY)
    roles = [[Role.VERSE if text else Role.OTHER for text in page.texts] for page in taught]
    given = {page: [Role.POEM_START, *its_roles[1:]] for page, its_roles in enumerate(roles)}
    finder = Finder.from_bytes(adapt_to_roles(starter(), [RoleExample(taught, given)] * 20).to_bytes())
    unseen = book(ORCHARD, LAMP, MILL)
    assert len(poems_in(unseen)) < 3
    assert len(assemble_poems(unseen, predict_roles(unseen, finder))) == 3


_LINES = st.one_of(
    st.text(max_size=12),
    st.sampled_from([*LAMP.split("\n"), "", "THE LAMP.", "II.", "12", "   John Keats.", "* A note"]),
)
_BOOKS = st.lists(st.lists(_LINES, max_size=12).map("\n".join), min_size=1, max_size=4)


@given(_BOOKS, st.sampled_from([scanned, plain]))
def test_every_line_of_any_book_gets_a_role(texts, make):
    pages = make(*texts)
    found = predict_roles(pages, starter())
    assert [len(roles) for roles in found.roles] == [len(page.texts) for page in pages]
    assert all(0 <= doubt <= 1 for doubt in found.doubt)


@given(_BOOKS, st.sampled_from([scanned, plain]), st.randoms(use_true_random=False))
def test_any_roles_put_each_line_of_verse_in_exactly_one_poem(texts, make, random):
    pages = make(*texts)
    roles = [[random.choice(list(Role)) if text else Role.OTHER for text in page.texts] for page in pages]
    book = BookRoles(roles, [0] * len(pages), [[1] * len(page.texts) for page in pages])
    poems = assemble_poems(pages, book, creator="A. Poet")
    verse = [(page, line) for page, own in enumerate(roles) for line, role in enumerate(own) if role in VERSE_ROLES]
    assert [(part.page, line) for poem in poems for part in poem.parts for line in part.lines] == verse
    assert all(poem.text.strip() for poem in poems)
