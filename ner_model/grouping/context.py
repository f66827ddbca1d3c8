"""What the text round a name says about it."""

from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

import regex

from ner_model.grouping.titles import ABBREVIATIONS, FEMALE, MALE

# A straight quotation mark with spaces on both sides, as in tokenised text, may open or close.
_QUOTE = regex.compile(
    r"""(?P<opens>“|«|(?<![\p{L}])\u2018|^[ \t]*"|(?<=\s|--|[(—])["'](?=[\p{Lu}_]))"""
    r"""|(?P<closes>”|»|(?<=[,.!?;-] ?)[\u2019'](?!\p{L})|(?<=\S)"|\n[ \t\r]*\n)|(?<=\s)"(?=\s|$)""",
    regex.MULTILINE,
)
_SENTENCE_END = regex.compile(rf"""(?<!\b(?i:{"|".join(sorted(ABBREVIATIONS))})|\b\p{{Lu}})\.|[!?;"“”]|\n[ \t\r]*\n""")
_PRONOUN = regex.compile(r"\b(?:(?P<male>he|his|himself)|she|her|herself)\b")
_CAPITAL_IS_DUE = regex.compile(r"""(?:^|[.!?:\n"“\u2018'(—]|--)[\s_]*$""")
_PRONOUN_REACH = 60  # in characters


class Mention(NamedTuple):
    start: int
    end: int
    number: int  # its span's place in the list of spans


class Context:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def has_capitals(self) -> bool:
        return not self.text.islower()

    @cached_property
    def has_french_titles(self) -> bool:
        return bool(regex.search(r"\b(?:[Mm]onsieur|Madame|Mme|M\. de)\b", self.text))

    @cached_property
    def lower_case_words(self) -> set[str]:
        return {word.strip(".,;:!?\"'”") for word in set(self.text.split()) if word.islower()}

    def before(self, mention: Mention, length: int) -> str:
        return self.text[max(mention.start - length, 0) : mention.start]

    def after(self, mention: Mention, length: int) -> str:
        return self.text[mention.end : mention.end + length]

    def starts_sentence(self, mention: Mention) -> bool:
        """Whether any word would have a capital here."""
        return bool(_CAPITAL_IS_DUE.search(self.before(mention, 8)))

    def is_narrated(self, mention: Mention) -> bool:
        """Whether it stands outside quotation marks."""
        return bisect_right(self._speech_bounds, mention.start) % 2 == 0

    def share_sentence(self, one: Mention, other: Mention) -> bool:
        first, second = sorted((one, other))
        return bisect_right(self._sentence_ends, first.end - 1) >= bisect_right(self._sentence_ends, second.start - 1)

    def pronoun_gender(self, mention: Mention) -> str:
        """That of the first pronoun that closely follows in the same sentence, if there is one."""
        found = _PRONOUN.search(self.text, mention.end, mention.end + _PRONOUN_REACH)
        if not found or not self.text[mention.end : found.end()].islower():
            return ""
        if not self.share_sentence(mention, Mention(found.start(), found.end(), -1)):
            return ""
        return MALE if found["male"] else FEMALE

    @cached_property
    def _sentence_ends(self) -> list[int]:
        return [found.start() for found in _SENTENCE_END.finditer(self.text)]

    @cached_property
    def _speech_bounds(self) -> list[int]:
        """Where speech starts and ends, by turns."""
        bounds: list[int] = []
        for found in _QUOTE.finditer(self.text):
            is_open = len(bounds) % 2 == 1
            if not found["opens" if is_open else "closes"]:
                bounds.append(found.start())
        return bounds
