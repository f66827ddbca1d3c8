import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from formats.books.discovery import books_under
from formats.books.reading import read_lines
from formats.errors import FormatError
from formats.lines import lines_of
from formats.ocr import djvu
from formats.ocr.plain_layout import lay_out
from poetry_model.finder.adapting import PageExample, adapt
from poetry_model.finder.features import describe_lines
from poetry_model.finder.network import STARTER, Finder, starter
from poetry_model.finder.poems import assemble_poems
from poetry_model.finder.role_prediction import predict_roles
from poetry_model.folds import folds_by_book
from tests.support import files
from tests.support.poems import CONTENTS, FERRY, ORCHARD, PROSE, QUOTED_LINES, QUOTING, set_in
from tests.support.team import page_of


def pages_of(*texts):
    return [lines_of(page_of(text)) for text in texts]


def predict(pages, finder=None):
    return (finder or starter()).predict(describe_lines(pages))


def test_verse_is_found_alone_and_inside_prose_but_not_in_a_list_of_first_lines():
    prediction = predict(pages_of(set_in(FERRY, "THE FERRY."), PROSE, "", QUOTING, CONTENTS))
    assert prediction.verse_lines() == [list(range(2, 10)), [], [], QUOTED_LINES, []]
    assert (prediction.scores >= 0.5).tolist() == [True, False, False, True, False]


@pytest.mark.parametrize("scale", [0.001, 0.37, 12])
def test_the_size_of_the_scan_makes_no_difference(scale):
    pages = pages_of(QUOTING, PROSE)
    scaled = [replace(page, boxes=page.boxes * scale + 5 * scale) for page in pages]
    assert predict(scaled).logits == pytest.approx(predict(pages).logits, abs=0.02)


@given(st.lists(st.lists(st.text(max_size=30), max_size=6).map("\n".join), min_size=1, max_size=4))
def test_any_text_gets_a_score_and_has_verse_lines_exactly_if_it_is_poetry(texts):
    pages = pages_of(*texts)
    prediction = predict(pages)
    assert ((prediction.scores >= 0) & (prediction.scores <= 1)).all()
    assert [bool(lines) for lines in prediction.verse_lines()] == (prediction.scores >= 0.5).tolist()
    assert all(poem.text.strip() for poem in assemble_poems(pages, predict_roles(pages, starter())))


def test_a_poem_is_joined_across_pages_and_ends_at_the_next_title():
    first, rest = FERRY.split("\nHe ")
    pages = pages_of(
        set_in(first, "THE FERRY."), "", f"12\n\n{set_in('He ' + rest)}\n\n\n{set_in(ORCHARD, 'THE ORCHARD.')}", QUOTING
    )
    ferry, orchard, quoted = assemble_poems(pages, predict_roles(pages, starter()))
    assert (ferry.title, ferry.text, [part.page for part in ferry.parts]) == ("THE FERRY.", FERRY, [0, 2])
    assert (orchard.title, orchard.text, orchard.embedded) == ("THE ORCHARD.", ORCHARD, False)
    assert (quoted.title, quoted.parts[0].lines, quoted.embedded) == ("", QUOTED_LINES, True)


@pytest.mark.parametrize("head", ["THE FERRY\n[continued]", "THE FERRY (Continued).", "THE FERRY\u2014concluded"])
def test_a_title_that_says_continued_begins_no_new_poem(head):
    first, rest = FERRY.split("\nHe ")
    pages = pages_of(set_in(first, "THE FERRY"), set_in("He " + rest, head))
    assert [(poem.title, poem.text) for poem in assemble_poems(pages, predict_roles(pages, starter()))] == [
        ("THE FERRY", FERRY)
    ]


def test_the_quick_reader_gives_the_lines_of_the_full_one(tmp_path):
    odd = files.djvu("an ode\n\nhy\xac\nA  &  B", "", QUOTING).replace(">ode<", "> two words <").replace(">A<", "><")
    path = tmp_path / "a_djvu.xml"
    path.write_text(odd)
    for quick, full in zip(djvu.read_lines(path), map(lines_of, djvu.read(path)), strict=True):
        assert (quick.texts, quick.boxes.tolist(), quick.leaf) == (full.texts, full.boxes.tolist(), full.leaf)


