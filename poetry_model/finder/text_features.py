"""Features of each line's characters and words, worked out for a whole book at once."""

import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from poetry_model.finder import vocabulary

Columns = dict[str, np.ndarray]

KINDS = (
    "space",
    "lower",
    "upper",
    "digit",
    "comma",
    "stop",
    "pause",
    "exclamation",
    "hyphen",
    "dash",
    "quote",
    "bracket",
    "odd",
)
SPACE, LOWER, UPPER, DIGIT, COMMA, STOP, PAUSE, EXCLAMATION, HYPHEN, DASH, QUOTE, BRACKET, ODD = range(len(KINDS))
_PUNCTUATION = {",": COMMA, ".": STOP, ";:": PAUSE, "!?": EXCLAMATION, "-\xac\xad": HYPHEN, "\"'`": QUOTE}
_CATEGORIES = {"Lu": UPPER, "Lt": UPPER, "Pd": DASH, "Pi": QUOTE, "Pf": QUOTE, "Ps": BRACKET, "Pe": BRACKET}
_LETTERS_IN_A_KEY = 8


@cache
def _kind_and_letter(code: int) -> tuple[int, int]:
    """The character's kind, and its letter as one byte with no case or accent."""
    character = chr(code)
    category = unicodedata.category(character)
    kind = next(
        (kind for characters, kind in _PUNCTUATION.items() if character in characters), _CATEGORIES.get(category)
    )
    if character.isspace():
        kind = SPACE
    elif kind is None:
        kind = {"L": LOWER, "M": LOWER, "N": DIGIT}.get(category[0], ODD)
    return kind, ord(unicodedata.normalize("NFD", character.lower())[0]) % 256


