import pytest

from suggesters.chat.aligning import QuotedMention, QuotedRegion, align_mentions, align_regions
from suggesters.chat.pieces import pieces


def marked(text, *quotes):
    """The text with brackets round what aligns. A quote may be a pair: the words before it, and itself."""
    pairs = [quote if isinstance(quote, tuple) else ("", quote) for quote in quotes]
    spans = align_mentions(text, [QuotedMention(words, "PER", before) for before, words in pairs])
    marks = [(span.start, "[") for span in spans] + [(span.end, "]") for span in spans]
    for offset, mark in sorted(marks, reverse=True):
        text = text[:offset] + mark + text[offset:]
    return text


@pytest.mark.parametrize(
    ("expected", "quotes"),
    [
        ("[Ann] met [Ann] and Ann.", ["Ann", "Ann"]),
        ("[Ann] came.", ["Ann", "Ann", "Bob", "", " - "]),
        ("Will you? asked [Bob] of [Will].", [("asked", "Bob"), "Will"]),
        ("Will you, [Will]?", [("Will you,", "Will")]),
        ("[Ann] met [Bob].", ["Bob", "Ann"]),
        ("Anna, Ann-\nette and [Ann]'s cat", ["Ann"]),
        ("to [Mr.\nDar-\n  cy] at once", ["Mr. Darcy"]),
        ("to [Mr . Darcy] at once", ["Mr. Darcy"]),
        ("of [Stoke-\nPoges] and [Bur¬\nton]", ["Stoke-Poges", "Burton"]),
        ("said [O’Hara] to [„Red“ Tom]", ["O'Hara", '"Red" Tom']),
        ("said [Ann] to him", ['"Ann."']),
        ("CHAPTER I. [EMMA] WAITS", ["Emma"]),
        ("it may be that [May] may come", ["May", "May"]),
        ("OF [EMMA]. So [Emma] came", [("OF", "Emma"), ("So", "Emma")]),
        ("[the Wife of [Bath]] left Bath", ["the Wife of Bath", ("Wife of", "Bath")]),
        ("So [[Ann]'s son] met Ann", ["Ann's son", ("So", "Ann")]),
        ("in [New York] and [York]", [("in", "New York"), "York"]),
        ("😀 [Chri\u017ftoph] [Gri\ufb03n] [Zoe\u0308] [Strauß]", ["Christoph", "Griffin", "Zoë", "STRAUSS"]),
        ("Zoe\u0308 in 1812", ["Zoe", "181"]),
        ("昨天[孔子]去了[北京]。", ["孔子", "北京"]),
        ("the Du1ce of Kent", ["Duke of Kent"]),
    ],
)
def test_quotes_are_placed_or_left_out(expected, quotes):
    assert marked(expected.replace("[", "").replace("]", ""), *quotes) == expected


def test_two_labels_for_one_word_go_to_two_occurrences():
    spans = align_mentions("Paris left Paris", [QuotedMention("Paris", "PER"), QuotedMention("Paris", "LOC")])
    assert [(span.start, span.label) for span in spans] == [(0, "PER"), (11, "LOC")]


def test_regions_take_whole_lines_and_a_repeated_line_goes_to_the_next():
    text = "He sang Hey ho, thus:\n  Hey ho,\n  the wind and the rain.\nAnd again:\nHey ho,\nfor it raineth.\nHe left."
    quoted = [("Hey ho,", "the wind"), ("Hey ho,", "for it raineth."), ("He left.", "Hey ho,"), ("No such", "He left.")]
    spans = align_regions(text, [QuotedRegion(first, last, "POETRY") for first, last in quoted])
    found = [text[span.start : span.end] for span in spans]
    assert found == ["Hey ho,\n  the wind and the rain.", "Hey ho,\nfor it raineth."]


@pytest.mark.parametrize("text", ["one two three. " * 70, "line of verse\n" * 70, "字" * 900, "x" * 5000, " \n"])
def test_pieces_cover_the_text_within_the_limit(text):
    cut = [text[start:end] for start, end in pieces(text, 50)]
    assert "".join("".join(cut).split()) == "".join(text.split())
    assert all(len(piece.split()) <= 50 and 0 < len(piece) <= 1000 for piece in cut)


def test_a_cut_prefers_the_end_of_a_sentence_to_a_title():
    text = "so " * 8 + "ended. Then Mr. Darcy came " + "so " * 9
    assert text[slice(*pieces(text, 15)[0])].endswith("ended.")
