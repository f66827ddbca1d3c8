"""What a line's words alone suggest that it is: a number, a date, a name, a dedication."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from poetry_model.finder.vocabulary import GIVEN_NAMES, GRAMMATICAL, LYRICAL

WORD = re.compile(r"[^\W\d_]+(?:['\u2019][^\W\d_]+)?")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
GRAMMATICAL_WORDS = frozenset(GRAMMATICAL)
_NEVER_NAMES = GRAMMATICAL_WORDS | frozenset(LYRICAL)
_ROMAN = r"(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
_NUMERAL = re.compile(rf"\W*(?:No\. ?)?(\d{{1,3}}|{_ROMAN}|{_ROMAN.lower()})\W*")
_MISREAD_NUMERAL = re.compile(r"\W*([IVXLTUMHYNivxltumn1][IVXLTUMHYNivxltumn1. ]{0,7})\W*")
_NUMERAL_STROKES = frozenset("ivxlt1")
_SHORT_WORDS = frozenset({"it", "nil", "ill", "hill", "mill", "ivy", "lily", "till", "until", "lux", "limit", "unity"})
_NUMBERED = re.compile(rf"(?:{_ROMAN}|\d{{1,3}})\s?[.)\u2014-]+\s*(?=\S)")
_PART = re.compile(
    r"\W*(?:(?:the )?(?:(?:first|second|third|fourth|fifth|last) )?"
    r"(?:part|canto|book|fytte|fit|act|scene|stanza|strophe|antistrophe|epode|voice)(?: the)?"
    r"(?:\W+(?:(?-i:[IVXL1TYHlivx]+|n|m)|\d+|one|two|three|four|five|first|second|third|fourth|fifth|last)\b.*)?"
    r"|(?:the )?moral|(?:l\W*)?envo[iy]|(?:semi\W*|full |grand )?chorus|cho|refrain|recitative|air|solo|duet)\W*",
    re.IGNORECASE,
)
_NAMED_PART = re.compile(r"moral|envo|chorus|refrain|air|solo|duet|voice", re.IGNORECASE)
_FIRST_PART = re.compile(r"\W*(?:\w+\W+(?:the )?)?(?:i|1|l|one|first)(?:\W.*)?", re.IGNORECASE)
_CONTINUED = re.compile(r"(^|[\[(\u2014.,-]\s*)(continued|concluded|cont'd)( from .*)?\W*$", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:1[5-9S][\dSGOoIil]{2}|[IiLl][5-9S][\dSGOo]\d|iS[S\d][o\d])\b")
_MONTH = re.compile(r"\b(Jan|Feb|Mar|Apr|May|June?|July?|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?,? \d", re.IGNORECASE)
_LIFE = re.compile(
    r"\b(bo(rn|m|ra)|died|b\.|d\.) ?(about )?\w?\d|\b1\d{3}\??\s?[-\u2013\u2014]+\s?1\d{3}\b", re.IGNORECASE
)
_SUBTITLE = re.compile(
    r"\W*(to|for|in memory|inscribed|dedicated|addressed|written|composed|suggested|read|sung|spoken|delivered|recited"
    r"|translated|imitated|from|after|on|upon|at|air|tune|an?|being|or|with)\b",
    re.IGNORECASE,
)
_STAGE_DIRECTION = re.compile(r"\W*(enter|re-enter|exit|exeunt)\b", re.IGNORECASE)
_PROSE_HEADING = re.compile(r"\W*(notes?|preface|appendix|argument|(chapter|chap\.) \w+)\W*", re.IGNORECASE)
_GENERIC_TITLES = frozenset(
    {"song", "asong", "sonnet", "hymn", "ode", "lines", "stanzas", "epigram", "epitaph", "fragment", "another"}
)
_OPENING_CAPITALS = re.compile(r"\W*(?:[A-Z] )?[A-Z](?:['\u2019]|[a-z])?[A-Z]")
_ENDS_SENTENCE = re.compile(r"[.!?\u2026][\W\d]*$")
_BEFORE_NAME = re.compile(r"^[\W_]*(?:by\b\W*)?", re.IGNORECASE)
_AFTER_NAME = re.compile(
    r"(?:,? *\(?\b1\d{3}\b.*|,? +(?:Jr|Sr|Esq|[A-Z]\. ?[AD])\b\.?(?<=\w{2}\.))?[^\w.]*$", re.IGNORECASE
)
_INITIAL = re.compile(r"(?:[^\W\d_a-z][.,] ?)+")
_HONORIFICS = frozenset({"mr", "mrs", "miss", "dr", "rev", "sir", "lord", "lady", "earl", "bishop", "prof", "hon"})
_PARTICLES = frozenset({"de", "la", "le", "du", "van", "von", "der", "di", "st"})
_ENDINGS = frozenset({"finis", "theend", "amen"})
_ANONYMOUS = frozenset({"anon", "anonymous", "unknown", "authorunknown"})


class Vocabulary:
    """The words of one book, which stand in for a dictionary of its language."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._text = "\n".join(texts)

    @cached_property
    def as_printed(self) -> Counter[str]:
        words: Counter[str] = Counter()
        for token, count in Counter(self._text.split()).items():
            for word in [token] if token.isalpha() else WORD.findall(token):
                words[word] += count
        return words

    def count(self, word: str) -> int:
        """How often it is printed in small letters, with or without a capital."""
        return self.as_printed[word.lower()] + self.as_printed[word.capitalize()]

    def is_common_word(self, word: str) -> bool:
        """Whether it is printed with no capital anywhere, as a name would not be."""
        return word.lower() in _NEVER_NAMES or word.lower() in self.as_printed

    def has(self, phrase: str) -> bool:
        return phrase in self._text


