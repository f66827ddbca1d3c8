from dataclasses import replace

import pytest

from formats.lines import unplaced_lines
from formats.running_numbers import combine_numbers, infer_numbers

BODY = "the quiet river runs beside the orchard wall\n" * 8


def inferred(*heads, is_plain_text=False):
    """None is a blank page."""
    pages = [unplaced_lines("" if head is None else f"{head}\n{BODY}") for head in heads]
    pages = [replace(page, is_plain_text=is_plain_text) for page in pages]
    return " ".join(number or "-" for number in infer_numbers(pages))


def test_roman_front_matter_and_chapter_openings():
    heads = [None, "PREFACE", "vi PREFACE", "PREFACE vii", "Viii PREFACE", "CHAPTER I", "2 ODES", "ODES 3", "4 ODES"]
    assert inferred(*heads, "CHAPTER II", "6 ODES", None, "NEW BOOKS") == "- v vi vii viii 1 2 3 4 5 6 - -"


def test_misread_numbers_are_mended():
    assert inferred("io ODES", "ODES 1 1", "12 ODES", "ODES 18", "i4 ODES", "ODES 15") == "10 11 12 13 14 15"


def test_a_plate_has_no_number():
    heads = ["20", "21", "22", None, None, "CHAPTER V", "24", "25", "26"]
    assert inferred(*heads) == "20 21 22 - - 23 24 25 26"


def test_pages_that_may_be_a_plate_or_a_counted_blank_get_none():
    assert inferred("20", "21", "22", None, None, None, "24", "25", "26") == "20 21 22 - - - 24 25 26"


def test_a_digit_that_is_always_misread_does_not_start_a_run():
    heads = [26, 27, 28, 29, *range(80, 90), None, None, 40, 41, 42, 43]
    assert inferred(*heads) == "26 27 28 29 30 31 32 33 34 35 36 37 38 39 - - 40 41 42 43"


def test_a_second_volume_starts_again():
    assert inferred(*range(90, 95), None, *range(1, 6)) == "90 91 92 93 94 - 1 2 3 4 5"


@pytest.mark.parametrize(
    "heads",
    [
        ["Sonnet 1", "Sonnet 2", "Sonnet 3", "Sonnet 4"],
        ["XI", "XII", "XIII", "XIV"],
        ["1876", "1876", "1876", "1876"],
        ["12 ODES 13", "14 ODES 15", "16 ODES 17", "18 ODES 19"],
        ["41", "42"],
    ],
)
def test_other_numbers_are_not_page_numbers(heads):
    assert set(inferred(*heads).split()) == {"-"}


def test_plain_text_is_numbered_only_if_it_keeps_the_printed_pages():
    assert inferred(7, 8, 9, "ODES", 11, is_plain_text=True) == "7 8 9 10 11"
    cut_by_length = [7, 8, 9, *["ODES"] * 5, 21, 22, 23]
    assert set(inferred(*cut_by_length, is_plain_text=True).split()) == {"-"}


def test_a_number_at_the_foot_is_read_above_the_scanners_mark():
    pages = [unplaced_lines(f"{BODY}- {number} -\nDigitized by\nGoogle") for number in (7, 8, 9)]
    assert infer_numbers(pages) == ["7", "8", "9"]


@pytest.mark.parametrize(
    ("stated", "ours", "combined"),
    [
        (["", "8", ""], ["7", "8", "9"], ["7", "8", "9"]),
        (["", "18", ""], ["7", "8", "9"], ["", "18", ""]),
        (["", "", "8"], ["7", "8", ""], ["7", "", "8"]),
        (["1", "2", "3", "4"], ["", "7", "8", "9"], ["", "7", "8", "9"]),
        (["1", "2", "3"], ["", "", ""], ["1", "2", "3"]),
    ],
)
def test_stated_numbers_outrank_inferred_ones_unless_they_only_count_scans(stated, ours, combined):
    assert combine_numbers(stated, ours) == combined
