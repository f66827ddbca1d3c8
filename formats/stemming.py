"""The stemmers and stop words of each language, as Snowball and the package stop-words have them."""

import threading
import unicodedata
from functools import cache

import Stemmer
from stop_words import LANGUAGE_MAPPING, get_stop_words

_NORWEGIAN = ("no", "nb", "nn")
_this_thread = threading.local()  # a stemmer cannot be shared


def stems_of(words: list[str], language: str) -> list[str]:
    """In a language that has no stemmer, each word is its own stem."""
    if not hasattr(_this_thread, "stemmers"):
        _this_thread.stemmers = {}
    if language not in _this_thread.stemmers:
        _this_thread.stemmers[language] = _stemmer(language)
    stemmer = _this_thread.stemmers[language]
    return list(stemmer.stemWords(words)) if stemmer else words


def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer("no" if language in _NORWEGIAN else language)
    except KeyError:
        return None


@cache
def stop_words(language: str) -> frozenset[str]:
    """Case-folded, with their accents. It is empty for a language that has no list."""
    code = "nb" if language in _NORWEGIAN else language
    words = get_stop_words(code) if code in LANGUAGE_MAPPING else []
    return frozenset(unicodedata.normalize("NFKC", word).casefold() for word in words)
