"""The numbers that are printed on pages, such as 43, xii or 3r."""

import re
from dataclasses import dataclass
from enum import Enum, auto

import roman

_ROMAN = r"(?=[clxvi])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
# Leading zeros mark the number of a file. A letter after the digits is a side, as in 3r, or an inserted page.
_NUMBER = rf"(?:[1-9][0-9]{{0,4}}(?: ?[rv]|[a-h*]| ?bis)?|{_ROMAN})"
_PAGE_WORD = r"pp?|pg|pages?|p[aá]g|p[aá]gina|s|seite|side|sida|sivu|str|strona|strana|blz|с|стр"  # noqa: RUF001
_FOLIO_WORD = r"ff?|fo|fol|folio|bl|blatt"
_LABEL = re.compile(
    rf"(?:(?:(?P<page>{_PAGE_WORD})|(?P<folio>{_FOLIO_WORD}))(?:\. ?| ))?"
    rf"(?P<first>{_NUMBER})(?: ?[-\u2013/] ?(?P<last>{_NUMBER}))?\.?",
    re.IGNORECASE,
)
_NUMERAL = re.compile(rf"(?P<digits>[1-9][0-9]{{0,4}})(?P<side>[rv])?|{_ROMAN}", re.IGNORECASE | re.ASCII)
_REMARK = re.compile(r" (?:[-\u2013\u2014] [^\W\d]{4}.*|\(.*\))$")
_SIDES = {" recto": "r", " verso": "v"}


def number_in_label(label: str) -> str:
    """The printed number that a library's label for a page gives, or "" if it gives none.

    "p. 43" and "[43]" give 43, and "f. 3r" gives 3r. A folio with no side keeps its "f.", so that it is not cited as a
    page. "Front cover" and "Image 7" give nothing.
    """
    text = " ".join(label.replace("[", "").replace("]", "").split())
    text = _REMARK.sub("", text)
    for word, letter in _SIDES.items():
        text = text.replace(word, letter)
    found = _LABEL.fullmatch(text)
    if not found or text.lower() == "c":  # endleaves are lettered a, b, c
        return ""
    number = "\u2013".join(filter(None, (found["first"], found["last"]))).replace(" ", "")
    has_side = bool(re.search(r"[0-9][rv]$", number))
    return f"f. {number}" if found["folio"] and not has_side else number


class Style(Enum):
    ARABIC = auto()
    ROMAN = auto()
    CAPITAL_ROMAN = auto()
    FOLIO = auto()


@dataclass(frozen=True)
class Numeral:
    """A page number that can be counted on from. A folio's value counts sides, so that 1r is 1 and 1v is 2."""

    style: Style
    value: int

    @classmethod
    def parse(cls, text: str) -> "Numeral | None":
        found = _NUMERAL.fullmatch(text)
        if not found:
            return None
        if found["side"]:
            return cls(Style.FOLIO, 2 * int(found["digits"]) - (found["side"].lower() == "r"))
        if found["digits"]:
            return cls(Style.ARABIC, int(text))
        return cls(Style.CAPITAL_ROMAN if text.isupper() else Style.ROMAN, roman.fromRoman(text.upper()))

    def __add__(self, pages: int) -> "Numeral":
        return Numeral(self.style, self.value + pages)

    def __str__(self) -> str:
        if self.style is Style.ARABIC:
            return str(self.value)
        if self.style is Style.FOLIO:
            return f"{(self.value + 1) // 2}{'r' if self.value % 2 else 'v'}"
        capitals: str = roman.toRoman(self.value)
        return capitals if self.style is Style.CAPITAL_ROMAN else capitals.lower()


def numbers_cell(numbers: list[str]) -> str:
    """Several pages' numbers in one cell of a table, with "?" for any that is not known. Empty if none is."""
    return " ".join(number.replace(" ", "") or "?" for number in numbers) if any(numbers) else ""
