"""Telling the pages of several books apart by their names, as in emma_001 and walden_001."""

import re
from collections import Counter

from more_itertools import map_reduce

from formats.books.files import SourceFile
from formats.books.folders import without_kind_words
from formats.file_names import last_number, name_shape

_FROM_THE_LAST_NUMBER = re.compile(r"[0-9]+[^0-9]*$")
_LETTERS = re.compile(r"[^\W\d_]+")
# Parts of a book, and what cameras and people call a page.
_NO_TITLE = re.compile(
    r"front(matter)?|back(matter)?|body|main|covers?|title|prelims?|preface|intro(duction)?|contents|toc|index"
    r"|appendix|notes?|plates?|fig(ure)?|maps?|inserts?|blank|chap(ter)?|leaf|fol(io)?|sheet|recto|verso|seite"
    r"|dsc[fn]?|pxl|pict?|photo|out(put)?|transcript(ion)?"
)


def series_of(file: SourceFile) -> str:
    """The part of a file's name before its page number, without words such as "scan" or "page"."""
    number = _FROM_THE_LAST_NUMBER.search(file.stem)
    return without_kind_words(file.stem[: number.start()]) if number else ""


def series_name(files: list[SourceFile]) -> str:
    """The name of the series, if all the files are of one. Otherwise it is empty."""
    names = {series_of(file) for file in files}
    return names.pop() if len(names) == 1 else ""


def _title_in(series: str) -> str:
    """The words that may be a book's title."""
    return " ".join(word for word in _LETTERS.findall(series.casefold()) if _may_be_title(word))


def _may_be_title(word: str) -> bool:
    is_abbreviation = len(word) < 3 and word.isascii()
    return not is_abbreviation and not _NO_TITLE.fullmatch(word)


def split_by_series(files: list[SourceFile]) -> list[list[SourceFile]]:
    """The files of each book. They are all one book's, unless their names show two or more titles or volumes."""
    by_title = map_reduce(files, lambda file: _title_in(series_of(file)))
    if len(by_title.keys() - {""}) < 2:
        return _split_by_volume(files)
    return [volume for same in by_title.values() for volume in _split_by_volume(same)]


def _split_by_volume(files: list[SourceFile]) -> list[list[SourceFile]]:
    """Series that differ only by a number, as vol1_001 and vol2_001, are books if their page numbers repeat."""
    by_series = map_reduce(files, lambda file: series_of(file).casefold())
    uses: Counter[tuple[str, int | None]] = Counter()
    for series, same in by_series.items():
        numbers = {last_number(file.stem) for file in same}
        if len(numbers) > 1:
            uses.update((name_shape(series), number) for number in numbers)
    repeated = sum(count > 1 for count in uses.values())
    return list(by_series.values()) if repeated > 1 else [files]
