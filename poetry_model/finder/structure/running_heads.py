"""Running heads and feet, page numbers and printers' marks: what belongs to the page and not to the text."""

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from poetry_model.finder import phrases
from poetry_model.finder.roles import Role
from poetry_model.finder.structure.book import SET_APART, Book, Line

_NEARBY = 6  # pages on each side
_ALIKE = 78  # per cent, between two readings of one head
_EDGE_NUMBER = re.compile(r"^\W{0,2}(\d{1,4})\b|\b(\d{1,4})\W{0,2}$")
_SCANNERS_MARK = re.compile(r"\W*(digiti[sz]ed|hosted) by\b|.{0,12}\bgoogle\W*$|univ calif", re.IGNORECASE)


class PageNumbers:
    """The printed number of each page, where the numbers on the pages around it agree."""

    def __init__(self, book: Book) -> None:
        offsets = [
            {number - place for line in _top_row(page) + _from_the_top(page)[-2:] for number in _edge_numbers(line)}
            for place, page in enumerate(book.pages)
        ]
        self._numbers: list[set[int]] = []
        for place in range(len(offsets)):
            nearby = Counter(each for page in offsets[max(0, place - _NEARBY) : place + _NEARBY + 1] for each in page)
            self._numbers.append({place + offset for offset, count in nearby.items() if count > 2})

    def of(self, page: int) -> set[int]:
        """There may be two near a plate, which has no number."""
        return self._numbers[page]

    def is_on(self, line: Line) -> bool:
        return bool(self.of(line.page) & _edge_numbers(line))


def _edge_numbers(line: Line) -> set[int]:
    return {int(match[1] or match[2]) for match in _EDGE_NUMBER.finditer(line.text)}


def _from_the_top(page: Sequence[Line]) -> list[Line]:
    """OCR does not always give a page's number in its place."""
    return sorted(page, key=lambda line: line.top)


def _top_row(page: Sequence[Line]) -> list[Line]:
    """The highest line with words or a number, any specks above it, and whatever is beside it."""
    highest = _from_the_top(page)[:5]
    first = next((line for line in highest[:4] if not _is_speck(line)), None)
    return [line for line in highest if line.top < first.top + 1.5] if first else highest[:1]


def _is_speck(line: Line) -> bool:
    is_initials = phrases.is_in_capitals(line.text)
    is_number = line.text.strip("()[].- ").isdigit()
    return len(line.letters) < 4 and not (is_initials or is_number or line.title_logit > -1)


def mark_running_heads(book: Book, numbers: PageNumbers) -> None:
    rows = [_top_row(page) for page in book.pages]
    heads = [line for row in rows for line in row if _is_head(book, line, rows, numbers)]
    for line in heads:
        line.role = Role.RUNNING_HEAD
    _mark_heads_by_position(book, rows, heads)
    _mark_heads_by_wording(book, rows)
    for page in book.pages:
        _mark_foot(book, _from_the_top(page), numbers)


def _is_head(book: Book, line: Line, rows: Sequence[Sequence[Line]], numbers: PageNumbers) -> bool:
    if len(line.letters) < 2 or phrases.is_numeral(line.text):
        return numbers.is_on(line) or len(rows[line.page]) > 1
    if phrases.says_continued(line.text):
        return True
    if _reads_as_verse(book, line):
        return False
    if any(numbers.is_on(each) and abs(each.top - line.top) < 2 for each in rows[line.page]):
        return True
    before = _repeats(line, rows[max(0, line.page - _NEARBY) : line.page])
    after = _repeats(line, rows[line.page + 1 : line.page + 1 + _NEARBY])
    if book.is_plain_text:  # which has heads only if it was made from scans, page by page
        return len(before + after) > 1 and bool(_edge_numbers(line)) and not phrases.is_part_heading(line.text)
    if not before + after or _is_sunk(book, line, before + after):
        return False
    # The first of a series is the poem's own title, unless another heading follows it.
    return bool(before) or _is_above_heading(book, line)


