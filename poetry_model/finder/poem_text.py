"""A poem's text as a reader wants it: whole lines and words, in stanzas, without what the printer added."""

import re
from collections import Counter
from collections.abc import Container, Sequence

from formats.lines import PageLines
from poetry_model.finder.drop_capitals import mend_opening
from poetry_model.finder.phrases import WORD, Vocabulary
from poetry_model.finder.roles import VERSE_ROLES, Place, Role

_LINE_NUMBER = re.compile(r"^\[?(\d{0,3}[05])\]? (?=\D)|(?<=\D) \[?(\d{0,3}[05])\]?$")
_MISREAD_NUMBER = r"(?:\d{2,3}|[56]|[lIi1-9][oO]{1,2}|[lIi1-9][lIioO0-9]?[05]|\d[S$])"
_MISREAD_LINE_NUMBER = re.compile(rf"^\[\w{{1,3}}\] |^\d{{1,2}}[05oO] | \[?{_MISREAD_NUMBER}\]?\.?$")
_NUMBERED_BOOK = 8  # lines with a number in the margin
_STANZA_NUMBER = re.compile(r"(?:\d{1,2}[.)]?|[IVX]{1,5}\.) (?=\W?[A-Z])")
_NOTE_MARK = re.compile(r"(?<=[\w.,;:!?'\"\u201d\u2019]) ?[*\u2020\u2021\xb9\xb2\xb3\u2074-\u2079](?=\s|$)")
_NOTE_NUMBER = re.compile(r"(?<=[a-z]{2})([.,;:!?]?)[1-9^](?=\s|$)")
_SPECK = "|\u25a0\u2022^~_\\"
_SPECKS = re.compile(f"^(?:[{re.escape(_SPECK)}]+ )+|(?: [{re.escape(_SPECK)}]+)+$")
_TYPED_BREAK = re.compile(r"(?<=\S) /// (?=\S)")  # typed by a person, where the OCR missed a line or joined two
_BROKEN_WORD = re.compile(r"([^\W\d_]+)[-\xac\u2010]$")

# They can pass for words: "less" is one, and the others are counted wherever a word is broken before them.
_SUFFIXES = frozenset({"less", "lessly", "lessness", "ness", "ment", "ments", "tion", "tions", "sion", "sions", "ings"})


