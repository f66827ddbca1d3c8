"""Inferring printed page numbers from the numbers at the heads and feet of a book's pages.

A number counts only as part of a run: pages whose numbers rise in step with their places in the book. A page inside a
run gets its number even if the printer left it off or the OCR misread it. A page that is in doubt gets none.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from more_itertools import split_when, triplewise

from formats.lines import PageLines
from formats.printed_numbers import Numeral, Style

_EDGE_LINES = 3  # at the head and at the foot, apart from specks and the scanner's marks
_TEXT_PAGE_WORDS = 25  # a page with fewer may be a plate or its blank back
_LONGEST_GAP = 16  # pages between two sightings of one run
_FEWEST_SIGHTINGS = 3
_COST_OF_PLATES = 1.2  # these are in sightings: how many a change of run must win
_COST_OF_RESTART = 2.4
_MOST_PLATES = 8
_LONG_RUN = 30
_LEAST_AGREEMENT = 0.9

_SCANNERS_MARK = re.compile(
    r"\W*(digiti[sz]ed|hosted) by\b|.{0,12}\bgoogle\W*$|univ calif|original from", re.IGNORECASE
)
_COUNTS_SOMETHING_ELSE = re.compile(
    r"\b(chap(ter|itre)?|kapitel|canto|book|part|vol(ume)?|no|nr|sonnet|psalm|hymn|ode|song|poem|lesson|letter|plate"
    r"|fig(ure)?|table|act|scene|section|stanza|day)\W*$",
    re.IGNORECASE,
)
_DIGIT_LOOK_ALIKES = str.maketrans("IilOoS", "111005")
_SPACED_DIGITS = re.compile(r"^(\d) (?=\d{1,2}\b)|(?<= \d) (?=\d{1,2}$)")
_WORD = re.compile(r"[^\W\d]{3,}")
_PIECE = re.compile(r"[^\W_]+")


class _Run(NamedTuple):
    is_arabic: bool
    offset: int  # a page's number, less its place in the book


@dataclass(frozen=True, eq=False)
class _Sighting:
    """Something on a page that may be its number."""

    place: int
    numeral: Numeral
    weight: float

    @cached_property
    def run(self) -> _Run:
        return _Run(self.numeral.style is Style.ARABIC, self.numeral.value - self.place)

    def number_at(self, place: int) -> str:
        return str(self.numeral + (place - self.place)).lower()


def infer_numbers(pages: Iterable[PageLines]) -> list[str]:
    """The printed number of each page, or "" where it cannot be told."""
    sightings = []
    has_text = []
    is_plain_text = False
    for place, page in enumerate(pages):
        sightings.append(_sightings(page, place))
        is_plain_text |= page.is_plain_text
        has_text.append(len(_WORD.findall(" ".join(page.texts[:60]))) >= _TEXT_PAGE_WORDS)
    runs = _trusted_runs(_best_chain(sightings))
    numbers = [""] * len(has_text)
    if is_plain_text and not _keeps_printed_pages(runs, sum(has_text)):
        return numbers
    last = None
    for run in runs:
        for place in range(run[0].place, run[-1].place + 1):
            numbers[place] = run[0].number_at(place)
        for place, number in _numbers_before(run[0], last, has_text):
            numbers[place] = number
        last = run[-1]
    return numbers


def combine_numbers(stated: list[str], inferred: list[str]) -> list[str]:
    """The numbers that a book's files state, with inferred ones for the other pages unless the two are at odds."""
    pairs = list(zip(stated, inferred, strict=True))
    agreements = [ours == theirs.lower() for theirs, ours in pairs if theirs and ours]
    if sum(agreements) >= _LEAST_AGREEMENT * len(agreements):
        taken = {number.lower() for number in stated}
        return [theirs or ("" if ours in taken else ours) for theirs, ours in pairs]
    # Many libraries label their scans 1, 2, 3 from the cover on.
    counts_scans = stated == [str(place + 1) for place in range(len(stated))]
    return inferred if counts_scans and 2 * sum(agreements) < len(agreements) else stated


def _sightings(page: PageLines, place: int) -> list[_Sighting]:
    from_the_top = (page.texts[line].strip() for line in np.argsort(page.boxes[:, 1], kind="stable"))
    lines = [text for text in from_the_top if _PIECE.search(text)]
    lines = [text for text in lines[:8] + lines[8:][-8:] if not _SCANNERS_MARK.match(text)]
    weights: dict[Numeral, float] = {}
    for edge in (lines, lines[::-1]):
        depth = 0
        for text in edge:
            for numeral, weight in _numerals(text):
                weights[numeral] = max(weights.get(numeral, 0), weight * (1 if depth < 2 else 0.6))
            depth += len(text) > 3
            if depth == _EDGE_LINES:
                break
    return [_Sighting(place, numeral, weight) for numeral, weight in weights.items()]


def _numerals(line: str) -> Iterator[tuple[Numeral, float]]:
    """What the first and last words of a line could be as numbers, and how much each reading counts."""
    for text in dict.fromkeys((line, _SPACED_DIGITS.sub(lambda found: found[1] or "", line))):
        words = list(_PIECE.finditer(text))
        for word in dict.fromkeys((words[0], words[-1])):
            if _COUNTS_SOMETHING_ELSE.search(text[max(0, word.start() - 14) : word.start()]):
                continue
            yield from _readings(word[0])


