"""Pages that the network takes for verse, line by line, but that are not: indexes of first lines, and garbage OCR."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from operator import gt

import numpy as np

from formats.lines import PageLines
from poetry_model.finder.features import describe_lines
from poetry_model.finder.network import VERSE, BookPrediction, Finder
from poetry_model.ocr_quality import ocr_quality

_WORST_QUALITY = 0.6
_SHORTEST_INDEX = 8  # lines
_SAMPLE = 2  # lines. If these are well read, the rest of the page need not be looked at
_REJECTED = 0.1  # times the score that the page had
_INDEX_HEADING = re.compile(
    r"\W*\d*\W*((index|table|list) (of|to) (the )?first lines|(table of )?contents|index)\b[\W\d]*"
)
_PAGE_REFERENCE = re.compile(r"(?<!\d)\d{0,2}[1-46-9]\W?$")  # not a multiple of 5, as a line's own number would be
_OPENING_MARKS = "\"'`\u2018\u201c(* "


def predict_verse(pages: Sequence[PageLines], finder: Finder) -> BookPrediction:
    """The network's prediction for a book, without the pages that only look like verse."""
    prediction = finder.predict(describe_lines(pages))
    rejected = np.zeros(len(pages), dtype=bool)
    for place, numbers in enumerate(prediction.verse_lines()):
        if numbers:
            texts = pages[place].texts
            verse = [texts[number] for number in numbers]
            rejected[place] = _is_index(texts, verse) or _is_garbage(verse)
    on_rejected_page = rejected[prediction.lines.pages]
    logits = prediction.logits.copy()
    logits[on_rejected_page, VERSE] = np.minimum(logits[on_rejected_page, VERSE], -4)
    scores = np.where(rejected, _REJECTED * prediction.scores, prediction.scores)
    return replace(prediction, logits=logits, scores=scores, verse=prediction.verse & ~on_rejected_page)


def _is_index(page: Sequence[str], verse: Sequence[str]) -> bool:
    if any(_INDEX_HEADING.fullmatch(text.lower()) for text in page[:3]):
        return True
    if len(verse) < _SHORTEST_INDEX:
        return False
    numbered = [text for text in verse if text[-1].isdigit() or text[-2:-1].isdigit()]
    if 2 * sum(bool(_PAGE_REFERENCE.search(text)) for text in numbered) > len(verse):
        return True
    return _is_alphabetical(verse)


def _is_alphabetical(texts: Sequence[str]) -> bool:
    if sum(map(gt, texts, texts[1:])) > 0.4 * len(texts):  # a quick test, which nearly all verse fails
        return False
    entries = [entry.lower() for entry in (text.lstrip(_OPENING_MARKS) for text in texts) if entry[:1].isupper()]
    pairs = list(pairwise(entries))
    in_order = sum(first[:12] < second[:12] for first, second in pairs)
    same_letter = sum(first[0] == second[0] for first, second in pairs)
    # An alphabet rhyme is in order too, but it has only a line or two for each letter.
    return len(entries) >= _SHORTEST_INDEX and in_order >= 0.85 * len(pairs) and same_letter >= 0.4 * len(pairs)


def _is_garbage(texts: Sequence[str]) -> bool:
    sample = texts[:: len(texts) // _SAMPLE + 1]
    if (ocr_quality(" ".join(sample)) or 0) > 0.8:
        return False
    return (ocr_quality(" ".join(texts)) or 0) < _WORST_QUALITY
