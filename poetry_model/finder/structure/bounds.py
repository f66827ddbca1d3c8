"""Where poems begin. Each gap in the verse is weighed by what stands in it, and by the habits of its book."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from rapidfuzz import fuzz

from poetry_model.finder import phrases
from poetry_model.finder.roles import Role
from poetry_model.finder.structure.book import Book, Line, clipped, weigh
from poetry_model.finder.structure.contents import Contents
from poetry_model.finder.structure.gaps import Gap
from poetry_model.finder.structure.headings import Titles

_CERTAIN = 9.0
_PAGES_PASSED_OVER = 2  # a plate, and its blank back
_SURE_TITLE = 2.5
_LONGEST_EPIGRAPH = 6  # lines
_QUOTE_MARKS = "\"'\u201c\u2018\xab"


@dataclass(eq=False)
class Boundary:
    """A gap with verse after it."""

    gap: Gap
    first: Line
    title: list[Line]
    title_odds: float
    odds: float = 0  # the log odds that a poem begins here


@dataclass(frozen=True)
class _Habits:
    """How a book sets its poems, as far as its surest titles show."""

    titles_poems: bool
    titles_in_capitals: bool
    opens_in_capitals: bool
    opens_on_new_page: bool
    text_top: float  # where the text of a full page begins and ends
    text_foot: float
    stanza_space: float
    head_uses: Counter[str]


def mark_poem_starts(book: Book, gaps: Sequence[Gap], contents: Contents) -> list[Boundary]:
    titles = Titles(book, contents)
    boundaries = [Boundary(gap, gap.first, *titles.best(gap.lines, gap.first)) for gap in gaps if gap.first]
    habits = _habits(book, boundaries)
    current: Boundary | None = None
    for boundary in boundaries:
        if current and _is_title_repeated(book, habits, boundary, current):
            boundary.title[0].role = Role.RUNNING_HEAD
            boundary.title = []
        elif head := _title_taken_for_head(book, habits, boundary):
            boundary.title = [head]
            boundary.title_odds = 1
        boundary.odds = _odds(book, habits, boundary)
        if contents.lists_first_line(boundary.first) and current and not _repeats_opening(boundary, current):
            boundary.odds += 5
        if current:
            boundary.odds = clipped(boundary.odds, _CERTAIN) + boundary.first.start_shift
        if current and _follows_epigraph(book, habits, boundary, current):
            _hand_over_title(book, current, boundary)
        if boundary.odds > 0:
            current = boundary
    for boundary in boundaries:
        if boundary.odds > 0:
            boundary.first.role = Role.POEM_START
            for line in boundary.title:
                line.role = Role.TITLE
    return boundaries


def _habits(book: Book, boundaries: Sequence[Boundary]) -> _Habits:
    titled = [each for each in boundaries if each.title_odds > _SURE_TITLE]
    bodies = [body for body in map(book.body, range(len(book.pages))) if len(body) > 7]
    tops = sorted(body[0].top for body in bodies)
    feet = sorted(max(line.bottom for line in body) for body in bodies)
    spaces = [each.first.space_above for each in boundaries if not each.gap.lines and each.first.is_set_apart]
    is_known = len(titled) > 4
    return _Habits(
        titles_poems=is_known and len(titled) > 0.05 * len({each.first.page for each in boundaries}),
        titles_in_capitals=is_known and fmean(phrases.is_in_capitals(each.title[0].text) for each in titled) > 0.8,
        opens_in_capitals=is_known and fmean(phrases.opens_in_capitals(each.first.text) for each in titled) > 0.5,
        opens_on_new_page=is_known and fmean(each.gap.turns_page for each in titled) > 0.85,
        text_top=tops[len(tops) // 4] if tops else 0,
        text_foot=feet[3 * len(feet) // 4] if feet else 0,
        stanza_space=median(spaces) if spaces else 1,
        head_uses=Counter(line.letters for line in book.lines if line.role == Role.RUNNING_HEAD),
    )


def _room_left(book: Book, habits: _Habits, last: Line) -> float:
    """How many more lines would have fitted on the page."""
    if book.is_plain_text:
        return 0
    return (habits.text_foot - max(line.bottom for line in book.body(last.page))) / book.pitch


def _is_title_repeated(book: Book, habits: _Habits, boundary: Boundary, current: Boundary) -> bool:
    """Whether the seeming title is only the current poem's, printed again at the head of a page."""
    if not (boundary.title and current.title and boundary.gap.last) or book.is_plain_text:
        return False
    line = boundary.title[0]
    is_same = fuzz.partial_ratio(line.letters, "".join(each.letters for each in current.title)) > 85
    if not is_same or any(len(each.letters) > 3 for each in book.pages[line.page] if each.number < line.number):
        return False
    opens_poem = phrases.opens_in_capitals(boundary.first.text) or _room_left(book, habits, boundary.gap.last) > 6
    return not opens_poem


