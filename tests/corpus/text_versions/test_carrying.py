"""Ranges, word boxes and tokens after any edits."""

import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.text_versions.carrying import Carrier, Version
from corpus.text_versions.edits import find_edits, line_edits
from corpus.text_versions.following import corrected_layout, corrected_tokens
from formats.page import build_page
from formats.tokens import tokenize

WORDS = st.sampled_from(["the", "the", "Tom", "Tim", "𝔗om", "a", ",", "Ann's", "é", "😀", "annals"])
LINES = st.lists(WORDS, max_size=6).map(" ".join)


@st.composite
def histories(draw):
    """A text, and then what it was after each of a few corrections."""
    lines = draw(st.lists(LINES, min_size=1, max_size=3))
    texts = ["\n".join(lines)]
    for _ in range(draw(st.integers(1, 4))):
        number = draw(st.integers(0, len(lines) - 1))
        start = draw(st.integers(0, len(lines[number])))
        end = draw(st.integers(start, len(lines[number])))
        typed = draw(st.one_of(st.just(""), st.just(" "), WORDS, LINES))
        lines[number] = " ".join((lines[number][:start] + typed + lines[number][end:]).split())
        texts.append("\n".join(lines))
    return texts


def corrected(*texts):
    return Carrier([Version(texts[0]), *(Version(new, line_edits(old, new)) for old, new in pairwise(texts))])


def renewed(*texts):
    later = (Version(new, find_edits(old, new), keeps_lines=False) for old, new in pairwise(texts))
    return Carrier([Version(texts[0]), *later])


def ranges_of_words(text):
    tokens = tokenize(text)
    return [(first[0], last[1]) for place, first in enumerate(tokens) for last in tokens[place : place + 3]]


@settings(max_examples=200)
@given(histories())
def test_edits_turn_one_text_into_the_other(texts):
    old = texts[0]
    new = texts[-1]
    for edits in (line_edits(old, new), find_edits(old, new)):
        text = old
        for edit in reversed(edits):
            text = text[: edit.start] + new[edit.new_start : edit.new_end] + text[edit.end :]
        assert text == new


@settings(max_examples=200)
@given(histories(), st.sampled_from([corrected, renewed]), st.booleans())
def test_a_span_covers_the_same_characters_or_is_marked_and_is_never_dropped(texts, through, whole_lines):
    carrier = through(*texts)
    for start, end in ranges_of_words(texts[0]):
        carried = carrier.carry(start, end, whole_lines=whole_lines)
        assert carried.changed or texts[-1][carried.start : carried.end] == texts[0][start:end]
        assert 0 <= carried.start < carried.end <= len(texts[-1]) or not texts[-1]


@settings(max_examples=200)
@given(st.data(), st.sampled_from([corrected, renewed]))
def test_words_that_were_left_alone_are_unmarked_and_the_others_marked(data, through):
    words = [f"w{number}𝔗" for number in range(data.draw(st.integers(1, 8)))]
    fates = [data.draw(st.sampled_from(["{}", "{}", "", "{} new", "new {}", "other"])) for _ in words]
    old = " ".join(words)
    new = " ".join(" ".join(map(str.format, fates, words)).split())
    carrier = through(old, new)
    for word, fate in zip(re.finditer(r"\S+", old), fates, strict=True):
        carried = carrier.carry(*word.span())
        assert carried.changed == ("{}" not in fate)
        assert carried.changed or new[carried.start : carried.end] == word[0]


@given(histories(), st.sampled_from([corrected, renewed]))
def test_undoing_every_edit_puts_every_span_back_unmarked(texts, through):
    carrier = through(*texts, texts[0])
    for start, end in ranges_of_words(texts[0]):
        assert carrier.carry(start, end) == (start, end, False)


@settings(max_examples=200)
@given(histories())
def test_word_boxes_and_tokens_follow_the_edits(texts):
    rows = enumerate(texts[0].split("\n"))
    page = build_page([[(line, (10, 50 * row, 900, 50 * row + 40))] for row, line in rows], 1000, 1500)
    tokens = [word.span() for word in re.finditer(r"\S+", texts[0])]
    for old, new in pairwise(texts):
        page = corrected_layout(page, new, line_edits(old, new))
        tokens = corrected_tokens(tokens, new, line_edits(old, new))
        assert page.words == new.split()
        assert [after - first for first, after in pairwise(page.line_starts)] == [
            len(line.split()) for line in new.split("\n")
        ]
        assert (page.boxes[:, 2:] >= page.boxes[:, :2]).all()
        assert "".join(new[start:end] for start, end in tokens) == "".join(new.split())


@pytest.mark.parametrize(
    ("old", "new", "words", "changed"),
    [
        ("to [Londou], then", "to London, then", "London", True),
        ("to [London] then", "to London, then", "London", False),
        ("[Tlie] road", "The long road", "The", True),
        ("of[the] road", "of the road", "the", False),
        ("[Tom] met Tom", "Tom met Tim", "Tom", False),
        ("Tom [Tom]", "Tim Tom", "Tom", False),
        ("[Tom] Tom ran", "Tom ran", "Tom", True),
        ("Tom [Tom] ran", "Tom ran", "Tom", True),
        ("[Tom ran]", "Tom Tom ran", "Tom ran", True),
        ("in [London]", "in Long London", "London", False),
        ("[New York] is", "NewYork is", "NewYork", True),
        ("𝔗he 😀 [Tom]", "The Tom", "Tom", False),
        ("far\nsaw [Tom]\nnear", "far\nsaw\nnear", "saw", True),
    ],
)
def test_where_a_span_goes(old, new, words, changed):
    carried = corrected(re.sub(r"[\[\]]", "", old), new).carry(old.index("["), old.index("]") - 1)
    assert (new[carried.start : carried.end], carried.changed) == (words, changed)


def test_a_region_goes_on_covering_its_lines():
    new = "A title\nThe sea is calm\nthe tide is full;\nprose"
    carried = corrected("Title\nhe sea is calm\nthe tide is full\nprose", new).carry(6, 37, whole_lines=True)
    assert new[carried.start : carried.end] == "The sea is calm\nthe tide is full;"


def test_lines_are_found_again_in_new_ocr():
    carrier = renewed("Tlie sea is calm\n,.;\nthe tide is fu11", "12 POEMS\nThe sea is calm\nthe tide is full")
    assert carrier.lines() == {0: 1, 2: 2}


def test_an_untouched_word_keeps_its_box_and_a_split_word_shares_its_own():
    page = build_page([[("ofthe", (0, 0, 100, 20)), ("sea", (120, 0, 180, 22))]], 1000, 1500)
    boxes = corrected_layout(page, "of the sea", line_edits(page.text, "of the sea")).boxes
    assert boxes.tolist() == [[0, 0, 40, 20], [40, 0, 100, 20], [120, 0, 180, 22]]