def examples(texts, positive):
    pages = PageExample.pages_of(starter(), describe_lines(pages_of(*texts)))
    return [replace(page, positive=positive) for page in pages]


def test_labels_can_overrule_the_starter_on_one_kind_of_page_and_leave_the_rest():
    rhymes = [set_in(poem.lower().replace(",", "").replace(";", "").replace(".", "")) for poem in (FERRY, ORCHARD)]
    assert (predict(pages_of(*rhymes)).scores > 0.5).all()
    pages = examples(rhymes[:1], False) * 15 + examples([set_in(FERRY)], True) * 15 + examples([PROSE], False) * 10
    finder, held_out_scores = adapt(starter(), pages, folds_by_book(list(range(5)) * 8))
    opened = Finder.from_bytes(finder.to_bytes())
    assert (predict(pages_of(rhymes[1], set_in(ORCHARD), PROSE), opened).scores > 0.5).tolist() == [False, True, False]
    assert (held_out_scores > 0.5).tolist() == [page.positive for page in pages]


def test_regions_teach_which_lines_are_verse():
    (page,) = examples([set_in(FERRY)], True)
    pages = [replace(page, verse=np.arange(8) < 4)] * 60
    finder, _ = adapt(starter(), pages, folds_by_book(list(range(2)) * 30))
    assert predict(pages_of(set_in(FERRY)), finder).verse_lines() == [[0, 1, 2, 3]]


def test_scores_are_calibrated_to_labels_that_are_noisy():
    pages = examples([set_in(FERRY)], True) * 70 + examples([set_in(FERRY)], False) * 30
    finder, _ = adapt(starter(), pages, folds_by_book(list(range(5)) * 20))
    assert predict(pages_of(set_in(FERRY)), finder).scores[0] == pytest.approx(0.7, abs=0.06)


def test_a_file_that_is_no_finder_is_refused():
    newer = io.BytesIO()
    np.savez(newer, finder_format=99)
    misshapen = io.BytesIO()
    np.savez(misshapen, finder_format=1, card=b"{}", **starter().weights | {"out": np.zeros((2, 2))})
    for content in (b"", b"text", STARTER.read_bytes()[:-900], misshapen.getvalue()):
        with pytest.raises(FormatError, match="not a poetry finder"):
            Finder.from_bytes(content)
    with pytest.raises(FormatError, match="newer Scansion"):
        Finder.from_bytes(newer.getvalue())


def test_the_starter_is_small_and_its_card_in_the_docs_is_its_own():
    assert STARTER.stat().st_size < 300_000
    card = (STARTER.parents[3] / "docs/methods/poetry-finder.md").read_text()
    figures = starter().card["by_book"]
    assert all(f"{figures[name]:.3f}" in card for name in ("page_auc", "page_f1", "line_f1", "title_f1", "opening_f1"))


def test_the_magazines_three_poems_are_found_and_nothing_else(shared_data):
    with books_under([shared_data / "scans/birds-1897-08"]) as ((book,), _):
        leaves, pages = zip(*read_lines(book, None).items(), strict=True)
    poems = assemble_poems(pages, predict_roles(pages, starter()))
    assert [[leaves[part.page] for part in poem.parts] for poem in poems] == [[57], [75], [76]]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("size", [4, 8])
def test_verse_is_told_from_paragraphs_that_are_not_wrapped(gap, size):
    paragraph = " ".join(PROSE.split())
    verse = ORCHARD.split("\n")[:size]
    page = lines_of(lay_out(gap.join([paragraph, paragraph, "\n".join(verse), paragraph]), 0))
    assert [page.texts[line] for line in predict([page]).verse_lines()[0]] == verse


def test_quick_dialogue_is_not_verse():
    talk = [
        '"Is the boat in?" asked Ann.',
        '"Not yet."',
        '"Then we must wait."',
        '"It will rain," said he.',
        '"Let it."',
    ]
    assert predict([lines_of(lay_out("\n".join(talk), 0)), *pages_of("\n".join(talk))]).verse_lines() == [[], []]