def _title_taken_for_head(book: Book, habits: _Habits, boundary: Boundary) -> Line | None:
    """Two poems in a row may have one title. It is no running head if the page before was left partly empty."""
    last = boundary.gap.last
    heads = [line for line in boundary.gap.lines if line.page == boundary.first.page and line.role == Role.RUNNING_HEAD]
    if boundary.title or len(heads) != 1 or len(heads[0].letters) < 3 or re.search(r"\d", heads[0].text):
        return None
    [head] = heads
    if phrases.says_continued(head.text) or any(phrases.is_part_heading(line.text) for line in boundary.gap.lines[-1:]):
        return None
    if last is None:
        return head
    is_new_poem = _room_left(book, habits, last) > 6 or phrases.opens_in_capitals(boundary.first.text)
    is_rare = phrases.is_generic_title(head.text) or habits.head_uses[head.letters] < 3
    return head if is_new_poem and is_rare else None


def _repeats_opening(boundary: Boundary, current: Boundary) -> bool:
    """Whether the line is a refrain, which is also the poem's title or first line."""
    return any(
        fuzz.partial_ratio(boundary.first.letters, line.letters) > 80 for line in [current.first, *current.title]
    )


def _odds(book: Book, habits: _Habits, boundary: Boundary) -> float:
    gap = boundary.gap
    first = boundary.first
    last = gap.last
    if last is None:
        return _CERTAIN
    others = [line for line in gap.lines if line.role in {Role.OTHER, Role.AUTHOR}]
    prose = [line for line in others if phrases.is_sentence_like(line.text) and line.verse_logit < -2]
    if any(phrases.says_continued(line.text) for line in gap.lines if line.page == first.page) and len(prose) < 3:
        return -_CERTAIN
    if first.page - last.page > 2 * _PAGES_PASSED_OVER + 1 or len(prose) > 12:
        return _CERTAIN
    parts = _part_headings(boundary, others)
    has_title = bool(boundary.title)
    in_capitals = phrases.opens_in_capitals(first.text)
    room = _room_left(book, habits, last) if gap.turns_page else 0
    sink = (min(line.top for line in book.body(first.page)) - habits.text_top) / book.pitch if gap.turns_page else 0
    is_quoted = book.verse_share(last.page) < 0.5 and book.verse_share(first.page) < 0.5
    space = 0 if gap.turns_page or parts else max(line.space_above for line in [*gap.lines, first])
    other_verse = [line for line in book.pages[first.page] if line.is_verse and line is not first]
    usual_space = min((line.space_above for line in other_verse if line.is_set_apart), default=0)
    usual_space = max(usual_space, habits.stanza_space)
    odds = -0.8 + 0.35 * clipped(first.opening_logit - 2, 6)
    if has_title:
        is_unusual = habits.titles_in_capitals and not phrases.is_in_capitals(boundary.title[0].text)
        odds += clipped(boundary.title_odds, 6) + (-0.5 if is_unusual else 1)
    return odds + weigh(
        (len(prose) == 1, 1),
        (len(prose) > 1, 4),
        (prose and prose[-1].text.rstrip(" \u2014-").endswith(":"), 2),
        (is_quoted and any(len(line.letters) > 1 for line in others), 3),
        (any(line.role == Role.AUTHOR for line in others), 4),
        (any(line.role == Role.OTHER and phrases.is_date(line.text) for line in others[:2]), 2.5),
        (parts and not phrases.is_first_part(parts[-1].text), -2),
        (parts and phrases.is_first_part(parts[-1].text), 1.5),
        (not has_title and habits.titles_poems, -1),
        (in_capitals and not parts, 2.5 if habits.opens_in_capitals else 1),
        (habits.opens_in_capitals and not in_capitals, -1),
        (habits.opens_on_new_page and not gap.turns_page, -1),
        (room > 7 and not parts, 2),
        (sink > 3.5 and not parts and not book.is_plain_text, 2),
        (space > 1.5 * usual_space + 0.8, 2.5),
        (space > 2 * usual_space + 1, 1.5),
        (first.page - last.page > _PAGES_PASSED_OVER + 1, 2),
        (not phrases.ends_sentence(last.text), -1),
        (phrases.begins_small(first.text), -1),
    )


