"""Finding a list's entries in texts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from formats.annotated.documents import Document
from formats.errors import FormatError
from formats.tokens import Token, tokenize
from suggesters.base import PredictedPage, PredictedSpan, SuggesterFailed
from suggesters.word_lists.entries import Entry
from suggesters.word_lists.misreadings import Misreadings
from suggesters.word_lists.patterns import compile_pattern, deadline_for, pattern_matches

_LINE_END_HYPHEN = re.compile(r"[-\u00ac\u00ad\u2010\u2e17][ \t\r]*\n")
_PLAIN = str.maketrans("\u2018\u2019\u02bc\u2010\u2011\u2e17", "'''---", "\u00ad\u200b\ufeff")
_WORDS_REMEMBERED = 2**16


class _Match(NamedTuple):
    start: int
    end: int
    cost: int  # 0 if it is exact
    entry: int  # its place in the list


class _Step(NamedTuple):
    """One way to read on from a token."""

    words: Sequence[str]
    tokens: int  # how many it takes up


class WordList:
    """Each answer has the matches as spans, and the label that was matched most often as the page's label.

    Where matches overlap, the longest is kept, then the most exact, then the one that is listed first.
    """

    def __init__(self, entries: Iterable[Entry], tolerance: bool = False, match_case: bool = True) -> None:
        self._entries = list(entries)
        self._match_case = match_case
        self.labels = sorted({entry.label for entry in self._entries})
        self._patterns = {}
        self._phrases: dict[str, int] = {}  # a phrase has a space before each of its words
        self._beginnings: set[str] = set()
        self._words: dict[str, None] = {}  # in the list's order, so that ties fall the same way in every run
        for number, entry in enumerate(self._entries):
            if not entry.is_pattern:
                self._add_phrase(entry.text, number)
                continue
            try:
                self._patterns[number] = compile_pattern(entry.text, match_case)
            except FormatError as error:
                raise SuggesterFailed(f"In the word list, {error}.") from None
        self._misreadings = Misreadings(self._words) if tolerance else None
        self._listed_as = lru_cache(_WORDS_REMEMBERED)(self._look_up)

    def predict(self, documents: Sequence[Document]) -> list[PredictedPage]:
        return [self._predict(document.text) for document in documents]

    def _add_phrase(self, text: str, number: int) -> None:
        phrase = ""
        for start, end in tokenize(text):
            self._beginnings.add(phrase)
            word = self._plain(text[start:end])
            self._words[word] = None
            phrase += f" {word}"
        self._phrases.setdefault(phrase, number)

    def _plain(self, word: str) -> str:
        """NFKC turns a long s into s, and a ligature into its letters."""
        if not word.isascii():
            word = unicodedata.normalize("NFKC", word.translate(_PLAIN))
        return word if self._match_case else word.casefold()

    def _look_up(self, written: str) -> list[tuple[str, int]]:
        """The list's words that this one may be, each with a cost. A listed word is never taken for another."""
        word = self._plain(written)
        if word in self._words:
            return [(word, 0)]
        return self._misreadings.printed_as(word) if self._misreadings else []

    def _predict(self, text: str) -> PredictedPage:
        matches = list(self._phrase_matches(text))
        deadline = deadline_for(text)
        for number, pattern in self._patterns.items():
            places = pattern_matches(pattern, self._entries[number].text, text, deadline)
            matches += [_Match(start, end, 0, number) for start, end in places]
        kept = _longest_first(matches, len(text))
        spans = [PredictedSpan(match.start, match.end, self._entries[match.entry].label) for match in kept]
        ranked = Counter(span.label for span in spans).most_common(2)
        if not ranked or (len(ranked) == 2 and ranked[0][1] == ranked[1][1]):
            return PredictedPage(spans)
        label, count = ranked[0]
        return PredictedPage(spans, label, count / len(spans))

    def _phrase_matches(self, text: str) -> Iterator[_Match]:
        text = _LINE_END_HYPHEN.sub(lambda found: "-\n".ljust(len(found[0])), text)  # the offsets stay as they are
        tokens = tokenize(text)
        steps = [_steps(text, tokens, at) for at in range(len(tokens))] + [[]]
        for first, (start, _) in enumerate(tokens):
            begun = [(first, "", 0)]
            while begun:
                at, phrase, cost = begun.pop()
                for step in steps[at]:
                    after = at + step.tokens
                    for longer, its_cost in self._continued(phrase, cost, step.words):
                        if longer in self._phrases:
                            yield _Match(start, tokens[after - 1][1], its_cost, self._phrases[longer])
                        if longer in self._beginnings:
                            begun.append((after, longer, its_cost))

    def _continued(self, phrase: str, cost: int, words: Sequence[str]) -> list[tuple[str, int]]:
        phrases = [(phrase, cost)]
        for word in words:
            phrases = [
                (f"{begun} {listed}", so_far + more)
                for begun, so_far in phrases
                if begun in self._beginnings
                for listed, more in self._listed_as(word)
            ]
        return phrases


def _steps(text: str, tokens: list[Token], at: int) -> list[_Step]:
    """A hyphen at a line's end may be the printer's or the name's, so the word is read both with it and without."""
    start, end = tokens[at]
    word = text[start:end]
    if "\n" in word:
        pieces = word.replace("-\n", " - ").split()
        return [_Step(["".join(pieces[::2])], 1), _Step(pieces, 1)]
    if text.startswith("-\n", end) and at + 2 < len(tokens):  # before a capital, as in Mac-Donald
        return [_Step([word], 1), _Step([word + text[slice(*tokens[at + 2])]], 3)]
    return [_Step([word], 1)]


def _longest_first(matches: list[_Match], length: int) -> list[_Match]:
    kept = []
    taken = bytearray(length)
    for match in sorted(matches, key=lambda match: (match.start - match.end, match.cost, match.entry, match.start)):
        if taken.find(1, match.start, match.end) < 0:
            taken[match.start : match.end] = b"\1" * (match.end - match.start)
            kept.append(match)
    return sorted(kept)
