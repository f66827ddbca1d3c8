"""Project Gutenberg's header and licence, in the forms that they have had since 1992."""

import re
from itertools import pairwise

from formats.languages import language_code
from formats.metadata import Metadata, parse_year
from formats.notes import PageNote

BOILERPLATE = PageNote("left out {} of Project Gutenberg's header, credits and licence", "word")
COPYRIGHTED = "Copyrighted. The Project Gutenberg file gives the terms."

_LONGEST_BOILERPLATE = 30_000  # in characters; the licence has about 19,000
_LONGEST_REMARK = 600
_FLAGS = re.IGNORECASE | re.MULTILINE
_OF_THE_BOOK = r"OF\s+(?:(?:THE|THIS)\s+)?(?:COPYRIGHTED\s+)?PROJECT\s+GUTENBERG"
# A long title takes the closing stars onto another line.
_START = re.compile(rf"^[ \t]*\*{{3}} *START\s+{_OF_THE_BOOK}(?:(?:.*\n){{0,3}}?.*?\*{{3}})?.*", _FLAGS)
_END = re.compile(rf"^[ \t]*\*{{3}} *END\s+{_OF_THE_BOOK}", _FLAGS)
_SMALL_PRINT_END = re.compile(r"^[ *]*(?:END[ *]*THE SMALL PRINT!|SMALL PRINT!.*\*END\*).*", _FLAGS)
_CLOSING_LINE = re.compile(rf"^[ \t*]*(?:THE\s+)?END\s+{_OF_THE_BOOK}", _FLAGS)
_CREDITS = re.compile(
    r"\s*(?:Produced by|Transcribed (?:from|by)|Scanned (?:and \w+ )?by|"
    r"(?:This )?(?:Project Gutenberg )?(?:e-?text|e-?book) (?:was )?(?:prepared|produced|created) by)\s"
    rf"(?s:.{{0,{_LONGEST_REMARK}}}?)\n[ \t]*\n",
    re.IGNORECASE,
)
_FIELD = re.compile(r"^(?P<name>[A-Z][A-Za-z ]+): +(?P<value>.+(?:\n[ \t]+\S.*)*)", re.MULTILINE)
_FIRST_LINE = re.compile(
    r"^[ *]*(?:(?:The )?Project Gutenberg(?:'s)? E-?(?:text|book)(?: of|,)?|Project Gutenberg's) +"
    r"(?P<title>.+?)(?:,? by (?P<author>.+?))?[ *]*$",
    _FLAGS,
)


def book_ranges(text: str) -> list[tuple[int, int]]:
    """The parts of a text that are not Project Gutenberg's own words. Files joined end to end have several."""
    starts = _start_markers(text)
    if not starts:
        return [(0, _end_of_book(text, 0, len(text)))]
    ranges = []
    limits = [marker.start() for marker in starts] + [len(text)]
    for marker, (_, limit) in zip(starts, pairwise(limits), strict=True):
        credit = _CREDITS.match(text, marker.end(), limit)
        start = credit.end() if credit else marker.end()
        ranges.append((start, _end_of_book(text, start, limit)))
    if starts[0].start() > _LONGEST_BOILERPLATE:  # too long for a header, so another text comes first
        ranges.insert(0, (0, _end_of_book(text, 0, starts[0].start())))
    return ranges


def gaps_between(ranges: list[tuple[int, int]], length: int) -> list[tuple[int, int]]:
    """What the ranges leave of a text: one part before each, and one after the last."""
    return [(start, end) for (_, start), (end, _) in pairwise([(0, 0), *ranges, (length, length)])]


def has_boilerplate(text: str) -> bool:
    return book_ranges(text) != [(0, len(text))]


def _start_markers(text: str) -> list[re.Match[str]]:
    if markers := list(_START.finditer(text)):
        return markers
    small_print = _SMALL_PRINT_END.search(text, 0, _LONGEST_BOILERPLATE)
    if not small_print or _CLOSING_LINE.search(text, 0, small_print.start()):  # around 2002 it followed the book
        return []
    return [small_print]


def _end_of_book(text: str, start: int, limit: int) -> int:
    """A closing line without stars may end just one volume of several, so it counts only if no book follows it."""
    marker = _END.search(text, start, limit)
    end = marker.start() if marker else limit
    if closing := _CLOSING_LINE.search(text, max(start, end - _LONGEST_REMARK), end):
        return closing.start()
    if marker:
        return end
    closings = list(_CLOSING_LINE.finditer(text, max(start, end - _LONGEST_BOILERPLATE), end))
    if closings and re.search("small print|gutenberg.{0,4} license", text[closings[-1].end() : end], re.IGNORECASE):
        return closings[-1].start()
    return end


def header_metadata(text: str) -> Metadata:
    """What the header says. Its release date is not the book's year."""
    markers = _start_markers(text[:_LONGEST_BOILERPLATE])
    if not markers:
        return Metadata()
    header = text[: markers[0].start()]
    fields: dict[str, list[str]] = {}
    for field in _FIELD.finditer(header):
        lines = [" ".join(line.split()) for line in field["value"].split("\n")]
        fields.setdefault(field["name"].lower(), lines)
    title = " ".join(fields.get("title", []))
    creator = "; ".join(fields.get("author") or fields.get("authors") or fields.get("editor", []))
    if not title and (first_line := _FIRST_LINE.search(header)):
        title = first_line["title"]
        creator = creator or first_line["author"] or ""
    return Metadata(
        title=title,
        creator=creator,
        year=parse_year(" ".join(fields.get("original publication", []))),
        language=language_code(" ".join(fields.get("language", []))),
        rights=COPYRIGHTED if "COPYRIGHTED Project Gutenberg" in header else "",
    )