class _Characters:
    """All the lines' characters in flat arrays, with the bounds of each line and word."""

    def __init__(self, texts: Sequence[str]) -> None:
        codes = np.frombuffer(("\n".join(texts) + "\n").encode("utf-32-le", "replace"), dtype="<u4").astype(np.intp)
        table = np.zeros((2, codes.max() + 1), dtype=np.uint8)
        present = np.flatnonzero(np.bincount(codes))
        table[:, present] = np.array([_kind_and_letter(code) for code in present.tolist()]).T
        self.kinds = table[0][codes]
        self.letters = table[1][codes]
        self.lengths = np.array([len(text) for text in texts])
        self.ends = np.cumsum(self.lengths + 1) - 1
        self.starts = self.ends - self.lengths
        self.lines = np.repeat(np.arange(len(texts)), self.lengths + 1)

        is_letter = (self.kinds == LOWER) | (self.kinds == UPPER)
        edges = np.flatnonzero(np.diff(is_letter, prepend=False))
        self.word_starts = edges[::2]
        self.word_ends = edges[1::2]

    def packed(self, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> NDArray[np.uint64]:
        """Pack the first eight letters of each range into one number, so that words compare quickly."""
        padded = np.concatenate([self.letters, np.zeros(_LETTERS_IN_A_KEY, dtype=np.uint8)])
        from_each = np.ndarray((len(self.letters),), "<u8", padded, strides=(1,))
        spare_bits = (8 * (_LETTERS_IN_A_KEY - np.minimum(ends - starts, _LETTERS_IN_A_KEY))).astype(np.uint64)
        return np.asarray(from_each[starts] << spare_bits)


@cache
def _known_words() -> tuple[NDArray[np.uint64], NDArray[np.uint8], int]:
    """A perfect hash table of the vocabulary: its keys, a bit for each list that has the word, and its size."""
    lists = map(_Characters, (vocabulary.GRAMMATICAL, vocabulary.LYRICAL, vocabulary.BOOKISH))
    keys = [each.packed(each.word_starts, each.word_ends) for each in lists]
    distinct = np.unique(np.concatenate(keys))
    size = next(size for size in range(20_001, 10**6, 2) if len(np.unique(distinct % size)) == len(distinct))
    table = np.zeros(size, np.uint64)
    bits = np.zeros(size, np.uint8)
    for bit, own in enumerate(keys):
        table[own % size] = own
        bits[own % size] |= 1 << bit
    return table, bits, size


def _kinds_of_word(keys: NDArray[np.uint64]) -> list[NDArray[np.bool_]]:
    """Three arrays, which say whether each word is grammatical, lyrical and bookish."""
    table, bits, size = _known_words()
    places = (keys % size).astype(np.intp)
    found = bits[places] * (table[places] == keys)
    return [found & (1 << bit) > 0 for bit in range(3)]


def text_features(texts: Sequence[str]) -> Columns:
    """The lines must be in reading order, and none may be empty."""
    text = _Characters(texts)
    count = len(texts)
    kinds = np.bincount(text.lines * len(KINDS) + text.kinds, minlength=count * len(KINDS)).reshape(count, -1)
    columns = {f"share_{name}": np.sqrt(kinds[:, kind] / text.lengths) for kind, name in enumerate(KINDS) if kind}
    columns["length"] = np.log(np.minimum(text.lengths, 150) / 35)

    first = text.kinds[text.starts]
    last = text.kinds[text.ends - 1]
    unquoted = np.flatnonzero((text.kinds != SPACE) & (text.kinds != QUOTE))
    before_quotes = np.append(text.kinds[unquoted], ODD)[np.searchsorted(unquoted, text.ends) - 1]
    columns |= {f"opens_{KINDS[kind]}": first == kind for kind in (DIGIT, QUOTE, BRACKET, ODD)}
    columns |= {f"closes_{KINDS[kind]}": before_quotes == kind for kind in range(LOWER, QUOTE)}
    columns["closes_quote"] = last == QUOTE
    columns["breaks_word"] = (last == HYPHEN) & (text.kinds[text.ends - 2] == LOWER)
    return columns | _of_words(text, np.asarray(kinds[:, SPACE]))


def _of_words(text: _Characters, tokens: NDArray[np.intp]) -> Columns:
    count = len(tokens)
    line_of = text.lines[text.word_starts]
    words = np.bincount(line_of, minlength=count)
    first = np.cumsum(words) - words

    def share(of_words: np.ndarray) -> np.ndarray:
        return np.bincount(line_of, of_words, count) / np.maximum(words, 3)

    def at(places: np.ndarray, of_words: np.ndarray) -> np.ndarray:
        found = np.zeros(count, of_words.dtype)
        found[words > 0] = of_words[places[words > 0]]
        return found

    sizes = text.word_ends - text.word_starts
    keys = text.packed(text.word_starts, text.word_ends)
    capital = text.kinds[text.word_starts] == UPPER
    grammatical, lyrical, bookish = _kinds_of_word(keys)
    all_capitals = capital & (text.kinds[text.word_ends - 1] == UPPER) & (sizes > 1)
    after = text.kinds[text.word_ends]
    last = first + words - 1
    columns = {
        "tokens": np.log(np.minimum(tokens, 30) / 6),
        "word_length": share(np.minimum(sizes, 12)) / 4,
        "long_words": share(sizes > 8),
        "lone_letters": share(sizes == 1),
        "later_capitals": share(capital) - at(first, capital) / np.maximum(words, 3),
        "abbreviations": share((after == STOP) & (sizes < 5)),
        "elisions": share((after == QUOTE) & (np.roll(text.word_starts, -1) == text.word_ends + 1)),
        "grammatical": share(grammatical),
        "lyrical": np.sqrt(share(lyrical)),
        "bookish": np.sqrt(share(bookish)),
        "first_capital": at(first, capital),
        "first_small": at(first, ~capital),
        "first_all_capitals": at(first, all_capitals),
        "first_grammatical": at(first, grammatical & capital),
        "first_is_cue": at(first, capital & ((after == STOP) | (after == PAUSE))),
        "last_grammatical": at(last, grammatical),
        "last_capital": at(last, capital),
    }
    last_starts = at(last, text.word_starts)
    last_ends = at(last, text.word_ends)
    endings, sounds = (text.packed(np.maximum(last_starts, last_ends - size), last_ends) for size in (2, 3))
    last_words = at(last, keys)
    initials = at(first, text.letters[text.word_starts])
    for back in (1, 2, 3):
        others = (last_words != np.roll(last_words, back)) & (words > 0)
        rhyme = (endings == np.roll(endings, back)) * 0.5 + (sounds == np.roll(sounds, back)) * 0.5
        columns[f"rhymes_{back}"] = others * rhyme
    columns["same_last_word"] = last_words == np.roll(last_words, 1)
    columns["same_initial"] = initials == np.roll(initials, 1)
    return columns
