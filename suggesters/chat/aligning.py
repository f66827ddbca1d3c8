"""Finding in a text the words that a model quoted from it."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import regex

from formats.page import BROKEN_WORD
from formats.tokens import whole_lines
from suggesters.base import PredictedSpan

Range = tuple[int, int]

# Models mend line breaks, hyphens and spacing as they quote, so none of those is compared.
_IGNORED = regex.compile(r"[\s\p{Pd}\p{Cf}\u00ac]")
_QUOTE_MARK = regex.compile(r"[\p{Quotation_Mark}`\u00b4\u02bc]")
_OUTER_MARKS = regex.compile(r"^[\p{P}\s]+|[\p{P}\s]+$")
# In these scripts a name may touch the next word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{M}}\u00ad]--[{_UNSPACED}]]"
_INSIDE_A_WORD = regex.compile(rf"(?V1)(?<={_LETTER}){_LETTER}|(?<=\d)\d|\p{{M}}")


@dataclass(frozen=True)
class QuotedMention:
    text: str
    label: str
    before: str = ""  # the words just before it, which tell its occurrences apart


@dataclass(frozen=True)
class QuotedRegion:
    first_line: str
    last_line: str
    label: str


def align_mentions(text: str, mentions: Iterable[QuotedMention]) -> list[PredictedSpan]:
    """Give each mention an occurrence of its own. One that has none left is left out."""
    searchable = _SearchableText(text)
    placed: dict[Range, str] = {}
    previous = (0, 0)
    for mention in mentions:
        free = [place for place in searchable.candidates(mention) if place not in placed]
        if free:
            in_context = [place for place in free if searchable.follows(place, mention.before)]
            previous = _next_in_order(in_context, previous, may_nest=True) or _next_in_order(free, previous) or free[0]
            placed[previous] = mention.label
    return [PredictedSpan(start, end, label) for (start, end), label in placed.items()]


def _next_in_order(places: list[Range], previous: Range, may_nest: bool = False) -> Range | None:
    """Mentions are asked for in the order of the text, but one that is out of order is still placed."""
    for earliest in (previous[0] if may_nest else previous[1], previous[0], 0):
        for place in places:
            if place[0] >= earliest:
                return place
    return None


def align_regions(text: str, regions: Iterable[QuotedRegion]) -> list[PredictedSpan]:
    """Each runs from the start of its first line to the end of its last. One that lacks either is left out."""
    searchable = _SearchableText(text)
    placed: list[PredictedSpan] = []
    previous = (0, 0)
    for region in regions:
        taken = [range(span.start, span.end) for span in placed if span.label == region.label]
        firsts = [line for line in searchable.lines(region.first_line) if not any(line[0] in each for each in taken)]
        first = _next_in_order(firsts, previous)
        if not first:
            continue
        last = next((line for line in searchable.lines(region.last_line) if line[0] >= first[0]), None)
        if last:
            previous = (first[0], last[1])
            placed.append(PredictedSpan(*previous, region.label))
    return placed


class _SearchableText:
    def __init__(self, text: str) -> None:
        self._text = text
        self._folded = _caseless(text)
        self._offsets = [offset for offset, character in enumerate(text) for _ in _caseless(character)]
        self._in_broken_words = {
            offset for broken in BROKEN_WORD.finditer(text) for offset in range(broken.start(), broken.end() + 1)
        }

    def candidates(self, mention: QuotedMention) -> list[Range]:
        """Where the text has "May", a quoted "May" is not taken for its "may", unless the words before say so."""
        quote = mention.text
        found = self._occurrences(quote)
        if not found:
            quote = _OUTER_MARKS.sub("", quote)
            found = self._occurrences(quote)
        same_case = {(start, end) for start, end in found if _fold(self._text[start:end]) == _fold(quote)}
        return [place for place in found if not same_case or place in same_case or self.follows(place, mention.before)]

    def follows(self, place: Range, words: str) -> bool:
        position = bisect_left(self._offsets, place[0])
        before = _caseless(words)
        return bool(before) and self._folded.endswith(before, 0, position)

    def lines(self, quote: str) -> list[Range]:
        """The lines that hold the quote. If some hold nothing else, only those."""
        found = self._occurrences(quote) or self._occurrences(_OUTER_MARKS.sub("", quote))
        lines = [whole_lines(self._text, *place) for place in found]
        return [line for line in lines if line in found] or lines

    def _occurrences(self, quote: str) -> list[Range]:
        wanted = _caseless(quote)
        found = []
        position = self._folded.find(wanted) if wanted else -1
        while position >= 0:
            start = self._offsets[position]
            end = self._offsets[position + len(wanted) - 1] + 1
            # One character may fold to several, and a match must take all of them.
            if self._is_edge(start) and self._is_edge(end) and _caseless(self._text[start:end]) == wanted:
                found.append((start, end))
            position = self._folded.find(wanted, position + 1)
        return found

    def _is_edge(self, offset: int) -> bool:
        return offset not in self._in_broken_words and not _INSIDE_A_WORD.match(self._text, offset)


def _caseless(text: str) -> str:
    return _fold(text).casefold()


def _fold(text: str) -> str:
    return "".join(map(_fold_character, text))


@lru_cache(maxsize=2**12)
def _fold_character(character: str) -> str:
    if _QUOTE_MARK.match(character):
        return "'"
    return _IGNORED.sub("", unicodedata.normalize("NFKD", character))
