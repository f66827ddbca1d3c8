"""A book's own vocabulary, and what it suggests for a word that may be misread."""

from collections import Counter
from collections.abc import Iterable, Iterator

import regex
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from formats.page import dehyphenate

WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:['\u2019^*|~\\][\p{L}\p{M}]+)*")

# What OCR often reads, and what was printed.
_MISREADINGS = [
    pair.split(">")
    for pair in (  # noqa: SIM905 - a list of literals would take a line for each
        "rn>m m>rn in>m ni>m li>h ii>u ii>n ii>h ri>n ti>u cl>d vv>w b>h h>b c>e e>c o>e u>n n>u f>s l>i i>l l>t j>y "
        "t>i 1>l 1>i 0>o 5>s 8>s 6>e u>ll h>ll"
    ).split()
]
_RAREST_SUGGESTION = 3
_FEW_WORDS = 2
_FAR_COMMONER = 100
_TIMES_COMMONER = 4  # than the word that it would replace


class Vocabulary:
    def __init__(self, texts: Iterable[str]) -> None:
        self._counts = Counter(word for text in texts for word in WORD.findall(_plain(dehyphenate(text))))
        self._commonest_first = [word for word, count in self._counts.most_common() if count >= _RAREST_SUGGESTION]
        self._words_by_trigram = Counter(trigram for word in self._counts for trigram in _trigrams(word))

    def count(self, word: str) -> int:
        return self._counts[_plain(word)]

    def seems_misread(self, word: str) -> bool:
        """Being close to a commoner word is not enough, since "bear" is close to "hear".

        The word must also have letters in an order that the book hardly knows, or the other must be far commoner.
        """
        meant = self.misread_for(word)
        if not meant:
            return False
        is_oddly_spelt = any(self._words_by_trigram[each] <= _FEW_WORDS for each in _trigrams(_plain(word)))
        return is_oddly_spelt or self.count(meant) >= _FAR_COMMONER * self.count(word)

    def misread_for(self, word: str) -> str | None:
        """A much commoner word of the book that OCR is known to turn into this one."""
        return self._likeliest(word, _unmisread(_plain(word)))

    def nearest(self, word: str) -> str | None:
        """A much commoner word of the book that differs from this one by a letter, or by two if it is long."""
        for most_edits in range(1, 3 if len(word) > 6 else 2):
            near = process.extract(
                _plain(word), self._commonest_first, scorer=Levenshtein.distance, score_cutoff=most_edits
            )
            if found := self._likeliest(word, (each for each, _, _ in near)):
                return found
        return None

    def _likeliest(self, word: str, candidates: Iterable[str]) -> str | None:
        best = max(candidates, key=self.count, default="")
        if self.count(best) < max(_RAREST_SUGGESTION, _TIMES_COMMONER * self.count(word)):
            return None
        return _spelt_like(word, best)


def _plain(text: str) -> str:
    return text.lower().replace("\u2019", "'")


def _trigrams(word: str) -> set[str]:
    padded = f" {word} "
    return {padded[start : start + 3] for start in range(len(word))}


def _unmisread(word: str) -> Iterator[str]:
    for read, printed in _MISREADINGS:
        start = word.find(read)
        while start >= 0:
            yield word[:start] + printed + word[start + len(read) :]
            start = word.find(read, start + 1)


def _spelt_like(model: str, word: str) -> str:
    """The word with the model's capitals and its kind of apostrophe."""
    if "\u2019" in model:
        word = word.replace("'", "\u2019")
    if len(model) > 1 and model.isupper():
        return word.upper()
    return word.capitalize() if model[0].isupper() else word