def _reads_as_verse(book: Book, line: Line) -> bool:
    below = [each for each in book.pages[line.page] if each.number > line.number]
    is_joined = bool(below) and -0.5 < below[0].space_above < 0.25
    return (
        is_joined and not phrases.is_in_capitals(line.text) and (line.is_verse or phrases.is_sentence_like(line.text))
    )


def _repeats(line: Line, rows: Sequence[Sequence[Line]]) -> list[Line]:
    return [other for row in rows for other in row if fuzz.ratio(line.letters, other.letters) >= _ALIKE]


def _is_sunk(book: Book, line: Line, heads: Sequence[Line]) -> bool:
    """Whether it is clearly lower on its page than these heads are on theirs."""
    tops = sorted(head.top for head in heads)
    return line.top > tops[(len(tops) - 1) // 2] + 2 * book.pitch


def _is_above_heading(book: Book, line: Line) -> bool:
    below = [each for each in book.pages[line.page] if each.number > line.number and len(each.letters) > 2]
    return bool(below) and not below[0].is_verse and below[0].is_set_apart and not phrases.is_bracketed(below[0].text)


def _mark_heads_by_position(book: Book, rows: Sequence[Sequence[Line]], heads: Sequence[Line]) -> None:
    """Among pages that have heads, a line in the same place is one too, though it is misread or is used only once."""
    worded = [head for head in heads if len(head.letters) > 1 and not phrases.is_numeral(head.text)]
    for place, row in enumerate(rows):
        nearby = [head for head in worded if abs(head.page - place) <= _NEARBY]
        if len({head.page for head in nearby}) < 4 or len(book.pages[place]) <= len(row):
            continue
        for line in row:
            has_number = any(map(_edge_numbers, row))
            is_level = line.top < sorted(head.top for head in nearby)[len(nearby) // 2] + book.pitch
            if (is_level or (has_number and not _is_sunk(book, line, nearby))) and not _reads_as_verse(book, line):
                line.role = Role.RUNNING_HEAD


def _mark_heads_by_wording(book: Book, rows: Sequence[Sequence[Line]]) -> None:
    """Once a long head has been used a few times, it is known again anywhere in the book, even badly read."""
    uses: Counter[str] = Counter()
    for row in rows:
        known = [letters for letters, count in uses.items() if count > 1 and len(letters) > 11]
        for line in row:
            is_known = process.extractOne(line.letters, known, scorer=fuzz.ratio, score_cutoff=_ALIKE)
            if is_known and not _reads_as_verse(book, line):
                line.role = Role.RUNNING_HEAD
            if line.role == Role.RUNNING_HEAD:
                uses[line.letters] += 1


def _mark_foot(book: Book, page: Sequence[Line], numbers: PageNumbers) -> None:
    for line in reversed(page[-4:]):
        is_short = len(line.letters) < 3
        if _SCANNERS_MARK.match(line.text) or (is_short and numbers.is_on(line)) or _is_repeated_foot(book, line):
            line.role = Role.RUNNING_HEAD
        elif is_short and len(line.text) < 6 and not book.is_plain_text:
            if not line.is_verse or abs(line.space_above) > SET_APART:
                line.role = Role.RUNNING_HEAD
        else:
            return


def _is_repeated_foot(book: Book, line: Line) -> bool:
    """A signature is repeated too, but at whatever height its poem ends."""
    if line.is_verse or not line.is_set_apart or book.is_plain_text or len(line.letters) < 6:
        return False
    nearby = book.pages[max(0, line.page - _NEARBY) : line.page + _NEARBY + 1]
    repeats = _repeats(line, [page[-2:] for page in nearby])
    level = [other for other in repeats if abs(other.top - line.top) < book.pitch]
    return len(level) > 3 and len(level) > 0.8 * len(repeats)