class TextCleaner:
    """It knows the words of one book, and whether the book numbers its lines.

    It makes no guess at the OCR's errors in the lines that people have `corrected`.
    """

    def __init__(
        self, pages: Sequence[PageLines], roles: Sequence[Sequence[Role]], corrected: Container[Place] = ()
    ) -> None:
        self._corrected = corrected
        self._pages = pages
        self._roles = roles
        self._vocabulary = Vocabulary(text for page in pages for text in page.texts)
        verse = [
            text
            for page, its_roles in zip(pages, roles, strict=True)
            for text, role in zip(page.texts, its_roles, strict=True)
            if role in VERSE_ROLES
        ]
        numbered = sum(bool(_line_number(text)) for text in verse)
        self._numbers_lines = numbered >= max(_NUMBERED_BOOK, len(verse) / 40)

    def title(self, places: Sequence[Place]) -> str:
        title = ""
        for place in places:
            text = self._printed(place)
            title = self._joined(title, text) if title else text
        return title

    def verse(self, places: Sequence[Place]) -> str:
        """With an empty line between stanzas."""
        roles = [self._roles[page][line] for page, line in places]
        texts = self._without_line_numbers(places, roles)
        texts = _without_stanza_numbers(texts, roles)
        lines = [texts[0]]
        for text, role in zip(texts[1:], roles[1:], strict=True):
            if role == Role.TURN_OVER:
                lines[-1] = self._joined(lines[-1], text if "]" in text else text.lstrip("["))
            else:
                lines += ["", text] if role == Role.STANZA_START else [text]
        if places[0] not in self._corrected:
            mended = mend_opening(lines[:2], self._vocabulary, self._has_room_for_initial(places))
            later = [place for place, role in zip(places[1:], roles[1:], strict=True) if role != Role.TURN_OVER]
            count = 1 if later and later[0] in self._corrected else 2
            lines[:count] = mended[:count]
        return _TYPED_BREAK.sub("\n", "\n".join(lines))

    def _printed(self, place: Place) -> str:
        """The line without specks in its margins, or the marks that refer to its page's notes."""
        printed = self._pages[place.page].texts[place.line]
        if place in self._corrected:
            return printed
        text = _SPECKS.sub("", printed) if printed[0] in _SPECK or printed[-1] in _SPECK else printed
        if Role.NOTE in self._roles[place.page]:
            text = _NOTE_NUMBER.sub(r"\1", _NOTE_MARK.sub("", text))
        return text or printed

    def _without_line_numbers(self, places: Sequence[Place], roles: Sequence[Role]) -> list[str]:
        texts = [self._printed(place) for place in places]
        offsets = _line_number_offsets(texts, roles)
        # A number is the printer's if it counts the poem's lines, or keeps step with another.
        in_step = {offset for offset, count in Counter(offsets.values()).items() if offset == 0 or count > 1}
        for row, (place, text) in enumerate(zip(places, texts, strict=True)):
            if place in self._corrected:
                if offsets.get(row) in in_step:
                    texts[row] = _LINE_NUMBER.sub("", text, count=1)
            elif self._numbers_lines:
                texts[row] = _MISREAD_LINE_NUMBER.sub("", _LINE_NUMBER.sub("", text)) or text
            elif in_step:
                texts[row] = _LINE_NUMBER.sub("", text)
        return texts

    def _joined(self, start: str, rest: str) -> str:
        broken = _BROKEN_WORD.search(start.rpartition(" ")[2])
        ending = WORD.match(rest)
        if not (broken and ending):
            return f"{start} {rest}"
        count = self._vocabulary.count
        if count(broken[1] + ending[0]):
            return start[:-1] + rest
        if ending[0] in _SUFFIXES and not self._vocabulary.has(f"{broken[1]}-{ending[0]}"):
            return start[:-1] + rest
        # Each half is counted once where it stands, so a word in its own right is counted more often.
        are_words = min(len(broken[1]), len(ending[0])) > 3 and count(broken[1]) > 1 and count(ending[0]) > 1
        is_name = ending[0].istitle()
        is_compound = are_words or is_name or self._vocabulary.has(f"{broken[1]}-{ending[0]}")
        return start + rest if is_compound else start[:-1] + rest

    def _has_room_for_initial(self, places: Sequence[Place]) -> bool:
        """Whether the first two lines are set in, beside a large initial that the OCR passed over."""
        page = self._pages[places[0].page]
        lines = [place.line for place in places[:12] if place.page == places[0].page]
        if len(lines) < 4:
            return False
        left, _, right, _ = page.boxes[lines[0]]
        character = (right - left) / len(page.texts[lines[0]])
        return bool(page.boxes[lines[:2], 0].min() > page.boxes[lines[2:], 0].min() + 2 * character)


def _line_number(text: str) -> re.Match[str] | None:
    could_have_one = text[-1:] in "05]" or text[:1] in "[123456789"  # which spares most lines the search
    return _LINE_NUMBER.search(text) if could_have_one else None


def _line_number_offsets(texts: Sequence[str], roles: Sequence[Role]) -> dict[int, int]:
    """By the row of each line that bears a number, how far that number is ahead of the count of the poem's lines."""
    offsets = {}
    count = 0
    for row, (text, role) in enumerate(zip(texts, roles, strict=True)):
        if role != Role.TURN_OVER:
            count += 1
        if match := _line_number(text):
            offsets[row] = int(match[1] or match[2]) - count
    return offsets


def _without_stanza_numbers(texts: list[str], roles: Sequence[Role]) -> list[str]:
    """Hymns are often printed with a number in front of each stanza's first line."""
    starts = [place for place, role in enumerate(roles) if role in {Role.POEM_START, Role.STANZA_START}]
    numbered = [place for place in starts if _STANZA_NUMBER.match(texts[place])]
    if len(numbered) < 2 or 2 * len(numbered) < len(starts):
        return texts
    return [text.partition(" ")[2] if place in numbered else text for place, text in enumerate(texts)]
