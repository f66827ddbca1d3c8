"""How much of a page's OCR looks like words. It needs no dictionary, so it serves any language with an alphabet."""

from functools import lru_cache

import regex

_PUNCTUATION = "\"'`.,;:!?()[]-_*&\u2013\u2014\u2018\u2019\u201c\u201d\u201e\xab\xbb\u2026"
_BETWEEN_WORDS = regex.compile(r"[\s\u2013\u2014-]+")
_WORD = regex.compile(
    r"(?:(?:Ma?c|De|La|Le)?\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{Lu}+)(?:['\u2019.]\p{L}+)*"
    r"|[$\xa3]?\d+(?:[.,:/]\d+)*(?:st|nd|rd|th|d|s|vo|to|mo)?"
)
_NO_VOWEL = regex.compile(r"[b-df-hj-np-tv-xz]{2,}|[b-hj-np-tv-xz]", regex.IGNORECASE)
_TRIPLED = regex.compile(r"([^\diIxXcC])\1\1")


@lru_cache(maxsize=20_000)
def _is_word(token: str) -> bool:
    word = token.strip(_PUNCTUATION)
    if not _WORD.fullmatch(word) or _TRIPLED.search(word):
        return False
    is_abbreviation = token.rstrip(",;:)").endswith(".")
    return is_abbreviation or not _NO_VOWEL.fullmatch(word)


def ocr_quality(text: str) -> float | None:
    """The share of the text's tokens that are shaped like a word or a number, or None if it has no tokens."""
    tokens = [token for token in _BETWEEN_WORDS.split(text) if token.strip(_PUNCTUATION)]
    return sum(map(_is_word, tokens)) / len(tokens) if tokens else None
