"""Reading CoNLL-2012: a row for each token, with names in brackets, and coreference chains in the last column."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from formats.annotated.cells import SPLITTERS, cells_by_line, cells_of
from formats.annotated.chains import MENTION, with_chains
from formats.annotated.columns import mostly_tagged
from formats.annotated.documents import Document, Span
from formats.annotated.reading import Reading
from formats.errors import FormatError
from formats.messages import counted
from formats.text import read_text
from formats.tokens import Token

PART = "conll_2012_part"  # a key of a document's `meta`: its part's number, spelt as the file had it
# The columns between the word and the names, each with what it holds when it is empty.
COLUMNS = {"pos": "-", "parse": "*", "lemma": "-", "frameset": "-", "sense": "-", "speaker": "-"}

_WORD_COLUMN = 3
_NAMES_COLUMN = 10
_BLANKS = ("", '""', "-", "_", "*")
_NUMBER = re.compile(r"\d+(\.0+)?")  # a table may have been saved with 3.0 for 3
_BEGIN = re.compile(r'[ \t"]*# ?begin document\b(.*)', re.IGNORECASE)
_END = re.compile(r'[ \t"]*# ?end document\b.*', re.IGNORECASE)
_ID_AND_PART = re.compile(r"\(?(.*?)\)?(?:[;,\t]\s*part\s+(\d+))?")
_CHAIN_MARK = re.compile(r"(\(?)(\d+)(\)?)")
_CHAIN_CELL = re.compile(r"(?:(?:\(\d++\)?+|\d++\))\|?)++")
_NAME_CELL = re.compile(r"((?:\([^\s()*]+)*)\*?(\)*)")
_BRACKETED = re.compile(r"\s(\*\)*|\([^\s()*]+(\*\)*|\)))\s")
_LOOKED_AT = 200_000  # characters
_TITLE_WITHIN = 10  # lines


class _Row(NamedTuple):
    line: int
    cells: list[str]
    begins_sentence: bool


@dataclass
class _Part:
    """What stands between #begin document and #end document."""

    line: int
    heading: str
    rows: list[_Row] = field(default_factory=list)


def is_conll_2012(text: str) -> bool:
    """Some files of ordinary tags have the same first line."""
    head = text[:_LOOKED_AT]
    if not any(map(_BEGIN.match, head.lstrip().split("\n", _TITLE_WITHIN)[:_TITLE_WITHIN])):
        return False
    return 2 * len(_BRACKETED.findall(head)) > head.count("\n") or not mostly_tagged(head)


def read(path: Path, reading: Reading) -> Iterator[Document]:
    for part in _parts(read_text(path).split("\n"), reading):
        if part.rows:
            yield _document(part, reading)
        else:
            reading.leave_out("Texts with no token")


def _parts(lines: list[str], reading: Reading) -> list[_Part]:
    if not any(map(_BEGIN.match, lines)):
        raise FormatError("it has no line that starts with #begin document")
    parts: list[_Part] = []
    is_open = False
    after_blank_line = False
    for number, (line, cells) in enumerate(zip(lines, _cells(lines), strict=True), start=1):
        if begin := _BEGIN.match(line):
            parts.append(_Part(number, begin[1].replace('"', "").strip(" \t,;")))
            is_open = True
        elif _END.match(line):
            is_open = False
        elif not cells:
            after_blank_line = True
        elif line.startswith("#") and not _is_row(cells):
            reading.leave_out("Comment lines")
        elif is_open:
            parts[-1].rows.append(_Row(number, cells, after_blank_line))
            after_blank_line = False
        elif parts and _is_row(cells):
            raise FormatError("this row stands after #end document, and no other document has begun", line=number)
        else:
            reading.leave_out("Lines outside any document", name=line.strip())
    if is_open:
        reading.note("Files with no last #end document, which may be cut short")
    return parts


def _is_row(cells: list[str]) -> bool:
    return len(cells) > 1 and (cells[-1] in _BLANKS or _CHAIN_CELL.fullmatch(cells[-1]) is not None)


def _cells(lines: list[str]) -> list[list[str]]:
    sample = [line for line in lines if line.strip() and not line.startswith("#")][:500]
    split = max(SPLITTERS, key=lambda each: sum(_is_row(cells_of(each, line)) for line in sample))
    return cells_by_line(split, lines)


def _document(part: _Part, reading: Reading) -> Document:
    """The text is made from the tokens, with a space between them and a line for each sentence."""
    word_column = _word_column(part.rows)
    tokens: list[Token] = []
    pieces = []
    for row in part.rows:
        if len(row.cells) <= word_column or not row.cells[word_column]:
            raise FormatError(f"the row has no word in column {word_column + 1}", line=row.line)
        start = tokens[-1][1] + 1 if tokens else 0
        tokens.append((start, start + len(row.cells[word_column])))
        pieces += ["\n" if row.begins_sentence else " ", row.cells[word_column]]
    document = Document("".join(pieces[1:]), tokens=tokens)
    _name(document, part.heading)
    is_full = word_column == _WORD_COLUMN and _usual_width(part.rows) > _NAMES_COLUMN
    _read_columns(part.rows, word_column, is_full, document, reading)
    if not reading.text_only:
        names = _names(part.rows, document, reading) if is_full else []
        chains = _chains(part.rows, word_column, names, document, reading)
        document.spans = with_chains(names, chains, document.name, document.text, reading)
    return document


