"""Text as stemmed terms."""

import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable

import numpy as np
import regex
from numpy.typing import NDArray

from formats.languages import ENGLISH
from formats.page import dehyphenate
from formats.stemming import stems_of

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_SIGNATURE_LENGTH = 32
_MULTIPLIERS = np.random.default_rng(0).integers(2**31, size=_SIGNATURE_LENGTH, dtype=np.uint32) * 2 + 1
_ALIKE_FROM = 0.7
_NO_TERM = 2**32 - 1


def count_terms(text: str, language: str = ENGLISH) -> Counter[str]:
    words = _WORD.findall(unicodedata.normalize("NFKC", dehyphenate(text)).casefold())
    return Counter(stems_of(words, language))


def terms_in_each(words: str, languages: Iterable[str]) -> list[str]:
    """The words' stems in every one of the languages, since a few words do not say which they are in."""
    return list(dict.fromkeys(term for language in sorted(set(languages)) for term in count_terms(words, language)))


def has_any(words: str, language: str, *texts: object) -> bool:
    """Whether a book's metadata has one of the words. A catalogue may describe any book in English."""
    about = " ".join(map(str, texts))
    return any(count_terms(about, each).keys() & count_terms(words, each).keys() for each in {language, ENGLISH})


def term_ids(terms: Iterable[str]) -> NDArray[np.uint32]:
    """A term's id is its hash, so that books need no shared vocabulary."""
    return np.array([zlib.crc32(term.encode()) for term in terms], dtype=np.uint32)


def signature(ids: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """A MinHash. The share of it that two pages have in common estimates the share of their terms that they do."""
    return np.asarray(np.multiply.outer(ids, _MULTIPLIERS).min(axis=0, initial=_NO_TERM), dtype=np.uint32)


def near_copies(signatures: NDArray[np.uint32], of: NDArray[np.uint32]) -> NDArray[np.bool_]:
    """A page with no words is a copy of nothing: it may be a picture, or a scan that has no OCR."""
    return np.asarray(((signatures == of).mean(axis=1) >= _ALIKE_FROM) & (of[0] != _NO_TERM))
