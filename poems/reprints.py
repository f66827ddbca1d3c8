"""Telling which texts are printings of one poem, whole or in part, in near-linear time.

Texts that share hashes of short runs of letters are candidates, and the longest common subsequence decides.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq

_RUN = 11  # letters in a hash
_KEPT_ONE_IN = 5  # hashes, chosen by their value, so that every copy of a run keeps it or none does
_SHORTEST = 45  # letters; fewer may be a stock phrase
_LONGEST_COMPARED = 1500
_ALIKE = 0.72  # of the letters where they lie over each other; unrelated verse has about 0.4
_TEXTS_AT_ONCE = 500
_SHARDS = 16
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_PRINTED = np.dtype([("hash", "u8"), ("text", "i4"), ("place", "i4")])


def letters_of(text: str) -> bytes:
    """One byte for each, with no case or accent."""
    plain = _NOT_LETTERS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return plain.encode("utf-32-le", "replace")[::4]


def cluster_reprints(texts: Iterable[str]) -> NDArray[np.intp]:
    """For each text, the place of the first text of its cluster."""
    letters = list(map(letters_of, texts))
    parents = list(range(len(letters)))

    def root(text: int) -> int:
        while parents[text] != text:
            parents[text] = parents[parents[text]]
            text = parents[text]
        return text

    for first, second, *meeting in _candidates(letters):
        low, high = sorted((root(first), root(second)))
        if low != high and _are_alike(letters[first], letters[second], *meeting):
            parents[high] = low
    return np.array([root(text) for text in range(len(letters))], dtype=np.intp)


def _fingerprints(letters: Sequence[bytes]) -> Iterator[np.ndarray]:
    texts = iter(letters)
    for first in range(0, len(letters), _TEXTS_AT_ONCE):
        some = list(islice(texts, _TEXTS_AT_ONCE))
        ends = np.cumsum([len(text) for text in some])
        codes = np.frombuffer(b"".join(some) + bytes(16), dtype=np.uint8)
        words = np.ndarray((ends[-1] + 8,), "<u8", codes, strides=(1,))
        hashes = words[: ends[-1]] * np.uint64(0x9E3779B97F4A7C15)
        hashes = ((hashes ^ (hashes >> 29)) + words[_RUN - 8 :][: ends[-1]]) * np.uint64(0xBF58476D1CE4E5B9)
        places = np.flatnonzero(hashes < np.uint64(2**64 // _KEPT_ONE_IN))
        owners = np.searchsorted(ends, places, side="right")
        whole = places + _RUN <= ends[owners]
        prints = np.empty(len(places), _PRINTED)
        prints["hash"], prints["text"], prints["place"] = hashes[places], first + owners, places
        prints["place"] -= np.append(0, ends)[owners].astype(np.int32)
        yield prints[whole]


def _links(prints: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Each holder of a hash with the longest, and with the one before it, so that a popular poem costs no more.

    A row has both texts as one number, the place in the first, and the shift to the place in the second.
    """
    prints = prints[np.lexsort((-lengths[prints["text"]], prints["hash"]))]
    opens = np.append(True, prints["hash"][1:] != prints["hash"][:-1])[: len(prints)]
    later = np.flatnonzero(~opens)
    longest = np.flatnonzero(opens)[np.cumsum(opens)[later] - 1]
    apart = longest != later - 1
    own, other = prints[np.append(later, later[apart])], prints[np.append(longest, later[apart] - 1)]
    links = np.empty(len(own), [("pair", "i8"), ("place", "i4"), ("shift", "i4")])
    links["pair"] = own["text"].astype(np.int64) << 32 | other["text"]
    links["place"], links["shift"] = own["place"], other["place"] - own["place"]
    return np.asarray(links[own["text"] != other["text"]])


def _candidates(letters: Sequence[bytes]) -> Iterator[tuple[int, int, int, int]]:
    """Two texts, the shorter first, that share two runs apart; a place where they meet, and its shift."""
    lengths = np.array([len(text) for text in letters])
    shards: list[list[np.ndarray]] = [[np.empty(0, _PRINTED)] for _ in range(_SHARDS)]
    for prints in _fingerprints(letters):
        keys = (prints["hash"] >> 20) % _SHARDS
        for number, shard in enumerate(shards):
            shard.append(prints[keys == number])
    by_text: list[list[np.ndarray]] = [[] for _ in range(_SHARDS)]
    while shards:
        links = _links(np.concatenate(shards.pop()), lengths)
        keys = (links["pair"] >> 32) % _SHARDS
        for number, shard in enumerate(by_text):
            shard.append(links[keys == number])
    while by_text:
        links = np.concatenate(by_text.pop())
        links = links[np.lexsort((links["shift"], links["pair"]))]
        starts = np.flatnonzero(np.diff(links["pair"], prepend=-1))
        spread = np.maximum.reduceat(links["place"], starts) - np.minimum.reduceat(links["place"], starts)
        middles = (starts + np.diff(starts, append=len(links)) // 2)[spread >= _RUN]
        for pair, place, shift in links[middles].tolist():
            yield pair >> 32, pair & 0xFFFFFFFF, place, shift


def _are_alike(shorter: bytes, longer: bytes, place: int, shift: int) -> bool:
    start, end = max(0, -shift), min(len(shorter), len(longer) - shift)
    if end - start < max(_SHORTEST, min(len(shorter) / 2, 300)):
        return False
    start, end = max(start, place - _LONGEST_COMPARED // 2), min(end, place + _LONGEST_COMPARED // 2)
    slack = (end - start) // 15  # for letters lost and gained on the way
    beside = longer[max(0, start + shift - slack) : end + shift + slack]
    return LCSseq.similarity(shorter[start:end], beside) >= _ALIKE * (end - start)
