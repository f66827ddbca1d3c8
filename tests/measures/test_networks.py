import pytest

from measures.networks import cooccurrence_network, main_characters, main_ties
from measures.windows import chapter_starts, sentence_starts, window_at


def pieces(text, starts):
    return [text[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=True)]


def test_a_tie_counts_the_windows_that_name_both():
    graph = cooccurrence_network(
        [("Jane", 0), ("Jane", 0), ("Ann", 0), ("Ann", 1), ("Jane", 1), ("Tom", 1), ("Zed", 2)]
    )
    assert dict(graph.nodes(data="mentions")) == {"Ann": 2, "Jane": 3, "Tom": 1, "Zed": 1}
    assert main_ties(graph, 2) == [("Ann", "Jane", 2), ("Ann", "Tom", 1)]
    assert main_characters(graph, 9) == ["Jane", "Ann", "Tom", "Zed"]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. and Mrs. J. Bennet came to St.\nAlbans.", "So did I.", "Why?"],
        ["“Who is it?” said Jane.", "“Tom!”", "She ran."],
        ["“ Mr. Long is here . ”", "Jane said so , didn't she ?", "No ."],
        ['"It is Tom\'s."', '"Is it?"'],
        ["彼は来た。", "「誰？」", "トムだ。"],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert pieces(text, sentence_starts(text)) == sentences


def test_a_blank_line_ends_a_sentence():
    text = "A TITLE\n\nPlan B.\n\nand so on\n\n"
    assert pieces(text, sentence_starts(text)) == ["A TITLE", "Plan B.", "and so on"]


@pytest.mark.parametrize(
    "chapters",
    [
        [
            "Preface",
            "CHAPTER I.\nTom\nCHAPTER I.\nChapter two was dull.\nIV",
            "Chapter 2. The Sea",
            "Chapter Twenty-One",
        ],
        ["Erstes Kapitel\nEffi", "Zweites Kapitel"],
        ["I\nI went.\n12", "II.\nShe came.", "III. THE END\nYes."],
        ["No heading at all."],
    ],
)
def test_chapters(chapters):
    text = "\n".join(chapters)
    starts = chapter_starts(text)
    assert pieces(text, starts) == chapters
    assert window_at(starts, len(text) - 1) == len(chapters) - 1
