"""Taking a person's name apart: title, given names and surname, and epithet."""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

import regex

from ner_model.grouping.context import Context, Mention
from ner_model.grouping.given_names import GENDERS
from ner_model.grouping.titles import ABBREVIATIONS, COURTESIES, PEERS, PLURALS, TITLES, Title
from ner_model.grouping.words import ARTICLE, POSSESSIVE, PRONOUNS, Word, word_set, words_of

PARTICLES = word_set("de du des del della di da la le van von der den ten")
_DESCRIPTIONS = word_set(
    """a an the dear dearest darling poor old young little good honest sweet gentle fair great big late beloved pretty o
    oh ah"""
)
_JOINING_WORDS = word_set("of in at from with to for by on who whom that which like than")
_FAMILY_WORDS = {"family": "", "household": "", "sisters": "sisters", "girls": "sisters", "brothers": "brothers"}
# These make one word with the next, for St. John is not John, and Little Dorrit is not Mr. Dorrit.
_PREFIXES = {"st": "st", "saint": "st", "little": "little", "big": "big"}
_AFTER_NAMES = word_set("esq esquire md")
_EPITHET_SPELLINGS = """i/first ii/second iii/third iv/fourth v/fifth vi/sixth vii/seventh viii/eighth ix/ninth x/tenth
    xi/eleventh xii/twelfth xiii xiv xv xvi xvii xviii jr/jun/junr/junior sr/senr/senior"""
_EPITHETS = {spelling: row.split("/")[0] for row in _EPITHET_SPELLINGS.split() for spelling in row.split("/")}
_MAY_FOLLOW_NAMES = {
    ",",
    "dear",
    "darling",
    ARTICLE,
    *_JOINING_WORDS,
    *_FAMILY_WORDS,
    *_AFTER_NAMES,
    *_EPITHETS,
    *PRONOUNS,
}
_SPACE = r"(?:[ \t]*\r?\n[ \t]*|[ \t]+)"
# A dash, a quotation mark or an underscore may touch the word, but the end of another word may not.
_WORD_BEFORE = regex.compile(
    rf"(?r)(?<![\p{{L}}\p{{N}}]['\u2019-]?)(?P<word>\p{{L}}+)(?:(?P<stop> ?[.,]){_SPACE}?|(?: of)?{_SPACE})\Z"
)
_WORD_AFTER = regex.compile(rf"{_SPACE}(\p{{Ll}}+)")
_TITLES_IN_LOWER_CASE = word_set("mr mrs aunt uncle cousin")  # the others are also verbs and nouns


class PersonName(NamedTuple):
    words: tuple[str, ...]  # without particles, such as "de"
    title: Title | None = None
    epithet: str = ""  # such as "ii", "jr", "great" or "cleves"
    is_plural: bool = False  # it names several people
    has_article: bool = False  # recorded only where the name ends like a plural

    @property
    def is_full(self) -> bool:
        return len(self.words) > 1

    @property
    def title_word(self) -> str:
        return self.title.word if self.title else ""

    @property
    def is_numbered(self) -> bool:
        return self.epithet in _EPITHETS


def is_description(key: str) -> bool:
    return key in _DESCRIPTIONS or key in PRONOUNS or key in _JOINING_WORDS


def read_name(context: Context, mention: Mention, words: Sequence[Word]) -> PersonName | None:
    """None for a pronoun or a common noun phrase, including one that holds a name, as "Darcy's aunt" does."""
    keys = [word.key for word in words]
    if not keys or (len(keys) == 1 and keys[0] in PRONOUNS):
        return None
    if "and" in keys[1:-1] and _is_couple(words):
        return PersonName(tuple(key for key in keys if key != ","), is_plural=True)
    if POSSESSIVE in keys:
        words = words[keys.index(POSSESSIVE) + 1 :]
    words = _in_spoken_order(words)
    start = _start_of_name(words)
    if start is None:
        return None
    titles, rest = _split_titles(context, words[start:])
    if not start and not titles:
        titles = _titles_before(context, mention)
    title = next((title for title in reversed(titles) if title.is_exclusive), titles[-1] if titles else None)
    name, tail = _split_tail(rest)
    if not name or (not title and len(name) == 1 and name[0] in COURTESIES and name[0] != "lord" and "of" not in tail):
        return None
    if len(name) == 1 and name[0] in TITLES and TITLES[name[0]].word in PEERS and tail[:1] == ["of"] and tail[1:]:
        return PersonName((tail[-1],), TITLES[name[0]])
    is_one_word = len(name) == 1 and not title
    if is_one_word and ((start and keys[0] in ("a", "an")) or (tail and tail[0] not in _MAY_FOLLOW_NAMES)):
        return None  # "a Frenchman", "English soldiers"
    if is_one_word and (after := tail[0] if tail else _word_after(context, mention)) in _FAMILY_WORDS:
        return PersonName(name, epithet=_FAMILY_WORDS[after], is_plural=True)
    if title and title.word in PLURALS:
        return PersonName(name, epithet="sisters" if title.word == "misses" else title.word, is_plural=True)
    has_article = name[-1].endswith("s") and _has_article(context, mention, keys)
    return PersonName(name, title, _epithet(name, tail), has_article=has_article)


