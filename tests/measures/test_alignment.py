import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from measures.alignment import Alignment
from measures.diffing import matching_blocks
from tests.support.editions import novel


def carried(words, source, target):
    start = source.index(words)
    extent = Alignment(source, target).carry(start, start + len(words))
    return extent and target[slice(*extent)]


@pytest.mark.parametrize(
    ("words", "source", "target", "expected"),
    [
        ("daisy - chain", "a daisy - chain would", "a daisy-chain would", "daisy-chain"),
        ("Emma", "said Emma 's father", "said Emma\u2019s father", "Emma"),
        ("`` Buck ''", "they cried `` Buck '' again", "they cried \u201cBuck\u201d again", "\u201cBuck\u201d"),
        ("Ann", "she -LRB- Ann -RRB- left", "she (Ann) left", "Ann"),
        (
            "Zo\u00c3\u00ab",
            "\u00e2\u20ac\u0153Zo\u00c3\u00ab\u00e2\u20ac came",
            "\u201cZo\u00eb\u201d came",
            "Zo\u00eb",
        ),
        ("Emma", "said Emma\u00e2 \u20ac \u2122s father", "said Emma's father", "Emma"),
        ("Pearl Harbor", "sailed to Pearl Harbor at last", "sailed to Pearl Harbour at last", "Pearl Harbour"),
        ("\u2581Ann", "\u2581so \u2581Ann \u2581le ft", "so Ann left", "Ann"),
        ("Smith", "and then old Smith went away", "and then old Smithe went away", "Smithe"),
        ("Shelley", "a letter from Shelley came", "a letter from Shel-\nley came", "Shel-\nley"),
        ("Smith", "and so said Smith at last", "and so said Sam Smith at last", "Smith"),
        ("Sam", "and so said Sam Smith at last", "and so said Smith at last", None),
        ("Tom", "\U0001f4d6\ufb01ne , Tom !", "\U0001f4d6 FINE, TOM!", "TOM"),
    ],
)
def test_a_span_is_carried_across_a_change_of_tokens_marks_or_spelling(words, source, target, expected):
    assert carried(words, source, target) == expected


def test_a_missing_passage_is_one_gap_even_if_it_begins_as_its_sequel_does():
    before = novel(1, 20)
    passage = "Mr. Bennet replied that he had not. "
    after = "Mr. Darcy bowed. " + novel(2, 20)
    short = f"{before} {after}"
    long = f"{before} {passage}{after}"
    alignment = Alignment(short, long)
    assert [long[start:end] for start, end in alignment.target_gaps()] == [passage.strip()]
    assert alignment.source_gaps() == []
    assert carried("Mr. Darcy", short, long) == "Mr. Darcy"
    assert carried("Bennet", long, short) is None


def test_a_passage_that_was_replaced_is_a_gap_in_both():
    first, second = (f"{novel(1, 30)} {novel(seed, 30)} {novel(2, 30)}" for seed in (3, 4))
    alignment = Alignment(first, second)
    for gaps, seed in ((alignment.source_gaps(), 3), (alignment.target_gaps(), 4)):
        assert sum(end - start for start, end in gaps) == pytest.approx(len(novel(seed, 30)), rel=0.03)


@pytest.mark.parametrize("text", [novel(5, 400), "the same line again\n" * 500], ids=["novel", "refrain"])
def test_words_keep_their_places_through_ocr_noise(text):
    random = Random(0)
    noisy = "".join("#" if letter.isalpha() and random.random() < 0.04 else letter for letter in text)
    alignment = Alignment(noisy, text)
    words = [found.span() for found in re.finditer(r"\w+", text)]
    assert sum(alignment.carry(*word) == word for word in words) > 0.995 * len(words)


@given(*[st.lists(st.sampled_from([novel(seed, 1) for seed in range(6)] + ["a", "b", "ab"]), max_size=14)] * 2)
def test_matching_blocks_are_equal_and_in_order(first, second):
    a = "".join(first)
    b = "".join(second)
    i = 0
    j = 0
    for block in matching_blocks(a, b):
        assert block.a >= i
        assert block.b >= j
        assert block.size > 0
        i = block.a + block.size
        j = block.b + block.size
        assert a[block.a : i] == b[block.b : j]


@given(st.text(max_size=60), st.text(max_size=60), st.text(max_size=20))
def test_any_two_texts_align_within_their_bounds(common, other, inserted):
    source = common + other
    target = common + inserted + other
    alignment = Alignment(source, target)
    extents = filter(None, (alignment.carry(at, at + 3) for at in range(len(source))))
    assert all(0 <= start < end <= len(target) for start, end in extents)
    assert alignment.matched <= min(alignment.source_length, alignment.target_length)