def letters_of(text: str) -> str:
    return _NOT_LETTERS.sub("", text).lower()


def is_in_capitals(text: str) -> bool:
    capitals = sum(map(str.isupper, text))
    return capitals > 1 and capitals >= 3 * sum(map(str.islower, text))


def is_in_title_case(text: str) -> bool:
    words = [word for word in WORD.findall(text) if word not in GRAMMATICAL_WORDS]
    return bool(words) and all(word[0].isupper() for word in words)


def begins_small(text: str) -> bool:
    return text.lstrip("\"'`\u2018\u2019\u201c([\u2014. ")[:1].islower()


def opens_in_capitals(text: str) -> bool:
    """Whether only its first word or so is in capitals, as a poem's first line often is."""
    return bool(_OPENING_CAPITALS.match(text)) and not is_in_capitals(text)


def ends_sentence(text: str) -> bool:
    return bool(_ENDS_SENTENCE.search(text))


def ends_in_mid_phrase(text: str) -> bool:
    """Whether its last word, such as "of" or "the", needs another after it."""
    last = text.split()[-1].lower()
    return last in GRAMMATICAL_WORDS or (last.endswith("-") and last[:-1].isalpha())


def is_numeral(text: str) -> bool:
    """Whether it is only a number, such as a stanza's, allowing for the ways in which OCR misreads Roman ones."""
    if _NUMERAL.fullmatch(text):
        return True
    match = _MISREAD_NUMERAL.fullmatch(text)
    if not match or letters_of(text) in _SHORT_WORDS or match[1].strip(". ").count(".") > 1:
        return False
    signs = [sign for sign in match[1].lower() if sign.isalnum()]
    return sum(sign in _NUMERAL_STROKES for sign in signs) >= 0.6 * len(signs) or match[1].strip(". ") in {
        "m",
        "n",
        "H",
        "Y",
    }


def without_numbering(text: str) -> str:
    """A heading such as "IV. The Ferry" without its number."""
    match = _NUMBERED.match(text)
    return text[match.end() :] if match else text


def is_part_heading(text: str) -> bool:
    """Whether it heads a part of a poem: a number, "Part II", "Chorus"."""
    return is_numeral(text) or bool(_PART.fullmatch(text))


def is_numbered_part(text: str) -> bool:
    """Whether it heads a part by its number. "Envoy" or "Chorus" may also be the title of a whole poem."""
    return is_numeral(text) or (is_part_heading(text) and not _NAMED_PART.search(text))


def is_first_part(text: str) -> bool:
    return is_part_heading(text) and bool(_FIRST_PART.fullmatch(text))


def says_continued(text: str) -> bool:
    return bool(_CONTINUED.search(text))


def is_date(text: str) -> bool:
    """Whether it is a short line with a date, and perhaps a place."""
    words = WORD.findall(text)
    return len(words) < 7 and sum(map(str.islower, words)) < 3 and bool(_YEAR.search(text) or _MONTH.search(text))


def is_life_dates(text: str) -> bool:
    return len(text) < 60 and bool(_LIFE.search(text))


def is_bracketed(text: str) -> bool:
    return text.startswith(("(", "[", "{")) or (text.rstrip(". ").endswith((")", "]")) and not set(text) & set("(["))


def begins_like_subtitle(text: str) -> bool:
    """Whether it begins as a dedication does, or a note of a poem's occasion or source."""
    return bool(_SUBTITLE.match(text))


def is_stage_direction(text: str) -> bool:
    return bool(_STAGE_DIRECTION.match(text))


def heads_prose(text: str) -> bool:
    """Whether it is the heading of a chapter, a preface or notes."""
    return bool(_PROSE_HEADING.fullmatch(text))


def is_generic_title(text: str) -> bool:
    """Whether it is a title that many poems of one book may have."""
    return letters_of(text) in _GENERIC_TITLES


def is_sentence_like(text: str) -> bool:
    return sum(word.islower() and word not in GRAMMATICAL_WORDS for word in WORD.findall(text)) > 2


def bare_name(text: str) -> str:
    """A signature or a heading without its dash, its "By", its dates or its full stop."""
    name = _AFTER_NAME.sub("", _BEFORE_NAME.sub("", text), count=1)
    return re.sub(r"(?<=\w\w)\.$", "", name.replace(" .", "."))


def name_evidence(text: str, vocabulary: Vocabulary) -> int:
    """0 if the line cannot be a person's name, 1 if it may be, and 2 if it has initials or a given name too."""
    name = bare_name(text)
    if letters_of(name) in _ANONYMOUS:
        return 2
    if letters_of(name) in _ENDINGS or (is_date(text) and not is_life_dates(text) and len(name.split()) < 2):
        return 0
    words = [word for word in WORD.findall(name) if word.lower() not in _PARTICLES]
    if not 0 < len(words) < 6 or len(name) > 40 or re.search(r"[\d!?:;]|\w\w, |['\u2019][sS]\b", name):
        return 0
    full_words = [word for word in words if len(word) > 1]
    if any(word[0].islower() for word in words) or any(word.lower() in GRAMMATICAL_WORDS for word in full_words):
        return 0
    first = words[0].lower()
    has_initial = any(_INITIAL.fullmatch(token) for token in name.split())
    if len(words) > 1 and (has_initial or first in GIVEN_NAMES or first in _HONORIFICS):
        return 0 if is_numeral(name) else 2
    return int(bool(full_words) and not vocabulary.is_common_word(first) and len(name) > 3)
