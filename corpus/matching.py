r"""Filters on text that ignore case and accents.

What was typed becomes a regular expression that lists each letter's forms, such as `[eEéÉ…]`. It uses no flag or class
that depends on a locale, such as `\w`, so SQLite and PostgreSQL find the same rows and need no extension.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache

from django.db.models import Q

# Combining accents, Hebrew points and Arabic vowel marks. The vowel signs of Indic scripts are letters to a reader.
_ACCENT = "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670]"
# Spaces and punctuation.
_SEPARATOR = (
    "[\x01-/:-@\\[-`{-\u00a9\u00ab-\u00b4\u00b6-\u00b9\u00bb-\u00bf\u00d7\u00f7\u05be\u05c3\u060c\u061b\u061f\u06d4"
    "\u0964\u0965\u2000-\u200b\u2010-\u206f\u2e00-\u2e7f\u3000-\u3004\u3008-\u3011\uff01-\uff0f\uff1a-\uff1f]"
)
_SPACES = "[\t\n\r \u00a0\u2000-\u200a\u202f\u3000]+"
_LINE_END_HYPHEN = "[-\u2010\u2e17]\n[ \t]*"
_BETWEEN_LETTERS = f"{_ACCENT}*(?:{_LINE_END_HYPHEN})?"
# Forms that Unicode does not decompose.
_PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "\u0131": "i"}
    | dict.fromkeys("\u2018\u2019\u02bc", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2010\u2011\u2013", "-")
)
_TERM = re.compile(r'"([^"]*)"|([^\s"]+)')
_LONGEST_LIGATURE = 3
_LONGEST_CLUSTER = 6  # the ways to spell a run of ligatures multiply with its length


def matching(typed: str, *fields: str) -> Q:
    """Match rows that have each word in one of the fields. Words in quotation marks must be whole and in order."""
    wanted = Q()
    for phrase, word in _TERM.findall(_fold(typed)):
        wanted &= _in_any(fields, _whole_words(phrase) if phrase else _anywhere(word))
    return wanted


def containing(typed: str, *fields: str) -> Q:
    """Match rows that have all that was typed, in one piece, in one field.

    In quotation marks it must be whole words.
    """
    text = _fold(typed).strip()
    if re.fullmatch(r'"[^"]+"', text):
        return _in_any(fields, _whole_words(text[1:-1]))
    return _in_any(fields, _anywhere(text))


def with_phrase(typed: str, *fields: str) -> Q:
    """Match rows in which one of the fields has these whole words, in this order."""
    return _in_any(fields, _whole_words(_fold(typed)))


def phrases_in(typed: str) -> list[str]:
    """Return the parts that are in quotation marks."""
    return [phrase for phrase, _ in _TERM.findall(_fold(typed)) if phrase]


def words_in(text: str) -> list[str]:
    """The words, without case, accents or punctuation."""
    folded = text.lower() if text.isascii() else _fold(text)
    return [word for word in re.split(_SEPARATOR, folded) if word]


def places_of_phrase(typed: str, text: str) -> list[tuple[int, int]]:
    """The start and end of each place where the text has these whole words, in this order."""
    words = _words_in_order(_fold(typed))
    if not words:
        return []
    return [found.span() for found in re.finditer(f"(?:^|(?<={_SEPARATOR})){words}(?={_SEPARATOR}|$)", text)]


def _in_any(fields: tuple[str, ...], pattern: str) -> Q:
    if not pattern:
        return Q()
    return Q(*((f"{field}__regex", pattern) for field in fields), _connector=Q.OR)


def _whole_words(phrase: str) -> str:
    words = _words_in_order(phrase)
    return f"(?:^|{_SEPARATOR}){words}(?:{_SEPARATOR}|$)" if words else _anywhere(phrase)


def _words_in_order(phrase: str) -> str:
    """Punctuation and line ends between the words do not count."""
    return f"{_SEPARATOR}+".join(f"{_spelled(word)}{_ACCENT}*" for word in re.split(_SEPARATOR, phrase) if word)


def _anywhere(text: str) -> str:
    words = text.split()
    spelled = [
        _spelled(word, open_start=place == 0, open_end=place == len(words) - 1) for place, word in enumerate(words)
    ]
    return f"{_ACCENT}*{_SPACES}".join(spelled)


def _spelled(word: str, open_start: bool = False, open_end: bool = False) -> str:
    """Return a pattern for a word. At an open end it may stop inside a ligature, as `ca` does in `Cæsar`."""
    clusters = _clusters(word)
    patterns = [
        _spellings(cluster, open_start and place == 0, open_end and place == len(clusters) - 1)
        for place, cluster in enumerate(clusters)
    ]
    return _BETWEEN_LETTERS.join(patterns)


def _clusters(word: str) -> list[str]:
    """Split a word into letters, keeping together those that may be printed as a ligature: o, ffi, c, e."""
    clusters: list[str] = []
    for letter in word:
        if clusters and len(clusters[-1]) < _LONGEST_CLUSTER and clusters[-1][-1] + letter in _forms():
            clusters[-1] += letter
        else:
            clusters.append(letter)
    return clusters


def _spellings(cluster: str, open_start: bool, open_end: bool) -> str:
    ways = []
    for length in range(1, min(len(cluster), _LONGEST_LIGATURE) + 1):
        head = cluster[:length]
        rest = cluster[length:]
        characters = _characters_for(head, open_start, open_end and not rest)
        if characters:
            after = _BETWEEN_LETTERS + _spellings(rest, False, open_end) if rest else ""
            ways.append(f"[{re.escape(characters)}]{after}")
    return ways[0] if len(ways) == 1 else f"(?:{'|'.join(ways)})"


def _characters_for(letters: str, open_start: bool, open_end: bool) -> str:
    """Every single character that stands for these letters."""
    characters = set(_forms().get(letters, ""))
    if len(letters) == 1:
        characters.update(each for each in (letters, letters.upper()) if len(each) == 1)
    if open_start or open_end:
        for plain, forms in _forms().items():
            if (open_start and plain.endswith(letters)) or (open_end and plain.startswith(letters)):
                characters.update(forms)
    return "".join(sorted(characters))


@cache
def _forms() -> dict[str, str]:
    """Map plain letters to the other characters that fold to them, as "e" to "Eéè"."""
    forms: dict[str, str] = defaultdict(str)
    for character in map(chr, range(0x10000)):
        plain = _fold_character(character)
        if plain != character and 0 < len(plain) <= _LONGEST_LIGATURE:
            forms[plain] += character
    return dict(forms)


def _fold(text: str) -> str:
    return "".join(map(_fold_character, unicodedata.normalize("NFC", text)))


def _fold_character(character: str) -> str:
    if character.isalpha() and unicodedata.decomposition(character):
        bare = re.sub(_ACCENT, "", unicodedata.normalize("NFKD", character))
        character = unicodedata.normalize("NFC", bare)
    elif unicodedata.combining(character):
        character = re.sub(_ACCENT, "", character)
    return character.casefold().translate(_PLAIN)