def _is_couple(words: Sequence[Word]) -> bool:
    """As in "Mr. and Mrs. Bennet" or "Jane and Lydia", but not in "the good and gentle Jane"."""
    at = [word.key for word in words].index("and", 1)
    return words[at - 1].is_capitalised and words[at - 1].key not in _DESCRIPTIONS and words[-1].is_capitalised


def _in_spoken_order(words: Sequence[Word]) -> Sequence[Word]:
    """Catalogues write "Austen, Jane"."""
    if len(words) < 3 or words[1].key != "," or not words[0].is_capitalised or words[0].key in _DESCRIPTIONS:
        return words
    given = list(takewhile(lambda word: word.is_capitalised and word.key.isalpha(), words[2:]))
    if given and (given[0].key in GENDERS or given[0].key in TITLES or len(given[0].key) == 1):
        return [*given, words[0]]
    return words


def _start_of_name(words: Sequence[Word]) -> int | None:
    """Skips words such as "the late". None if there is no name, or if it follows words such as "the wife of"."""
    for at, (word, following) in enumerate(pairwise(words)):
        if word.key in _JOINING_WORDS and (at or word.key != "that"):
            return None
        if (word.key in TITLES or word.key in PARTICLES) and (following.is_capitalised or following.key in PARTICLES):
            return at
        # "A. Smith" has an initial, but "O Helen" and "A Frenchman" have none.
        is_initial = word.has_stop and len(word.key) == 1
        is_byname = word.key in _PREFIXES and following.key not in GENDERS and following.key not in TITLES
        if word.is_capitalised and (is_initial or is_byname or not is_description(word.key)):
            return at
    return len(words) - 1 if words[-1].is_capitalised else None


def _split_titles(context: Context, words: Sequence[Word]) -> tuple[list[Title], Sequence[Word]]:
    """The last word is never a title, for there are people called King and Pope."""
    titles: list[Title] = []
    while len(words) > 1:
        title = _title(context, words[0].key)
        rest = words[2:] if words[1].key == "," and words[0].key in ABBREVIATIONS else words[1:]
        if not rest or not (rest[0].is_capitalised or rest[0].key in PARTICLES):
            break
        if not title and (titles or len(rest) < 2 or rest[0].key not in COURTESIES):  # "Honest Mr. Hall" goes on
            break
        titles += [title] if title else []
        words = rest
    return titles, words


def _title(context: Context, key: str) -> Title | None:
    if key == "m" and context.has_french_titles:
        return TITLES["monsieur"]
    return TITLES.get(key)


def title_start(context: Context, mention: Mention) -> int:
    """Where the mention starts if it is taken with a title before it, which many taggers leave outside the span."""
    found = _WORD_BEFORE.search(context.before(mention, 30))
    words = words_of(found["word"]) if found else ()
    title = _title(context, words[0].key) if words else None
    if not found or not title or (found["stop"] and words[0].key not in ABBREVIATIONS):
        return mention.start
    if " of" in found[0] and title.word not in PEERS:
        return mention.start
    is_title = words[0].is_capitalised or words[0].key in _TITLES_IN_LOWER_CASE or not context.has_capitals
    return mention.start - len(found[0]) if is_title else mention.start


def _titles_before(context: Context, mention: Mention) -> list[Title]:
    words = words_of(context.text[title_start(context, mention) : mention.start])
    title = _title(context, words[0].key) if words else None
    return [title] if title else []


def _split_tail(words: Sequence[Word]) -> tuple[tuple[str, ...], list[str]]:
    """The name itself, and the words that follow it."""
    name: list[str] = []
    prefix = ""
    for at, (key, is_capitalised, _) in enumerate(words):
        is_last = at == len(words) - 1
        is_epithet = key in _EPITHETS and (len(key) > 1 or is_last)
        ends_name = is_epithet or key in _AFTER_NAMES or key in _FAMILY_WORDS or key in (ARTICLE, "of")
        if key in PARTICLES and not is_last and (name or not is_capitalised or key not in GENDERS):  # "Di Vernon"
            continue
        if not is_capitalised or (name and ends_name):
            return tuple(name), [word.key for word in words[at:]]
        if key in _PREFIXES and not is_last and (not name or _PREFIXES[key] == "st"):
            prefix = f"{_PREFIXES[key]} "
        else:
            name.append(prefix + key)
            prefix = ""
    return tuple(name), []


def _epithet(name: Sequence[str], tail: Sequence[str]) -> str:
    words = [key for key in tail if key not in (ARTICLE, ",", "of")]
    if words and words[0] in _EPITHETS:
        return _EPITHETS[words[0]]
    if words and len(name) == 1 and tail[0] in (ARTICLE, "of"):
        return words[0]
    return ""


def _has_article(context: Context, mention: Mention, keys: Sequence[str]) -> bool:
    return ARTICLE in keys or bool(
        regex.search(r"(?i)\b(?:the|two|both|all)\s+(?:miss\s+)?$", context.before(mention, 14))
    )


def _word_after(context: Context, mention: Mention) -> str:
    found = _WORD_AFTER.match(context.after(mention, 14))
    return found[1] if found else ""
