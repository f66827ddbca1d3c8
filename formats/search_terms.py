"""Text as the terms that are searched: folded, stemmed, and without stop words.

An English term is a bare stem. Any other begins with its language's code in capitals, so that two languages share none.
"""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import repeat

import regex

from formats.languages import ENGLISH
from formats.page import BROKEN_WORD, dehyphenate
from formats.stemming import stems_of, stop_words

LONGEST_TERM = 24  # bytes
_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+(?:['\u2019]\p{L}+)*")
_WORD_OVER_LINES = regex.compile(f"{_WORD.pattern}(?:(?:{BROKEN_WORD.pattern}){_WORD.pattern})*")
_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{M}+")
_GREEK_ACCENTS = regex.compile(r"(?<=\p{Greek})\p{M}+")
_ELIDING = ("ca", "fr", "it")  # languages that join a small word to the next, as in l'amour
_ELIDED = regex.compile(r"^(?:\p{L}{1,2}|\p{L}*(?:ll|qu))'(?=\p{L})")
_ENGLISH_STOP_WORDS = frozenset(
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


@lru_cache(maxsize=2**18)
def term_of(word: str, language: str = ENGLISH) -> bytes:
    """Empty for a stop word, or a lone letter of the Latin alphabet."""
    folded = unicodedata.normalize("NFKD", word).casefold().replace("\u2019", "'").removesuffix("'s")
    if language in _ELIDING:
        folded = _ELIDED.sub("", folded)
    plain = _ACCENTS.sub("", folded)
    if len(plain) == 1 and "a" <= plain <= "z":
        return b""
    term = _english_term(plain) if language == ENGLISH else _other_term(folded, plain, language)
    return term.encode()[:LONGEST_TERM]


def _english_term(plain: str) -> str:
    if plain in _ENGLISH_STOP_WORDS:
        return ""
    if plain.endswith("'d"):  # as verse prints lov'd
        plain = plain[:-2] + "ed"
    return stems_of([plain], ENGLISH)[0]


def _other_term(accented: str, plain: str, language: str) -> str:
    """Accents tell a stop word from another word. They are gone before stemming, so that a query needs none."""
    if unicodedata.normalize("NFC", accented) in stop_words(language):
        return ""
    composed = unicodedata.normalize("NFC", _GREEK_ACCENTS.sub("", plain))
    return language.upper() + stems_of([composed], language)[0]


def words_of(text: str) -> list[str]:
    return _WORD.findall(dehyphenate(text))


def terms_of(text: str, language: str = ENGLISH) -> Counter[bytes]:
    counts = Counter(map(term_of, words_of(text), repeat(language)))
    del counts[b""]
    return counts


def places_of(terms: Collection[bytes], text: str, language: str = ENGLISH) -> Iterator[tuple[int, int, bytes]]:
    """The start, end and term of each word that stands for one of them."""
    for found in _WORD_OVER_LINES.finditer(text):
        term = term_of(dehyphenate(found[0]), language)
        if term in terms:
            yield found.start(), found.end(), term


def has_only_stop_words(text: str, language: str) -> bool:
    return bool(_WORD.search(text)) and not terms_of(text, language)
