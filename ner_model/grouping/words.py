"""The words of a name, in one spelling whatever the case, accents, line ends and tokenisation."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


POSSESSIVE = "'s"
ARTICLE = "the"
PRONOUNS = word_set(
    """i me my mine myself we us our ours ourselves you your yours yourself yourselves ye thou thee thy thine thyself he
    him his himself she her hers herself it its itself they them their theirs themselves who whom whose which this that
    these those one none each both all some any another other others anyone anybody everyone everybody someone somebody
    nobody here there em"""
)

_LONGEST_NAME = 200  # in characters
_BROKEN_WORD = regex.compile(r"(?<=\p{L})(?: ?[-\u2010]\s+(?=\p{Ll})|[\xad¬⸗]\s*)|(?<=\p{Lu}{2})-\s*\n\s*(?=\p{Lu}{2})")
_APOSTROPHE = regex.compile(r"[\u2018\u2019`]")
# OCR leaves stray marks inside words. A hyphen before a capital parts two words, as in "Bulwer-Lytton".
_WORD = regex.compile(r"('[sS]\b|[,&]|\w(?:\w|[|!^*~.-](?=\p{Ll})|'(?![sS]\b)(?=\p{L}))*)( ?\.)?")
_NOT_IN_KEYS = regex.compile(r"^[dl]'(?=...)|[^\p{L}\p{N}\p{Mc}|!^*~]")
_MAC = regex.compile(r"^(?:Mac(?=\p{Lu})|M'(?=\p{Lu}))")


class Word(NamedTuple):
    key: str
    is_capitalised: bool  # true of every word in a script that has no capitals
    has_stop: bool = False  # a full stop follows it


def joined_lines(written: str) -> str:
    """The name on one line, with the words that a line's end broke made whole."""
    return " ".join(_BROKEN_WORD.sub("", written).replace("_", " ").split())


def words_of(written: str) -> tuple[Word, ...]:
    """Commas, "&" and possessives are words too, except at the end. A passage too long to be a name has no words."""
    return _words_of(written) if len(written) <= _LONGEST_NAME else ()


@lru_cache(maxsize=20_000)
def _words_of(written: str) -> tuple[Word, ...]:
    plain = _APOSTROPHE.sub("'", joined_lines(written))
    words = [_word(found, bool(stop)) for found, stop in _WORD.findall(plain)]
    while words and words[-1].key in (POSSESSIVE, ",", "and"):
        words.pop()
    return tuple(word for word in words if word.key)


def _word(written: str, has_stop: bool) -> Word:
    if written.lower() in (POSSESSIVE, ","):
        return Word(written.lower(), False)
    if written == "&":
        return Word("and", False)
    folded = unicodedata.normalize("NFKD", _MAC.sub("Mc", written).casefold())
    key = _NOT_IN_KEYS.sub("", folded).replace("æ", "ae").replace("œ", "oe")
    return Word(key, not written.islower() or written[0].isdigit(), has_stop)
