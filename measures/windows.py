"""Where the sentences and chapters of a text start. Entities appear together if they share such a window."""

from bisect import bisect_right
from collections.abc import Sequence

import regex

_CLOSERS = "\"'\u2019\u201d\u00bb)\\]_*"
_OPENERS = "\"'\u2018\u201c\u201e\u00ab\u00bf\u00a1(\\[_*\u2014-"
# A stop and its closing quotes, before a word that is not in lower case; a Chinese or Japanese stop; a blank line.
_SENTENCE_END = regex.compile(
    rf"(?P<stop>[.!?])(?: ?[\u2019\u201d\u00bb)]|[{_CLOSERS}])*+\s++(?=[{_OPENERS}\s]{{0,6}}+[^\p{{Ll}},;:.!?])"
    r"|[\u3002\uff01\uff1f][\u300d\u300f\u201d]*+\s*+"
    r"|\n[ \t]*+\n\s*+"
)
_BLANK_LINE = regex.compile(r"\n[ \t]*+\n")
# An initial, other than the word "I", or a short form that usually stands before a name or a number.
_ABBREVIATION = regex.compile(
    r"(?:(?<![\w'\u2019])(?!I)\p{Lu}|\b(?i:mr|mrs|ms|messrs|mme|mlle|mm|dr|st|ste|mt|rev|revd|hon|prof|capt|col|gen|lt"
    r"|lieut|maj|sgt|gov|sr|sra|srta|hr|fr|frl|wm|thos|chas|geo|jas|viz|cf|vs|vol|chap|pp|e\.g|i\.e)) ?$"
)
_LONGEST_ABBREVIATION = 8

_ROMAN = r"(?=[CLXVI])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
_NUMBER_WORD = (
    r"(?:the )?(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|first|second|third|last|premier"
    r"|(?:thir|four|fif|six|seven|eigh|nine|nin|ten|eleven|twelf|twen|for)(?:th|teen|teenth|ty|tieth)(?:[- ]\w+)?)"
)
_CHAPTER_WORD = r"chapter|chap\.|chapitre|kapitel|cap[ií]tulo|capitolo|hoofdstuk|canto|stave|letter"
# The heading starts with a capital, and no lower-case word follows its number: "Chapter two was dull" is prose.
_WORDED_HEADING = regex.compile(
    rf"^[^\w\n]{{0,80}}(?=\p{{Lu}})(?i:(?:{_CHAPTER_WORD}) *(?P<number>\d+|{_ROMAN}|{_NUMBER_WORD})"
    r"|(?P<number>\w+es) kapitel)\b(?! *[,;]| +\p{Ll})",
    regex.MULTILINE,
)
_NUMERAL_HEADING = regex.compile(rf"^ *(?P<number>{_ROMAN})(?:\.? *$|\. +\p{{Lu}}{{2}}\P{{Ll}}*?$)", regex.MULTILINE)


def sentence_starts(text: str) -> list[int]:
    """The offset of each sentence. The first is 0."""
    starts = [0]
    for found in _SENTENCE_END.finditer(text):
        before = text[max(0, found.start() - _LONGEST_ABBREVIATION) : found.start()]
        is_abbreviation = found["stop"] == "." and _ABBREVIATION.search(before) and not _BLANK_LINE.search(found[0])
        if not is_abbreviation and found.end() < len(text):
            starts.append(found.end())
    return starts


def chapter_starts(text: str) -> list[int]:
    """The offset of each chapter. The first is 0, and holds whatever comes before the first heading.

    A heading is a line such as "CHAPTER IV" or, in a text that has none, a Roman numeral. One that repeats the number
    of the heading before it is a running head.
    """
    headings = list(_WORDED_HEADING.finditer(text)) or list(_NUMERAL_HEADING.finditer(text))
    starts = [0]
    last_number = ""
    for heading in headings:
        number = heading["number"].casefold()
        if number != last_number and heading.start() > 0:
            starts.append(heading.start())
        last_number = number
    return starts


def window_at(starts: Sequence[int], offset: int) -> int:
    """The number, from 0, of the window that holds the offset."""
    return bisect_right(starts, offset) - 1
