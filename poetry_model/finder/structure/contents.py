"""The table of contents, which says what the titles are and on which pages they stand."""

import re
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from poetry_model.finder import phrases
from poetry_model.finder.structure.book import Book, Line
from poetry_model.finder.structure.running_heads import PageNumbers

_HEADING = re.compile(r"contents|^index(of(titles|poems|firstlines))?$")
_ENDS_IN_NUMBER = re.compile(r"\b(\d{1,4})\W*$")
_AFTER_TITLE = re.compile(r"(?:\s*[.\u2022\xb7]){2,}| \(")  # leaders, or a subtitle
_ALIKE = 84  # per cent
_LONG_TITLE = 14  # letters, which are enough to know an entry by its beginning
_FIRST_WORDS = 20  # letters


@dataclass(frozen=True)
class _Entry:
    letters: str
    page_number: int | None


class Contents:
    def __init__(self, book: Book, numbers: PageNumbers) -> None:
        self._numbers = numbers
        self.pages: set[int] = set()
        for place, page in enumerate(book.pages):
            if _is_contents(page, follows_contents=place - 1 in self.pages):
                self.pages.add(place)
        self._entries = [_entry(line) for place in sorted(self.pages) for line in book.pages[place]]
        self._titles = [entry.letters for entry in self._entries]
        self._beginnings = {title[:_FIRST_WORDS] for title in self._titles}

    def lists(self, line: Line) -> bool:
        return bool(self._entries_like(line))

    def lists_on_its_page(self, line: Line) -> bool:
        return any(entry.page_number in self._numbers.of(line.page) for entry in self._entries_like(line))

    def lists_as_one(self, first: Line, second: Line) -> bool:
        """Whether an entry is these two lines together."""
        joined = phrases.letters_of(phrases.without_numbering(first.text)) + second.letters
        whole = process.extractOne(joined, self._titles, scorer=fuzz.ratio, score_cutoff=_ALIKE)
        alone = process.extractOne(first.letters, self._titles, scorer=fuzz.ratio)
        return bool(whole and alone and whole[1] > alone[1])

    def lists_first_line(self, line: Line) -> bool:
        """Whether a poem is listed by this line of verse, which may be cut short."""
        return len(line.letters) >= _FIRST_WORDS and line.letters[:_FIRST_WORDS] in self._beginnings

    def _entries_like(self, line: Line) -> list[_Entry]:
        letters = phrases.letters_of(phrases.without_numbering(line.text))
        if len(letters) < 2 or line.page in self.pages:
            return []
        alike = process.extract(letters, self._titles, scorer=fuzz.ratio, score_cutoff=_ALIKE, limit=None)
        entries = [self._entries[place] for _, _, place in alike]
        if len(letters) >= _LONG_TITLE:  # an entry may go on to name the poet
            entries += [entry for entry in self._entries if entry.letters.startswith(letters)]
        return entries


def _is_contents(page: list[Line], follows_contents: bool) -> bool:
    if any(_HEADING.search(line.letters) and len(line.letters) < 24 for line in page[:4]):
        return True
    return follows_contents and sum(bool(_ENDS_IN_NUMBER.search(line.text)) for line in page) > 0.4 * len(page)


def _entry(line: Line) -> _Entry:
    text = phrases.without_numbering(line.text)[:120]
    match = _ENDS_IN_NUMBER.search(text)
    title = _AFTER_TITLE.split(text)[0]
    return _Entry(phrases.letters_of(title), int(match[1]) if match else None)
