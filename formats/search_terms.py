"""Text as the terms that are searched: folded, stemmed, and without stop words."""

import threading
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache

import regex
import Stemmer

from formats.page import BROKEN_WORD, dehyphenate

LONGEST_TERM = 24  # bytes
_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+(?:['\u2019]\p{L}+)*")
_WORD_OVER_LINES = regex.compile(f"{_WORD.pattern}(?:(?:{BROKEN_WORD.pattern}){_WORD.pattern})*")
_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{M}+")
_STOP_WORDS = frozenset(
    """a about above after again against all also although am among an and any are aren't as at be because been before
    being below between both but by can can't cannot could did do does doing don't done down during each either else etc
    even ever every few for from further had has have having he her here hers herself him himself his how however i i'd
    i'll i'm i've if in into is isn't it its itself just me might more most much must my myself neither no nor not
    now of off often on once only or other others our ours out over own same shall she should since so some such than
    that the their theirs them themselves then there therefore these they this those though through thus to too under
    until up upon us very was we were what when where whether which while who whom whose why will with within without
    would yet you your yours yourself
    canst didst dost doth e'er ere hast hath ne'er o o'er oh shalt thee thine thou thy tis twas unto wilt ye
    """.split()  # noqa: SIM905 - as a list it would take two hundred lines
)
_this_thread = threading.local()  # a stemmer cannot be shared


@lru_cache(maxsize=2**18)
def term_of(word: str) -> bytes:
    """Empty for a stop word, or a lone letter of the Latin alphabet."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", word).casefold()).replace("\u2019", "'").removesuffix("'s")
    if plain in _STOP_WORDS or (len(plain) == 1 and "a" <= plain <= "z"):
        return b""
    if not hasattr(_this_thread, "stemmer"):
        _this_thread.stemmer = Stemmer.Stemmer("english", 0)
    if plain.endswith("'d"):  # as verse prints lov'd
        plain = plain[:-2] + "ed"
    stem: str = _this_thread.stemmer.stemWord(plain)
    return stem.encode()[:LONGEST_TERM]


def terms_of(text: str) -> Counter[bytes]:
    counts = Counter(map(term_of, _WORD.findall(dehyphenate(text))))
    del counts[b""]
    return counts


def places_of(terms: Collection[bytes], text: str) -> Iterator[tuple[int, int, bytes]]:
    """The start, end and term of each word that stands for one of them."""
    for found in _WORD_OVER_LINES.finditer(text):
        term = term_of(dehyphenate(found[0]))
        if term in terms:
            yield found.start(), found.end(), term


def has_only_stop_words(text: str) -> bool:
    return bool(_WORD.search(text)) and not terms_of(text)


def unsearched_words(text: str) -> list[str]:
    return list(dict.fromkeys(word for word in _WORD.findall(text) if not term_of(word)))
