"""Which lines are verse, once each is seen beside its neighbours."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import fmean, median

from poetry_model.finder import phrases
from poetry_model.finder.roles import Role
from poetry_model.finder.structure.book import Book, Line, clipped, weigh
from poetry_model.finder.structure.contents import Contents
from poetry_model.finder.structure.footnotes import mark_footnotes
from poetry_model.finder.structure.gaps import Gap, find_gaps
from poetry_model.ocr_quality import ocr_quality

_CHANGE = 2.5  # the cost, in log odds, of changing between verse and prose with no space between them
_LONGEST_PASSAGE = 70  # lines
_CAPITAL_THEN_WORDS = re.compile(r"\W*[A-Z].* [a-z]+\W* [a-z]")


def settle_verse(book: Book, contents: Contents) -> None:
    for place in range(len(book.pages)):
        body = book.body(place)
        if any(line.is_verse for line in body):
            for block in _blocks(body):
                _smooth(block, contents, book.text_width)
            for run in _runs_of_verse(body):
                while _ends_in_date_or_name(book, run):
                    run.pop().role = Role.OTHER
            _unmark_subtitles(body)
            for line in body:
                if line.is_verse and _cannot_be_verse(line):
                    line.role = Role.OTHER
    mark_footnotes(book)
    for gap in find_gaps(book):
        for line in _passage_of_free_verse(book, gap, contents):
            line.role = Role.VERSE


def _passage_of_free_verse(book: Book, gap: Gap, contents: Contents) -> list[Line]:
    """Long lines of free verse pass for prose. Amid verse, and with no heading, only sure prose ends a poem."""
    others = [line for line in gap.lines if line.role == Role.OTHER and len(line.letters) > 3]
    if not (gap.last and gap.first and 2 < len(others) < _LONGEST_PASSAGE):
        return []
    around = [page for page in range(gap.last.page - 2, gap.first.page + 3) if 0 <= page < len(book.pages)]
    if sum(book.verse_share(page) > 0.8 for page in around) < 0.4 * len(around):
        return []
    for line in others:
        is_heading = phrases.is_in_capitals(line.text) or line.title_logit > -2 or contents.lists(line)
        if is_heading or line.text[0] == "[" or phrases.is_stage_direction(line.text) or _cannot_be_verse(line):
            return []
    return others if fmean(line.verse_logit for line in others) > -4.5 else []


def _blocks(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """The runs of lines that have no extra space between them."""
    block: list[Line] = []
    for line in lines:
        if block and (line.is_set_apart or line.opens_column or line.page != block[-1].page):
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _smooth(block: Sequence[Line], contents: Contents, width: float) -> None:
    """Choose the likeliest runs of verse in a block, by the Viterbi algorithm."""
    if len(block) == 1:
        [line] = block
        looks_like_title = phrases.is_in_capitals(line.text) or line.title_logit > line.verse_logit
        is_capitalised = phrases.is_in_title_case(line.text) and (line.text[-1] not in ",;!" or contents.lists(line))
        if line.is_verse and (looks_like_title or is_capitalised):
            line.role = Role.OTHER
        return
    costs = [0.0] + [_cost_of_change(above, line) for above, line in pairwise(block)]
    # Four lines of prose in a row seldom all begin with capitals.
    is_capitalised = len(block) > 3 and all(_CAPITAL_THEN_WORDS.match(line.text) for line in block)
    leads = []  # by how much the best path that ends in verse beats the best that does not
    lead = 0.0
    for line, cost in zip(block, costs, strict=True):
        lead = clipped(lead, cost) + _verse_evidence(line, width) + weigh((is_capitalised, 2))
        leads.append(lead)
    is_verse = lead > 0
    for line, lead, cost in reversed(list(zip(block, leads, [*costs[1:], 0], strict=True))):
        if abs(lead) > cost:
            is_verse = lead > 0
        line.role = Role.VERSE if is_verse else Role.OTHER


def _cost_of_change(above: Line, line: Line) -> float:
    """The prose around a quotation starts further left than it, or a little apart."""
    prose, verse = (line, above) if above.is_verse else (above, line)
    is_outside = prose.is_verse != verse.is_verse and prose.left < verse.left - 3
    return 0.3 if is_outside or line.space_above > 0.22 else _CHANGE


def _verse_evidence(line: Line, width: float) -> float:
    if line.is_verse:
        return max(line.verse_logit, 0.1)
    if phrases.is_in_capitals(line.text) or line.title_logit > 0:
        return line.verse_logit - _CHANGE
    is_ragged = line.width < 0.75 * width
    return max(line.verse_logit, -1) if is_ragged else line.verse_logit


def _runs_of_verse(body: Sequence[Line]) -> list[list[Line]]:
    """Each stanza, with the next line of verse too if that stands alone."""
    runs: list[list[Line]] = []
    for block in _blocks(body):
        for is_verse, lines in groupby(block, lambda line: line.is_verse):
            run = list(lines)
            if is_verse and len(run) == 1 and runs and runs[-1][-1].number == run[0].number - 1:
                runs[-1] += run
            elif is_verse:
                runs.append(run)
    return runs


def _ends_in_date_or_name(book: Book, run: Sequence[Line]) -> bool:
    """Whether the last line is a poem's date, place, source or signature. OCR often garbles their small type."""
    *above, last = run
    if len(above) > 1 and last.text[0] in "\u2014\u2013-" and last.text[-1] not in "!?,;":
        return last.left > above[-1].centre or phrases.name_evidence(last.text, book.vocabulary) > 0
    if len(above) < 2 or last.text[-1] in "!?":
        return False
    if above[-1].text[-1].isalpha() and not last.is_set_apart and len(last.text) > 6:  # the sentence goes on
        return False
    is_small = last.type_size < 0.78 * median(line.type_size for line in above) and last.verse_logit < 3
    is_reference = phrases.is_bracketed(last.text) and any(map(str.isdigit, last.text))
    is_name = phrases.ends_sentence(above[-1].text) and phrases.name_evidence(last.text, book.vocabulary) > 1
    is_garbled = is_small and len(last.text) < 25 and above[-1].text[-1] != ","
    return phrases.is_date(last.text) or is_reference or is_name or is_garbled


def _unmark_subtitles(body: Sequence[Line]) -> None:
    """The last line of a heading may pass for the first of the verse, which is far surer from the next line on."""
    for above, line, below in zip(body, body[1:], body[2:], strict=False):
        if not above.is_verse and line.is_verse and below.is_verse and below.verse_logit > line.verse_logit + 3:
            opens_below = phrases.opens_in_capitals(below.text) and not phrases.opens_in_capitals(line.text)
            is_apart = below.space_above > 0.25 and phrases.begins_like_subtitle(line.text) and above.title_logit > -2
            if opens_below or is_apart or phrases.is_in_capitals(line.text):
                line.role = Role.OTHER


def _cannot_be_verse(line: Line) -> bool:
    if len(line.letters) < 2 or phrases.says_continued(line.text):
        return True
    if phrases.is_part_heading(line.text):
        return line.is_set_apart or not line.text.strip(".,;! ").islower()
    if line.is_set_apart and len(line.text) < 30 and phrases.is_date(line.text):
        return True
    return line.verse_logit < 2 and (ocr_quality(line.text) or 0) < 0.25 and len(line.text) > 8
