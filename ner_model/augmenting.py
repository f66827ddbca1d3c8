"""Varying passages that a model has already seen, so that it does not learn a small corpus by heart."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from ner_model.texts import TokenizedText, TokenSpan
from ner_model.windows import WIDEST

_SWAPPED_SHARE = 0.3  # of the entities
_MISREADINGS = {
    "s": "f", "e": "c", "c": "e", "m": "rn", "l": "1", "i": "l", "h": "b", "n": "u",
    "u": "n", "o": "0", "I": "l", "t": "l", "a": "o", "r": "t", "1": "l", "5": "S",
}  # fmt: skip


class Augmenter:
    def __init__(self, texts: Sequence[TokenizedText], misread_share: float, random: Random) -> None:
        self._misread_share = misread_share
        self._random = random
        self._mentions = defaultdict[str, list[Sequence[str]]](list)
        for text in texts:
            for span in _lone_entities(text):
                self._mentions[span.label].append(text.words[span.first : span.last + 1])

    def varied(self, passage: TokenizedText) -> TokenizedText:
        swapped = self._with_swapped_mentions(passage)
        words = [self._misread(word) for word in swapped.words]
        return TokenizedText(words, swapped.entities, swapped.regions)

    def _with_swapped_mentions(self, passage: TokenizedText) -> TokenizedText:
        """Replace some entities by others of their label (Dai and Adel 2020)."""
        for span in reversed(_lone_entities(passage)):  # from the end, so that the earlier ones stay in place
            mentions = self._mentions[span.label]
            if mentions and self._random.random() < _SWAPPED_SHARE:
                swapped = _replaced(passage, span, self._random.choice(mentions))
                if len(swapped.words) <= WIDEST:
                    passage = swapped
        return passage

    def _misread(self, word: str) -> str:
        """Sometimes change one letter, as OCR does."""
        if self._random.random() >= self._misread_share:
            return word
        places = [place for place, letter in enumerate(word) if letter in _MISREADINGS]
        if not places:
            return word
        place = self._random.choice(places)
        return word[:place] + _MISREADINGS[word[place]] + word[place + 1 :]


def _lone_entities(text: TokenizedText) -> list[TokenSpan]:
    """Those that overlap no other entity, in order."""
    depth = [0] * len(text.words)
    for span in text.entities:
        for place in range(span.first, span.last + 1):
            depth[place] += 1
    return sorted(span for span in text.entities if max(depth[span.first : span.last + 1]) == 1)


def _replaced(text: TokenizedText, old: TokenSpan, mention: Sequence[str]) -> TokenizedText:
    growth = len(mention) - (old.last - old.first + 1)

    def moved(span: TokenSpan) -> TokenSpan:
        first = span.first + growth if span.first > old.last else min(span.first, old.first)
        last = span.last + growth if span.last >= old.last else min(span.last, old.first)
        return TokenSpan(first, last, span.label)

    words = [*text.words[: old.first], *mention, *text.words[old.last + 1 :]]
    return TokenizedText(words, frozenset(map(moved, text.entities)), frozenset(map(moved, text.regions)))
