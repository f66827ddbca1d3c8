"""Within a poem: which lines are turned over from the line before, and where stanzas begin."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from poetry_model.finder import phrases
from poetry_model.finder.roles import Role
from poetry_model.finder.structure.book import Book, Line, weigh

_SLIGHT_SPACE = 0.12  # lines. Less is only the unevenness of boxes


def mark_turn_overs(book: Book, poem: Sequence[Line]) -> None:
    indents = [_indent(book, above, line) for above, line in pairwise(poem)]
    # Lines at the margin show whether the poet begins lines with capitals, since turn-overs are set in.
    at_margin = [line for line, indent in zip(poem[1:], indents, strict=True) if indent < 1]
    capitalises = fmean(not phrases.begins_small(line.text) for line in [poem[0], *at_margin]) > 0.7
    capitalised = Counter(
        round(indent) for line, indent in zip(poem[1:], indents, strict=True) if line.text[0].isupper()
    )
    small = Counter(round(indent) for line, indent in zip(poem[1:], indents, strict=True) if line.text[0].islower())
    for (above, line), indent in zip(pairwise(poem), indents, strict=True):
        near = range(round(indent) - 1, round(indent) + 2)
        is_usual_indent = sum(capitalised[each] for each in near) > 2 + 2 * sum(small[each] for each in near)
        if _turn_over_odds(book, above, line, indent, capitalises) - weigh((is_usual_indent, 1.5)) > 0:
            line.role = Role.TURN_OVER


def _follows_in_column(above: Line, line: Line) -> bool:
    return line.page == above.page and not line.opens_column


def _indent(book: Book, above: Line, line: Line) -> float:
    if _follows_in_column(above, line):
        return line.left - above.left
    return line.left - _margins(book, line)[0]


def _margins(book: Book, line: Line) -> tuple[float, float]:
    """Where the verse of this line's column begins, and where the column's longest line ends."""
    column = [each for each in book.body(line.page) if each.left <= line.right and each.right >= line.left]
    return min(each.left for each in column if each.is_verse or each is line), max(each.right for each in column)


def _turn_over_odds(book: Book, above: Line, line: Line, indent: float, capitalises: bool) -> float:
    begins_small = phrases.begins_small(line.text)
    if _follows_in_column(above, line) and line.space_above < -0.6 and line.left > above.right - 1:
        return 9  # the OCR cut one line in two
    is_apart = line.is_set_apart and (line.page == above.page or book.is_plain_text)
    if is_apart or (indent < 1.5 and not begins_small):
        return -9
    left, right = _margins(book, above)
    if above.role == Role.TURN_OVER and abs(indent) < 1:
        indent = above.left - left
    first_word = line.text.split()[0]
    reach = above.right + len(first_word) + 1
    fills_column = reach > right - 1
    return -4 + weigh(
        (begins_small, 3.5 if capitalises else 0.5),
        (indent > 1.5, 1.5),
        (indent > 3.5, 0.7),
        (indent < 0.7, -1.5),
        (fills_column and reach - left > 0.88 * book.text_width, 2),
        (not fills_column and above.width < 0.6 * book.text_width, -1),
        (line.width < 0.35 * above.width, 1.2),
        (line.width > 0.7 * above.width, -1.2),
        (above.text[-1].isalpha(), 0.5),
        (not begins_small and not above.text[-1].isalpha(), -1.5),
        (not begins_small and first_word.lower() in phrases.GRAMMATICAL_WORDS, -2),
        (phrases.ends_in_mid_phrase(above.text), 1),
        (above.text[-1] == "-" and above.text[-2:-1].isalpha(), 1),
        (
            line.text[0] == "["
            and "]" not in line.text
            and indent > 8
            and (begins_small or " " not in line.text)
            and not phrases.is_stage_direction(line.text),
            4,
        ),
    )


def take_in_initial(book: Book, first: Line) -> None:
    """OCR may give a large initial a line to itself. The poem then starts there, and its first line is the rest."""
    page = book.pages[first.page]
    place = page.index(first)
    initial = page[place - 1]
    is_letter = place > 0 and len(initial.text.strip("\"'\u201c\u2018 ")) == 1 and initial.letters.isalpha()
    is_beside = initial.right < first.left + 1 and initial.top < first.bottom and initial.bottom > first.top
    if is_letter and is_beside and not initial.is_verse:
        initial.role = Role.POEM_START
        first.role = Role.TURN_OVER


def mark_stanzas(book: Book, poem: Sequence[Line]) -> None:
    turns = []
    for above, line in pairwise(poem):
        if line.role == Role.TURN_OVER:
            continue
        if _is_parted(book, above, line):
            line.role = Role.STANZA_START
        elif not _follows_in_column(above, line):
            turns.append((above, line))
    lines = [line for line in poem if line.role != Role.TURN_OVER]
    if not book.is_plain_text:
        _mark_stanzas_by_length(lines, turns)


def _is_parted(book: Book, above: Line, line: Line) -> bool:
    if line.page != above.page and not book.is_plain_text:
        headings = [each for each in _lines_above(book, line) if not each.text.isdigit()]  # which may be the page's
        return any(phrases.is_part_heading(each.text) for each in headings)
    if line.is_set_apart or (line.space_above > 0.28 and phrases.ends_sentence(above.text)):
        return True
    if line.number == above.number + 1 or line.page != above.page:
        return False
    between = [each for each in _lines_above(book, line) if each.number > above.number]
    return any(each.is_set_apart or phrases.is_part_heading(each.text) for each in between)


def _lines_above(book: Book, line: Line) -> list[Line]:
    return [each for each in book.body(line.page) if each.number < line.number]


def _mark_stanzas_by_length(lines: Sequence[Line], turns: Sequence[tuple[Line, Line]]) -> None:
    """A turn of the page hides any space, and some spaces are slight, so the other stanzas' lengths must tell."""
    after_turn = {line: above for above, line in turns}
    starts = [place for place, line in enumerate(lines) if line.role != Role.VERSE or line in after_turn]
    runs = list(pairwise([*starts, len(lines)]))
    if len(runs) == len(turns) + 1:  # no space shows anywhere
        return
    usual, count = Counter(end - start for start, end in runs).most_common(1)[0]
    is_regular = count > 1 and count >= 0.5 * len(runs)
    stanza_start = 0
    for start, end in runs:
        line = lines[start]
        if line in after_turn:
            before = start - stanza_start
            if is_regular:
                is_new = before >= usual or (end - start == usual and before > 1)
            else:
                is_new = phrases.ends_sentence(after_turn[line].text) and min(before, end - start) > 2
            if is_new:
                line.role = Role.STANZA_START
        if line.role != Role.VERSE:
            stanza_start = start
        while is_regular and stanza_start + usual < end - 1 and lines[stanza_start + usual].space_above > _SLIGHT_SPACE:
            stanza_start += usual
            lines[stanza_start].role = Role.STANZA_START
