"""Working out which lines of a CoNLL file are rows, and which columns hold its tokens and tags."""

import re
from collections import Counter
from dataclasses import dataclass, field
from operator import eq

from formats.annotated.cells import SPLITTERS, Splitter, cells_by_line, cells_of, distinct_names
from formats.annotated.documents import OUTSIDE
from formats.annotated.reading import Reading
from formats.annotated.tag_typos import likely_tag, resembles_a_tag
from formats.annotated.tags import TAG, mapped
from formats.errors import FormatError
from formats.messages import counted

DOCUMENT_START = "-DOCSTART-"
COMMENTS = "comment lines"  # names the column in which a document keeps the comments above each token
_SAMPLE = 2000
_TITLE_WITHIN = 10
_PREFIXED = re.compile(r"[BI]-[A-Z]")
_BARE_LABEL = re.compile(r"[A-Za-z][\w-]+")
_KEY_AND_VALUE = re.compile(r"# [\w:.-]+( id)? =")
_CHUNKS = {"NP", "VP", "PP", "ADVP", "ADJP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}
_TOKEN_HEADINGS = ("word", "words", "token", "tokens", "form")
_TAG_HEADING = re.compile(
    r"(?<![a-z])(tags?|labels?|ner?|bio(es)?|iob(es)?|entity|entities|layer|gold|pred\w*)(?![a-z])", re.IGNORECASE
)


@dataclass
class Row:
    line: int
    token: str  # empty between sentences
    tags: list[str] = field(default_factory=list)  # from the chosen columns, after --map
    cells: list[str] = field(default_factory=list)
    comments: str = ""  # the lines above it


@dataclass
class Table:
    rows: list[Row]
    tag_columns: list[int] = field(default_factory=list)  # all of them, chosen or not
    other_columns: dict[str, int] = field(default_factory=dict)  # by name: those with neither tokens nor tags
    header: Row | None = None  # if a line names every column


def _is_tag(cell: str) -> bool:
    return cell.strip('"') != "0" and likely_tag(cell.strip('"')) is not None and len(cell.split()) < 3


def _tagged_lines(split: Splitter, lines: list[str]) -> int:
    """How many of the lines, when split in this way, have several cells and a tag among them."""
    rows = (cells_of(split, line) for line in lines)
    return sum(len(cells) > 1 and any(map(_is_tag, cells)) for cells in rows)


def _sample(lines: list[str]) -> list[str]:
    return [line for line in lines if line.strip() and not _KEY_AND_VALUE.match(line)][:_SAMPLE]


def mostly_tagged(text: str) -> bool:
    sample = _sample(text[:200_000].split("\n"))
    return any(2 * _tagged_lines(split, sample) > len(sample) for split in SPLITTERS)


def read_table(text: str, reading: Reading) -> Table:
    lines = text.split("\n")
    if not (sample := _sample(lines)):
        raise FormatError("the file has no rows" if text.strip() else "the file is empty")
    split = max(SPLITTERS, key=lambda split: _tagged_lines(split, sample))
    by_line = cells_by_line(split, lines)
    filled = [cells for line, cells in zip(lines, by_line, strict=True) if cells and not _KEY_AND_VALUE.match(line)]
    width = Counter(map(len, filled)).most_common(1)[0][0]
    if width == 1 and reading.text_only:
        return _table_without_tags(lines, by_line)
    full = [cells for cells in filled if len(cells) == width and cells[0] != DOCUMENT_START]
    return _Layout(full, width, reading).table(lines, by_line)


def _table_without_tags(lines: list[str], by_line: list[list[str]]) -> Table:
    rows = []
    comments: list[str] = []
    for number, (line, cells) in enumerate(zip(lines, by_line, strict=True), start=1):
        if _KEY_AND_VALUE.match(line):
            comments.append(line)
        elif not cells or cells[0] == DOCUMENT_START:
            rows.append(Row(number, "".join(cells[:1])))
        else:
            rows.append(Row(number, cells[0], cells=cells, comments="\n".join(comments)))
            comments.clear()
    return Table(rows)


class _Layout:
    """What each column holds, judged by the rows that have the usual number of cells."""

    def __init__(self, full: list[list[str]], width: int, reading: Reading) -> None:
        self._width = width
        self._reading = reading
        self._tag_columns = _tag_columns(full, width, reading)
        self._token_column = _token_column(full, [column for column in range(width) if column not in self._tag_columns])
        self._chosen = [self._tag_columns[wanted - 1] for wanted in reading.columns] or self._tag_columns
        self._bare = _bare_labels(full, self._chosen, self._token_column)
        self._tags = {row[column] for row in full for column in self._chosen}
        self._labels = {tag[2:] for tag in self._tags if _PREFIXED.match(tag)}

    def table(self, lines: list[str], by_line: list[list[str]]) -> Table:
        rows: list[Row] = []
        comments: list[str] = []
        heading = None
        begun = False
        for number, (line, cells) in enumerate(zip(lines, by_line, strict=True), start=1):
            if not cells or cells[0] == DOCUMENT_START:
                rows.append(Row(number, "".join(cells[:1])))
                if len(cells) > 1 and cells[1].startswith("("):
                    self._reading.leave_out("Ids after -DOCSTART-")
            elif self._is_comment(line, cells):
                comments.append(" ".join(line.split()))
            elif heading and cells == heading.cells:
                continue
            elif not begun and number <= _TITLE_WITHIN and self._is_heading(cells, by_line[number : number + 1]):
                heading = Row(number, "", cells=cells)
                self._reading.note(f"Lines {' '.join(cells)[:40]!r} taken for a heading")
            else:
                begun = True
                rows.append(self._row(number, cells, "\n".join(comments)))
                comments.clear()
        self._reading.leave_out("Comment lines after the last token", len(comments))
        header = heading if heading and len(heading.cells) == self._width else None
        return Table(rows, self._tag_columns, self._other_columns(header), header)

    def _other_columns(self, header: Row | None) -> dict[str, int]:
        """The columns with neither tokens nor tags. Tag columns that were not chosen are noted as left out."""
        others = {}
        for column, name in enumerate(distinct_names(header.cells if header else [""] * self._width)):
            if column in self._tag_columns:
                if column not in self._chosen:
                    self._reading.leave_out("Tag columns", name=name)
            elif column != self._token_column:
                others[name] = column
        return others

    def _row(self, number: int, cells: list[str], comments: str) -> Row:
        if len(cells) != self._width or not cells[self._token_column]:
            filled = counted(sum(map(bool, cells)), "cell")
            raise FormatError(f"the row has {filled}, but most rows have {self._width}", line=number)
        tags = [mapped(f"I-{tag}" if tag in self._bare else tag, self._reading) for tag in self._tags_in(cells)]
        return Row(number, cells[self._token_column], tags, cells, comments)

    def _tags_in(self, cells: list[str]) -> list[str]:
        return [cells[column] for column in self._chosen if column < len(cells)]

    def _has_a_tag(self, cells: list[str]) -> bool:
        return any(
            likely_tag(tag, self._labels) or tag in self._bare or tag in self._reading.mapping
            for tag in self._tags_in(cells)
        )

    def _is_comment(self, line: str, cells: list[str]) -> bool:
        if not cells[0].startswith("#"):
            return False
        if _KEY_AND_VALUE.match(line):
            return True
        return not self._has_a_tag(cells) and (len(cells) != self._width or cells[0] == "#")

    def _is_heading(self, cells: list[str], next_line: list[list[str]]) -> bool:
        """This is strict: a first row with a mistyped tag must not pass for a heading and lose its token."""
        if self._has_a_tag(cells) or any(cell in self._tags and _PREFIXED.match(cell) for cell in cells):
            return False
        is_full = len(cells) == self._width
        if is_full and cells[self._token_column].casefold() in _TOKEN_HEADINGS:
            return True
        if not self._chosen:
            return not is_full
        if any(map(_TAG_HEADING.search, self._tags_in(cells) if is_full else cells)):
            return True
        if is_full and any(resembles_a_tag(cell, self._labels) for cell in self._tags_in(cells)):
            return False
        # If the next line continues a span, then this line began it, and is no heading.
        following = [tag for row in next_line for tag in self._tags_in(row)]
        return not any(tag[:2] in ("I-", "M-", "E-") and f"B{tag[1:]}" in self._tags for tag in following)


def _tag_columns(rows: list[list[str]], width: int, reading: Reading) -> list[int]:
    cells = [Counter(row[column] for row in rows) for column in range(width)]
    tagged = [sum(n for cell, n in each.items() if _is_tag(reading.mapping.get(cell, cell))) for each in cells]
    likely_tokens = next((column for column in range(width) if 2 * tagged[column] < len(rows)), 0)
    columns = []
    for column in range(width):
        if column == likely_tokens:
            continue
        is_last = column == width - 1
        mostly_tags = bool(rows) and 2 * tagged[column] >= len(rows)
        # A sparse layer may write _ or - for O. A few words such as B-side do not make a layer.
        tags_and_blanks = tagged[column] + cells[column]["_"] + cells[column]["-"]
        is_sparse = any(map(_PREFIXED.match, cells[column])) and 2 * tags_and_blanks >= len(rows)
        has_few_tags_in_the_usual_place = is_last and tagged[column] > 0 and likely_tokens == 0
        if mostly_tags or is_sparse or has_few_tags_in_the_usual_place:
            labels = {cell[2:] for cell in cells[column] if TAG.fullmatch(cell) and cell != OUTSIDE}
            if "NP" in labels and labels <= _CHUNKS and not is_last:
                continue  # syntactic chunks are not entities, so they are kept as an ordinary column
            columns.append(column)
    if not columns and not (reading.text_only and all(len(row[0].split()) == 1 for row in rows)):
        raise FormatError("no column holds tags such as O and B-PER")
    if beyond := [wanted for wanted in reading.columns if not 0 < wanted <= len(columns)]:
        raise FormatError(f"there is no tag column {beyond[0]}, since the file has {len(columns)}")
    return columns


def _token_column(rows: list[list[str]], candidates: list[int]) -> int:
    """The column headed "word" or "token", or else the first that does not just number rows or sentences."""
    for column in candidates:
        if rows[0][column].casefold() in _TOKEN_HEADINGS:
            return column
    for column in candidates:
        cells = [row[column] for row in rows]
        numbers = sum(cell.isdecimal() or not cell for cell in cells)
        repeats = sum(map(eq, cells, cells[1:]))
        if numbers <= 0.9 * len(rows) and repeats < len(rows) / 3:
            return column
    return candidates[-1]


def _bare_labels(rows: list[list[str]], tag_columns: list[int], token_column: int) -> set[str]:
    """Labels that stand without B- or I-, in a file where no tag has a prefix.

    A word that only the first row has is taken for a heading, unless it is in capitals and its token is not.
    """
    cells = {row[column] for row in rows[1:] for column in tag_columns}
    if any(cell != OUTSIDE and TAG.fullmatch(cell) for cell in cells):
        return set()
    first = {
        rows[0][column] for column in tag_columns if rows[0][column].isupper() and not rows[0][token_column].isupper()
    }
    return {cell for cell in cells | first if _BARE_LABEL.fullmatch(cell) and not likely_tag(cell)}