def _readings(word: str) -> Iterator[tuple[Numeral, float]]:
    spellings = {word: 1.0}
    if len(word) > 1:
        spellings.setdefault(word.translate(_DIGIT_LOOK_ALIKES), 0.7)
    if word[1:].islower():
        spellings.setdefault(word.replace("I", "l"), 0.7)  # Ixvi
    for spelling, weight in spellings.items():
        numeral = Numeral.parse(spelling)
        if numeral and numeral.style is not Style.FOLIO:
            yield numeral, weight if numeral.style is Style.ARABIC else 0.9 * weight


def _are_near(one: _Sighting, other: _Sighting) -> bool:
    """Whether a few plates or missing leaves would explain the difference between their runs."""
    return one.run.is_arabic == other.run.is_arabic and abs(one.run.offset - other.run.offset) <= _MOST_PLATES


def _cost_of_step(before: _Sighting, after: _Sighting) -> float:
    if after.place - before.place > _LONGEST_GAP or not _are_near(before, after):
        return _COST_OF_RESTART
    return 0 if before.run == after.run else _COST_OF_PLATES


def _best_chain(pages: list[list[_Sighting]]) -> list[_Sighting]:
    """At most one sighting from each page: the most weight for the fewest changes of run (Viterbi's algorithm)."""
    scores: dict[_Sighting | None, float] = {None: 0}
    previous: dict[_Sighting, _Sighting | None] = {}
    latest: dict[_Run, _Sighting] = {}  # of each run that may still go on
    best = None
    for place, sightings in enumerate(pages):
        latest = {run: last for run, last in latest.items() if place - last.place <= _LONGEST_GAP}
        for sighting in sightings:
            ways: dict[_Sighting | None, float] = {best: scores[best] - _COST_OF_RESTART}
            ways |= {last: scores[last] - _cost_of_step(last, sighting) for last in latest.values()}
            previous[sighting] = max(ways, key=ways.__getitem__)
            scores[sighting] = ways[previous[sighting]] + sighting.weight
        latest |= {sighting.run: sighting for sighting in sightings}
        best = max([best, *sightings], key=scores.__getitem__)
    chain = []
    while best:
        chain.append(best)
        best = previous[best]
    return chain[::-1]


def _trusted_runs(chain: list[_Sighting]) -> list[list[_Sighting]]:
    runs = list(split_when(chain, lambda before, after: _cost_of_step(before, after) > 0))
    runs = [run for run in runs if _is_more_than_chance(run)]
    strays = [run for before, run, after in triplewise(runs) if _is_stray(before[-1], run[0], after[0])]
    runs = [run for run in runs if run not in strays]
    # Poems and stanzas have Roman numerals in capitals too, so those count only before the Arabic numbers begin.
    body = next((run[0].place for run in runs if run[0].numeral.style is Style.ARABIC), 0)
    return [run for run in runs if run[0].place < body or not _is_in_capitals(run)]


def _keeps_printed_pages(runs: list[list[_Sighting]], text_pages: int) -> bool:
    """Plain text may have been cut into pages by length. Its numbers then fall at an edge only now and then."""
    in_long_runs = sum(len(run) for run in runs if len(run) >= min(_LONG_RUN, text_pages / 2))
    return 2 * in_long_runs >= text_pages


def _is_more_than_chance(run: list[_Sighting]) -> bool:
    """Specks are often read as single digits, so a short run of those must have no gap."""
    if len(run) < _FEWEST_SIGHTINGS:
        return False
    has_no_gap = run[-1].place - run[0].place < len(run)
    return has_no_gap or len(run) > _FEWEST_SIGHTINGS or len(str(run[-1].numeral)) > 1


def _is_stray(before: _Sighting, sighting: _Sighting, after: _Sighting) -> bool:
    """Whether the numbering goes on around it, as when the OCR reads pages 30 to 39 as 80 to 89."""
    return _are_near(before, after) and not _are_near(before, sighting) and not _are_near(sighting, after)


def _is_in_capitals(run: list[_Sighting]) -> bool:
    return 2 * sum(each.numeral.style is Style.CAPITAL_ROMAN for each in run) > len(run)


def _numbers_before(first: _Sighting, last: _Sighting | None, has_text: list[bool]) -> list[tuple[int, str]]:
    """Numbers for the pages between the last sighting of one run and the first of the next."""
    gap = range(last.place + 1 if last else 0, first.place)
    if last and last.run.is_arabic == first.run.is_arabic and first.numeral.value > last.numeral.value:
        # The run was broken by plates. If the pages of text are as many as the missing numbers, they have them.
        text_pages = [place for place in gap if has_text[place]]
        if len(text_pages) != first.numeral.value - last.numeral.value - 1:
            return []
        return [(place, last.number_at(last.place + step)) for step, place in enumerate(text_pages, start=1)]
    # The opening page of a text has no running head.
    opening = first.place - 1
    if opening in gap and has_text[opening] and first.numeral.value > 1:
        return [(opening, first.number_at(opening))]
    return []
