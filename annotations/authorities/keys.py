"""When two names, or two outside ids, are the same."""

import re
from collections.abc import Iterable

from corpus.matching import words_in
from formats.mentions import one_line

LONGEST_KEY = 200
_WIKIDATA = re.compile(r"(?:wd:|wikidata: ?|(?:m\.)?wikidata\.org/(?:entity|wiki)/)?q(\d+)", re.IGNORECASE)
_GND = re.compile(r"(?:gnd:? ?|(?:d-nb\.info|lobid\.org)/gnd/)([\dx-]+)", re.IGNORECASE)
_VIAF = re.compile(r"(?:viaf:? ?|viaf\.org/(?:\w\w/)?viaf/)(\d+)", re.IGNORECASE)
_KNOWN_LISTS = {"wikidata:": _WIKIDATA, "gnd:": _GND, "viaf:": _VIAF}
_LIST_OF_ID = re.compile(r".*[/:#=]|\D*")


def words_key(words: str) -> str:
    """Equal for names that differ only in case, accents, punctuation and line ends."""
    plain = one_line(words)
    return (" ".join(words_in(plain)) or plain)[:LONGEST_KEY]


def id_key(outside_id: str) -> str:
    """Equal for the usual ways of writing one id, such as Q42 and its two addresses at Wikidata."""
    bare = re.sub(r"^https?://(www\.)?", "", outside_id.strip(), flags=re.IGNORECASE).rstrip("/")
    for prefix, pattern in _KNOWN_LISTS.items():
        if found := pattern.fullmatch(bare):
            return prefix + found[1].upper()
    return bare


def ids_conflict(first: Iterable[str], second: Iterable[str]) -> bool:
    """Whether one outside list has them as two different entities."""
    first_keys = set(map(id_key, first))
    second_keys = set(map(id_key, second))
    if first_keys & second_keys:
        return False
    return not set(map(_list_of, first_keys)).isdisjoint(map(_list_of, second_keys))


def _list_of(key: str) -> str:
    prefix = _LIST_OF_ID.match(key)
    return prefix[0] if prefix else ""
