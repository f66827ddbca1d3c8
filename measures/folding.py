"""Folding a text: removing what editions and tokenisers change, such as white space, case and accents."""

import html
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from formats.tokens import Token

Offsets = NDArray[np.intp]
WORD = 1
SENTENCE = 2
LINE = 3

_BRACKETS = dict(zip(["-lrb-", "-rrb-", "-lsb-", "-rsb-", "-lcb-", "-rcb-"], "()[]{}", strict=True))
_PLAIN = str.maketrans(
    dict.fromkeys('`"\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb\u00b4\u02bc', "'")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys([*map(chr, range(0x300, 0x370)), "\u00ad", "\u200b", "\ufeff"], "")
    | dict.fromkeys("\u2581\u0120", "")  # how subword tokenisers write a space
    | {"\u00e6": "ae", "\u0153": "oe"}
)
# Mojibake is UTF-8 that was read as Windows-1252 or Latin-1. A tokeniser may since have put spaces in it.
_BYTES = {chr(b): b for b in range(128, 256)} | {bytes([b]).decode("cp1252", "ignore"): b for b in range(128, 160)}
_TAIL = "[" + "".join(letter for letter, byte in _BYTES.items() if byte < 0xC0) + "]"
_MOJIBAKE = f"\u00e2 ?\u20ac(?: ?{_TAIL})?|[\u00c2-\u00c5\u00ce-\u00d1]{_TAIL}|[\u00e2\u00ef]{_TAIL}{{2}}"
_ODD = re.compile(rf"""(?i:-[LR][RSC]B-)|``|''|--+|&(?:amp|quot|apos|lt|gt);|\\[/*]|{_MOJIBAKE}|[^\x00-\x7f]|[`"]""")


@lru_cache(10_000)
def _plain(odd: str) -> str:
    if odd.lower() in _BRACKETS:
        return _BRACKETS[odd.lower()]
    if odd.isascii():
        return (html.unescape(odd) if odd[0] == "&" else odd[-1]).translate(_PLAIN)
    if len(odd) > 1:  # a closing quote's last byte is no character, and is often lost
        odd = bytes(_BYTES[letter] for letter in odd if letter != " ").decode(errors="ignore") or "'"
    return unicodedata.normalize("NFKD", odd.translate(_PLAIN)).casefold().translate(_PLAIN)


def codes_of(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@dataclass(frozen=True)
class Folded:
    key: str  # the folded text
    starts: Offsets  # for each character of the key, where it starts in the original text
    ends: Offsets
    breaks: NDArray[np.int8]  # before each character and after the last: 0, WORD, SENTENCE or LINE

    def within(self, start: int, end: int) -> slice:
        """The key's characters for a range of the text."""
        return slice(int(self.ends.searchsorted(start, "right")), int(self.starts.searchsorted(end)))

    def only(self, places: Offsets) -> "Folded":
        key = codes_of(self.key)[places].tobytes().decode("utf-32-le", "surrogatepass")
        return Folded(key, self.starts[places], self.ends[places], np.append(self.breaks[places], np.int8(LINE)))

    def extent(self, first: int, end: int) -> Token:
        """The range of the text for some of the key's characters."""
        return (int(self.starts[first]), int(self.ends[end - 1])) if first < end else (0, 0)


def fold(text: str) -> Folded:
    pieces = []
    at = 0
    repeats = np.ones(len(text), np.intp)  # how many folded characters each of the text's becomes
    ends = np.arange(1, len(text) + 1)
    for found in _ODD.finditer(text):
        start, end = found.span()
        plain = _plain(found[0])
        pieces += [text[at:start].lower(), plain]
        if len(plain) != 1 or end - start > 1:
            repeats[start:end] = 0
            repeats[start] = len(plain)
            ends[start] = end
        at = end
    spaced = "".join(pieces) + text[at:].lower()
    codes = codes_of(spaced)
    kept = np.flatnonzero(~np.isin(codes, [ord(letter) for letter in set(spaced) if letter.isspace()]))
    starts = np.repeat(np.arange(len(text)), repeats)[kept]
    return Folded("".join(spaced.split()), starts, ends[starts], _breaks(codes, kept))


def _breaks(codes: NDArray[np.uint32], kept: Offsets) -> NDArray[np.int8]:
    breaks = np.full(len(kept) + 1, LINE, np.int8)
    after_stop = np.isin(codes[kept[:-1]], codes_of(".!?"))
    after_space = np.diff(kept) > 1
    breaks[1:-1] = np.where(after_space, np.where(after_stop, SENTENCE, WORD), 0)
    breaks[kept.searchsorted(np.flatnonzero(codes == ord("\n")))] = LINE
    return breaks
