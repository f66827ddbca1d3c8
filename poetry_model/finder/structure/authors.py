"""The lines that name a poet: a signature below a poem, or a heading above it or on a page of its own."""

import re
from collections.abc import Sequence
from statistics import median

from poetry_model.finder import phrases
from poetry_model.finder.roles import Role
from poetry_model.finder.structure.book import Book, Line
from poetry_model.finder.structure.contents import Contents
from poetry_model.finder.structure.gaps import Gap

_DASH = re.compile(r"[\u2013\u2014-]")
_BY = re.compile(r"\W*by\b", re.IGNORECASE)
_HABIT = 3  # so many sure names in one kind of place show that the book puts its poets there


def mark_authors(book: Book, gaps: Sequence[Gap], contents: Contents) -> None:
    for gap in gaps:
        _mark_dated_heading(gap)
    for find in (_signature, _heading, _byline):
        found = [line for gap in gaps if (line := find(book, gap, contents))]
        sure = [line for line in found if phrases.name_evidence(line.text, book.vocabulary) > 1]
        is_habit = len(sure) >= _HABIT and len(sure) > 0.3 * len(found)
        if find is _byline and len({line.letters for line in found if _is_full_name(book, line)}) >= 2 * _HABIT:
            is_habit = True
        for line in found:
            is_announced = _BY.match(line.text) or (find is _signature and _DASH.match(line.text))
            is_enough = find is _signature or (find is _heading and len(sure) > 1)
            if is_habit or is_announced or (is_enough and line in sure):
                line.role = Role.AUTHOR


def _could_be_name(book: Book, line: Line) -> bool:
    if line.role != Role.OTHER or phrases.is_part_heading(line.text) or phrases.is_bracketed(line.text):
        return False
    return phrases.name_evidence(line.text, book.vocabulary) > 0


def _is_full_name(book: Book, line: Line) -> bool:
    words = phrases.WORD.findall(line.text)
    return len(words) > 1 and not any(map(book.vocabulary.is_common_word, words))


def _is_heading(line: Line) -> bool:
    is_capitalised = phrases.is_in_capitals(line.text) or phrases.is_in_title_case(line.text) or line.title_logit > 0
    is_aside = phrases.is_bracketed(line.text) or phrases.is_date(line.text) or phrases.is_part_heading(line.text)
    return (
        line.role == Role.OTHER
        and is_capitalised
        and not is_aside
        and len(line.letters) > 1
        and not _BY.match(line.text)
    )


def _mark_dated_heading(gap: Gap) -> None:
    """Above a title, a line with the dates of a life names a poet, or else the line before it does."""
    lines = [line for line in gap.lines if line.role == Role.OTHER][-12:]
    for place, line in enumerate(lines):
        if gap.first and phrases.is_life_dates(line.text) and any(map(_is_heading, lines[place + 1 : place + 3])):
            has_name = phrases.is_in_title_case(phrases.bare_name(line.text)) and len(line.letters) > 10
            name = line if has_name or not place else lines[place - 1]
            is_below_title = place > 1 and _is_heading(lines[place - 2]) and lines[place - 2].title_logit > 0
            is_name = len(name.letters) > 4 and len(name.text) < 50 and not phrases.is_sentence_like(name.text)
            if is_name and not is_below_title and not phrases.is_bracketed(name.text) and _has_no_small_word(name):
                name.role = Role.AUTHOR


def _has_no_small_word(line: Line) -> bool:
    return phrases.GRAMMATICAL_WORDS.isdisjoint(
        word for word in line.text.lower().split() if len(word) > 1 and word != "of"
    )


def _signature(book: Book, gap: Gap, _: Contents) -> Line | None:
    """A name just below the verse, set to the right or nearer to that verse than to whatever follows."""
    if gap.last is None:
        return None
    below = [line for line in gap.lines if line.page == gap.last.page and line.role != Role.RUNNING_HEAD]
    verse = [line for line in book.pages[gap.last.page] if line.is_verse and line.number <= gap.last.number][-8:]
    for line in below[:2]:
        if line.opens_column or _BY.match(line.text) or not _could_be_name(book, line):
            continue
        following = [each for each in book.body(line.page) if each.number > line.number and each.role != Role.NOTE]
        is_to_the_right = line.left > median(each.centre for each in verse) - 2
        is_nearer = not following or following[0].space_above > line.space_above + 0.5
        is_above_verse = bool(following) and following[0].is_verse
        if is_above_verse and not (is_to_the_right and is_nearer) and not _DASH.match(line.text):
            return None
        if is_to_the_right or _DASH.match(line.text):
            return line
        if is_nearer and (following or not book.is_plain_text or line.space_above < 1.5):
            return line
    return None


def _heading(book: Book, gap: Gap, contents: Contents) -> Line | None:
    """A name above a title, or alone on a page before it."""
    if gap.first is None:
        return None
    near = [line for line in gap.lines if gap.first.page - line.page <= 3 and line.page not in contents.pages]
    for line in near:
        if not _could_be_name(book, line) or (line.page != gap.first.page and len(book.body(line.page)) > 3):
            continue
        above = [each for each in near if each.page == line.page and each.number < line.number]
        below = near[near.index(line) + 1 :]
        if any(map(_is_heading, above)) or (line.page == gap.first.page and contents.lists_on_its_page(line)):
            continue
        evidence = phrases.name_evidence(line.text, book.vocabulary)
        titles = [each for each in below if _is_heading(each) and not phrases.begins_small(each.text)]
        if any(evidence > 1 or phrases.name_evidence(each.text, book.vocabulary) < 2 for each in titles):
            return line
    return None


def _byline(book: Book, gap: Gap, _: Contents) -> Line | None:
    """A name between a title and the verse."""
    if gap.first is None:
        return None
    above = [line for line in gap.lines if line.page == gap.first.page][-5:]
    for place, line in enumerate(above):
        if _could_be_name(book, line) and _BY.match(line.text):
            return line
        if _could_be_name(book, line) and any(map(_is_heading, above[:place])):
            is_title = phrases.ends_in_mid_phrase(above[place - 1].text) or any(map(_is_heading, above[place + 1 :]))
            if not is_title:
                return line
    return None
