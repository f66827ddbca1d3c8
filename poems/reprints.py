"""Finding which texts are printings of one poem, whole or in part, in near-linear time.

Texts that share hashes of short runs of letters (shingles) are compared by their longest common subsequence.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq

_SHINGLE = 11  # letters
_KEPT_ONE_IN = 5  # hashes are kept by their value, so either every copy of a shingle is kept or none is
_SHORTEST = 45  # letters; fewer may be a stock phrase
_LONGEST_COMPARED = 1500
_ALIKE = 0.72  # the share of letters that must match where two texts overlap; unrelated verse has about 0.4
_TEXTS_AT_ONCE = 500
_SHARDS = 16
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_FINGERPRINT = np.dtype([("hash", "u8"), ("text", "i4"), ("place", "i4")])


def letters_of(text: str) -> bytes:
    """The text's letters, one byte each, without case or accents."""
    plain = _NOT_LETTERS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return plain.encode("utf-32-le", "replace")[::4]


def cluster_reprints(texts: Iterable[str]) -> NDArray[np.intp]:
    """For each text, the index of the first text in its cluster."""
    letters = list(map(letters_of, texts))
    parents = list(range(len(letters)))

    def root(text: int) -> int:
        while parents[text] != text:
            parents[text] = parents[parents[text]]
            text = parents[text]
        return text

    for first, second, place, shift in _likely_pairs(letters):
        low, high = sorted((root(first), root(second)))
        if low != high and _are_reprints(letters[first], letters[second], place, shift):
            parents[high] = low
    return np.array([root(text) for text in range(len(letters))], dtype=np.intp)


def _fingerprints(letters: Sequence[bytes]) -> Iterator[np.ndarray]:
    texts = iter(letters)
    for first in range(0, len(letters), _TEXTS_AT_ONCE):
        some = list(islice(texts, _TEXTS_AT_ONCE))
        ends = np.cumsum([len(text) for text in some])
        codes = np.frombuffer(b"".join(some) + bytes(16), dtype=np.uint8)
        # The eight letters from each place, read as one number. Two such numbers are mixed into a shingle's hash.
        words = np.ndarray((ends[-1] + 8,), "<u8", codes, strides=(1,))
        hashes = words[: ends[-1]] * np.uint64(0x9E3779B97F4A7C15)
        hashes = ((hashes ^ (hashes >> 29)) + words[_SHINGLE - 8 :][: ends[-1]]) * np.uint64(0xBF58476D1CE4E5B9)
        places = np.flatnonzero(hashes < np.uint64(2**64 // _KEPT_ONE_IN))
        owners = np.searchsorted(ends, places, side="right")
        within_one_text = places + _SHINGLE <= ends[owners]
        prints = np.empty(len(places), _FINGERPRINT)
        prints["hash"] = hashes[places]
        prints["text"] = first + owners
        prints["place"] = places - np.append(0, ends)[owners]
        yield prints[within_one_text]


def _links(prints: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Link each text to just two others with the same hash, the longest and the next longer, so the cost stays linear.

    A link has both texts' numbers packed into one, the place in the first text, and the shift to that in the second.
    """
    prints = prints[np.lexsort((-lengths[prints["text"]], prints["hash"]))]
    starts_group = np.append(True, prints["hash"][1:] != prints["hash"][:-1])[: len(prints)]
    later = np.flatnonzero(~starts_group)
    longest = np.flatnonzero(starts_group)[np.cumsum(starts_group)[later] - 1]
    apart = longest != later - 1
    own = prints[np.append(later, later[apart])]
    other = prints[np.append(longest, later[apart] - 1)]
    links = np.empty(len(own), [("pair", "i8"), ("place", "i4"), ("shift", "i4")])
    links["pair"] = own["text"].astype(np.int64) << 32 | other["text"]
    links["place"] = own["place"]
    links["shift"] = other["place"] - own["place"]
    return np.asarray(links[own["text"] != other["text"]])


def _likely_pairs(letters: Sequence[bytes]) -> Iterator[tuple[int, int, int, int]]:
    """Pairs of texts that share two separate shingles: the shorter, the longer, a shared place, and its shift.

    The work is done in shards, to bound the memory that sorting takes.
    """
    lengths = np.array([len(text) for text in letters])
    shards: list[list[np.ndarray]] = [[np.empty(0, _FINGERPRINT)] for _ in range(_SHARDS)]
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
        middles = (starts + np.diff(starts, append=len(links)) // 2)[spread >= _SHINGLE]
        for pair, place, shift in links[middles].tolist():
            yield pair >> 32, pair & 0xFFFFFFFF, place, shift


def _are_reprints(shorter: bytes, longer: bytes, place: int, shift: int) -> bool:
    start = max(0, -shift)
    end = min(len(shorter), len(longer) - shift)
    if end - start < max(_SHORTEST, min(len(shorter) / 2, 300)):
        return False
    start = max(start, place - _LONGEST_COMPARED // 2)
    end = min(end, place + _LONGEST_COMPARED // 2)
    slack = (end - start) // 15  # OCR drops and adds letters, so the texts drift apart
    beside = longer[max(0, start + shift - slack) : end + shift + slack]
    return LCSseq.similarity(shorter[start:end], beside) >= _ALIKE * (end - start)