def _name(document: Document, heading: str) -> None:
    found = _ID_AND_PART.fullmatch(heading)
    assert found
    number = found[2] or ""
    document.name = found[1] + part_ending(number)
    document.meta[PART] = number


def part_ending(number: str) -> str:
    """The later parts of a document have this after its name."""
    return f" part {number.lstrip('0')}" if number.strip("0") else ""


def _usual_width(rows: list[_Row]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def _word_column(rows: list[_Row]) -> int:
    """The fourth, after the document, the part and the word's number. Some tools write fewer of those."""
    full = [row.cells for row in rows if len(row.cells) > _WORD_COLUMN]
    if 2 * sum(_are_numbers(cells[1:_WORD_COLUMN]) for cells in full) > len(rows):
        return _WORD_COLUMN
    for column in range(_usual_width(rows)):
        cells = [row.cells[column] for row in rows if len(row.cells) > column]
        is_constant = len(cells) > 1 and len(set(cells)) == 1
        if not is_constant and not _are_numbers(cells):
            return column
    raise FormatError("no column holds the words", line=rows[0].line)


def _are_numbers(cells: list[str]) -> bool:
    return all(map(_NUMBER.fullmatch, cells))


def _cell(row: _Row, column: int) -> str:
    """A cell before the chains. Where a file leaves their cell empty, the row is shorter by one."""
    is_chain_cell = column == len(row.cells) - 1 and _CHAIN_CELL.fullmatch(row.cells[column])
    return row.cells[column] if column < len(row.cells) and not is_chain_cell else ""


def _read_columns(rows: list[_Row], word_column: int, is_full: bool, document: Document, reading: Reading) -> None:
    first = word_column + 1
    names = dict(enumerate(COLUMNS, start=first)) if is_full else {}
    for column in range(first, max(len(row.cells) for row in rows)):
        cells = [_cell(row, column) for row in rows]
        if all(cell in _BLANKS for cell in cells) or (is_full and column == _NAMES_COLUMN):
            continue
        if column in names:
            document.columns[names[column]] = cells
        elif is_full:
            reading.leave_out("Columns of predicates' arguments")
        else:
            document.columns[f"column {column + 1}"] = cells


def _span(document: Document, first: int, last: int, label: str, reading: Reading) -> list[Span]:
    assert document.tokens
    return reading.spans(document.text, document.tokens[first][0], document.tokens[last][1], label)


def _names(rows: list[_Row], document: Document, reading: Reading) -> list[Span]:
    spans = []
    opened: list[tuple[int, str]] = []
    for index, row in enumerate(rows):
        cell = _cell(row, _NAMES_COLUMN)
        if cell in _BLANKS:
            continue
        if not (found := _NAME_CELL.fullmatch(cell)):
            raise FormatError(f"{cell[:40]!r} in column 11 is no name's bracket, such as (PERSON* or *)", line=row.line)
        opened += [(index, label) for label in found[1].split("(")[1:]]
        for _ in found[2]:
            if not opened:
                raise FormatError("a name ends here that never began", line=row.line)
            first, label = opened.pop()
            spans += _span(document, first, index, label, reading)
    if opened:
        raise FormatError("a name begins here that never ends", line=rows[opened[0][0]].line)
    return spans


def _chains(
    rows: list[_Row], word_column: int, names: list[Span], document: Document, reading: Reading
) -> list[list[Span]]:
    assert document.tokens
    named = {(span.start, span.end): span for span in names}
    chains: dict[str, list[Span]] = defaultdict(list)
    for chain, first, last in _mentions(rows, word_column):
        name = named.get((document.tokens[first][0], document.tokens[last][1]))
        mention = [name] if name else _span(document, first, last, MENTION, reading)
        chains[chain] += mention
    return list(chains.values())


def _mentions(rows: list[_Row], word_column: int) -> Iterator[tuple[str, int, int]]:
    """Each mention's chain, first token and last token. A bracket closes the latest open mention of its chain."""
    opened: dict[str, list[int]] = defaultdict(list)
    for index, row in enumerate(rows):
        for opens, number, closes in _CHAIN_MARK.findall(_chain_cell(row, word_column)):
            chain = number.lstrip("0") or "0"
            if opens:
                opened[chain].append(index)
            if closes and not opened[chain]:
                raise FormatError(f"a mention of chain {chain} ends here that never began", line=row.line)
            if closes:
                yield chain, opened[chain].pop(), index
    if unclosed := [index for starts in opened.values() for index in starts]:
        cause = f"the document has {counted(len(unclosed), 'mention')} with no end, and the first begins here"
        raise FormatError(cause, line=rows[min(unclosed)].line)


def _chain_cell(row: _Row, word_column: int) -> str:
    cell = row.cells[-1]
    if len(row.cells) == word_column + 1 or cell in _BLANKS:
        return ""
    if _CHAIN_CELL.fullmatch(cell):
        return cell
    if re.fullmatch(r"-\d+", cell):
        cause = f"a spreadsheet seems to have turned ({cell[1:]}) into {cell}; open the file with every column as text"
        raise FormatError(cause, line=row.line)
    if _NAME_CELL.fullmatch(cell) and not re.match(r"\(\d", cell) and len(row.cells) > _NAMES_COLUMN:
        return ""  # the cell of the chains was left empty
    raise FormatError(f"{cell[:40]!r} in the last column is no chain's bracket, such as (3, 3) or (3)", line=row.line)
