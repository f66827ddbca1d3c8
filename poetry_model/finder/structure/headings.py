"""Titles, told from the subtitles, dedications, numbers and speakers' names that also stand above verse."""

import re
from collections import Counter
from collections.abc import Sequence

from poetry_model.finder import phrases
from poetry_model.finder.roles import Role
from poetry_model.finder.structure.book import Book, Line, clipped, weigh
from poetry_model.finder.structure.contents import Contents
from poetry_model.ocr_quality import ocr_quality

_LONGEST_TITLE = 75  # characters in a line
_FURTHEST = 40  # lines above the verse, which is room for an editor's headnote
_YEAR = re.compile(r"(1[5-9]|20)\d\d\.?")
_NEVER_TITLES = (phrases.is_numbered_part, phrases.says_continued, phrases.is_life_dates, phrases.heads_prose)


class Titles:
    def __init__(self, book: Book, contents: Contents) -> None:
        self._book = book
        self._contents = contents
        self._uses = Counter((line.letters, line.page // 4) for line in book.lines if line.role == Role.OTHER)

    def best(self, gap: Sequence[Line], first: Line) -> tuple[list[Line], float]:
        """The title's lines, among those above a first line of verse, and the log odds that they are a title."""
        lines = [line for line in gap if line.role == Role.OTHER and first.page - line.page <= 2][-_FURTHEST:]
        scores = [
            self._score(line) + self._nearness(line, lines[place + 1 :], first) for place, line in enumerate(lines)
        ]
        if not lines or max(scores) < -1:
            return [], -1
        # Subtitles follow a title, so the first good candidate wins, unless it is the title of a whole section.
        good = [place for place, score in enumerate(scores) if score > 0 and score >= max(scores) - 3]
        place = good[0] if good else scores.index(max(scores))
        while place and scores[place - 1] > -2 and _leads_into(lines[place - 1], lines[place]):
            place -= 1
        title = self._whole_title(lines, place)
        for later, score in enumerate(scores):
            if score > 0 and later >= place + len(title) and self._outranks(lines[later], lines[later - 1], title[0]):
                place = later
                title = self._whole_title(lines, place)
        return title, max(scores)

    def _score(self, line: Line) -> float:
        text = line.text
        body = self._book.body(line.page)
        place = body.index(line)
        if _YEAR.fullmatch(text):  # a title if it is nearer to the verse below, and otherwise the date of the last poem
            below = body[place + 1 : place + 2]
            is_nearer = below and below[0].is_verse and (place == 0 or line.space_above > below[0].space_above + 0.5)
            return 2 if is_nearer else -9
        if len(text) > _LONGEST_TITLE or len(line.letters) < 2 or line.page in self._contents.pages:
            return -9
        if any(test(text) for test in _NEVER_TITLES):
            return -9
        if phrases.is_part_heading(text) and not self._contents.lists(line):
            return -9
        has_room = (
            place == 0 or line.space_above > 0.25 or line.opens_column or phrases.is_numeral(body[place - 1].text)
        )
        in_capitals = phrases.is_in_capitals(text)
        is_listed = self._contents.lists(line)
        return (0.15 if self._book.is_plain_text else 0.4) * clipped(line.title_logit, 7) + weigh(
            (in_capitals, 2),
            (phrases.is_in_title_case(text) and not in_capitals, 1.5),
            (line.type_size > (1.75 if in_capitals else 1.35) and len(text) > 5, 1.5),
            (self._book.is_plain_text and line.is_set_apart and len(text) < 50, 2),
            (is_listed, 2.5),
            (is_listed and self._contents.lists_on_its_page(line), 2),
            (line.space_above > 1 or place == 0, 0.7),
            (not has_room, -1.5),
            (phrases.is_sentence_like(text) and not is_listed, -1.5),
            (phrases.begins_small(text) and not in_capitals, -2),
            (phrases.is_bracketed(text), -3),
            (phrases.is_date(text) and not is_listed, -2),
            (text.endswith((":", "\u2014")) and not is_listed, -2),
            (text.startswith(("\u2014", "-")), -3),
            ((ocr_quality(text) or 0) < 0.5, -1.5),
            (len(line.letters) < 4 and not is_listed, -1),
            (self._is_speaker(line) and not is_listed, -4),
            (phrases.is_stage_direction(text), -4),
        )

    def _nearness(self, line: Line, between: Sequence[Line], first: Line) -> float:
        """A title may stand above a note on its poem, but not above an essay that happens to quote some verse."""
        prose = sum(phrases.is_sentence_like(each.text) for each in between)
        stands_out = phrases.is_in_capitals(line.text) or line.centre > first.left + 10
        is_quotation = not first.text[0].isalpha() or self._book.verse_share(first.page) < 0.3
        return weigh(
            (not between and first.space_above < 0.25 and line.page == first.page and not stands_out, -2),
            (prose and between[-1].text.rstrip(" \u2014-").endswith(":") and is_quotation, -4),
            (prose > 4, -2),
            (prose > 1 and is_quotation, -9 if prose > 3 else -2),
            (line.page != first.page, -2.5),
        )

    def _is_speaker(self, line: Line) -> bool:
        """Whether it recurs within a few pages, as the names in a dialogue do."""
        nearby = sum(self._uses[line.letters, line.page // 4 + step] for step in (-1, 0, 1))
        return nearby > 2 and not phrases.is_generic_title(line.text)

    def _outranks(self, line: Line, previous: Line, above: Line) -> bool:
        """Whether this line is the poem's title, and the one above it heads a section or the book."""
        if line.page != above.page:
            return not (phrases.is_bracketed(line.text) or self._contents.lists_on_its_page(above))
        if _leads_into(previous, line):
            return False
        if line.space_above > 1.5 and line.title_logit > max(3, above.title_logit + 5):
            return True
        is_numbered = phrases.without_numbering(line.text) != line.text or phrases.is_numeral(previous.text)
        if self._contents.lists(line) and (is_numbered or not self._contents.lists_on_its_page(above)):
            return is_numbered or not self._contents.lists(above) or self._contents.lists_on_its_page(line)
        is_plain = phrases.is_in_capitals(line.text) and not phrases.begins_like_subtitle(line.text)
        return is_plain and line.space_above > 1.5 and not self._contents.lists(above)

    def _whole_title(self, lines: Sequence[Line], place: int) -> list[Line]:
        title = [lines[place]]
        for line in lines[place + 1 : place + 5]:
            if not self._runs_on(title[-1], line):
                break
            title.append(line)
        return title

    def _runs_on(self, above: Line, line: Line) -> bool:
        if line.page != above.page or line.space_above > 1.2 or len(line.text) > _LONGEST_TITLE:
            return False
        if phrases.is_part_heading(line.text) or phrases.is_bracketed(line.text) or len(line.letters) < 2:
            return False
        if phrases.ends_in_mid_phrase(above.text) and not self._contents.lists_on_its_page(above):
            return True
        if phrases.is_in_capitals(above.text) != phrases.is_in_capitals(line.text):
            return False
        is_same_type = line.type_size > 0.85 * above.type_size
        if is_same_type and self._contents.lists_as_one(above, line):
            return True
        is_long = above.width > 30 and above.text[-1] not in ".!?"
        return is_same_type and is_long and (phrases.is_in_capitals(line.text) or not line.is_set_apart)


def _leads_into(above: Line, line: Line) -> bool:
    """Whether a heading in capitals has not ended by the end of its line."""
    if above.page != line.page or not phrases.is_in_capitals(above.text) or phrases.is_part_heading(above.text):
        return False
    return above.text[-1] in ",;" or (line.space_above < 0.25 and above.text[-1] not in ".!?")