def _part_headings(boundary: Boundary, lines: list[Line]) -> list[Line]:
    """Such as a stanza's number. One above a title numbers the poem, and does not count."""
    if boundary.title_odds > 0 and boundary.title and boundary.title[-1] in lines:
        lines = lines[lines.index(boundary.title[-1]) + 1 :]
    return [line for line in lines if line.page == boundary.first.page and phrases.is_part_heading(line.text)]


def _verse_between(book: Book, start: Boundary, end: Boundary) -> list[Line]:
    page = book.pages[start.first.page]
    return [line for line in page if line.is_verse and start.first.number <= line.number < end.first.number]


def _follows_epigraph(book: Book, habits: _Habits, boundary: Boundary, current: Boundary) -> bool:
    """Whether the few lines of verse since the last title were quoted from elsewhere, and the poem begins only here."""
    if not current.title or boundary.first.page != current.first.page or boundary.title_odds > _SURE_TITLE:
        return False
    quoted = _verse_between(book, current, boundary)
    own = [line for line in book.pages[boundary.first.page] if line.is_verse and line.number >= boundary.first.number]
    if len(quoted) > _LONGEST_EPIGRAPH or len(own) < 2:
        return False
    between = [line for line in boundary.gap.lines if len(line.letters) > 2 and not phrases.is_part_heading(line.text)]
    size = median(line.type_size for line in quoted) / (median(line.type_size for line in own[:8]) or 1)
    has_source = any(
        line.role == Role.AUTHOR or line.text[0] in "\u2014-" or line.left > own[0].centre for line in between
    )
    is_first_stanza = phrases.opens_in_capitals(current.first.text) and habits.opens_in_capitals
    evidence = weigh(
        (has_source, 2),
        (len(quoted) == 1 and phrases.begins_like_subtitle(quoted[0].text), 1),
        (phrases.is_bracketed(quoted[0].text), 2),
        (size < 0.9, 2),
        (quoted[0].text[0] in _QUOTE_MARKS, 1),
        (phrases.opens_in_capitals(boundary.first.text) and not phrases.opens_in_capitals(current.first.text), 2),
        (any(phrases.is_first_part(line.text) for line in boundary.gap.lines), 2),
        (is_first_stanza, -3),
        (len(between) > 2, -2),
    )
    return evidence >= 3 or (evidence >= 2 and len(quoted) < 3)


def _hand_over_title(book: Book, epigraph: Boundary, boundary: Boundary) -> None:
    for line in _verse_between(book, epigraph, boundary) + boundary.gap.lines:
        line.role = Role.OTHER
    boundary.title = epigraph.title
    boundary.title_odds = epigraph.title_odds
    boundary.odds = min(epigraph.odds, 2)
    epigraph.title = []
    epigraph.odds = -_CERTAIN
