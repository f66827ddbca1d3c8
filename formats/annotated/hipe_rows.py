"""The header, comments and rows of a HIPE file, as its makers write them and as teams submit them."""

import re
from dataclasses import dataclass

from formats.annotated.cells import SPLITTERS, Splitter, cells_by_line, cells_of, distinct_names, unquoted
from formats.annotated.reading import Reading
from formats.annotated.tag_typos import likely_tag
from formats.annotated.token_rows import BLANK
from formats.errors import FormatError

TOKEN = "TOKEN"
TAG_COLUMNS = ("NE-COARSE-LIT", "NE-COARSE-METO", "NE-FINE-LIT", "NE-FINE-METO", "NE-FINE-COMP", "NE-NESTED")
LINK_COLUMNS = ("NEL-LIT", "NEL-METO")
MISC = "MISC"
BLANKS = (BLANK, "-", "")
NO_SPACE = "NoSpaceAfter"
END_OF_SENTENCE = "EndOfSentence"
END_OF_LINE = "EndOfLine"

_HEADER_WITHIN = 50  # lines
_DECLARED_COLUMNS = "# global.columns ="
_COMMENT_OF_2022 = re.compile(r"^# hipe2022:", re.MULTILINE)
_FLAG = re.compile(f"{NO_SPACE}|{END_OF_SENTENCE}|{END_OF_LINE}")


@dataclass
class Row:
    line: int
    cells: dict[str, str]  # by heading
    comments: list[str]  # the lines above it
    after_blank_line: bool

    @property
    def token(self) -> str:
        return self.cells[TOKEN]

    def has_flag(self, *flags: str) -> bool:
        own = self.cells.get(MISC, "").lower().split("|")
        return any(flag.lower() in own for flag in flags)


@dataclass
class _Header:
    line: int  # 0 if the file has none
    names: list[str]
    split: Splitter


def is_hipe(head: str) -> bool:
    return _header(head) is not None


def _header(text: str) -> _Header | None:
    lines = text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN]
    for number, line in enumerate(lines, start=1):
        if TOKEN not in line.upper():
            continue
        for split in SPLITTERS:
            names = _headings(cells_of(split, line.removeprefix(_DECLARED_COLUMNS)))
            if TOKEN in names and set(names) & set(TAG_COLUMNS):
                return _Header(number, names, SPLITTERS[0] if line.startswith(_DECLARED_COLUMNS) else split)
    if _COMMENT_OF_2022.search("\n".join(lines)) and any(line.count("\t") > len(TAG_COLUMNS) for line in lines):
        return _Header(0, [TOKEN, *TAG_COLUMNS, *LINK_COLUMNS, MISC], SPLITTERS[0])
    return None


def _headings(cells: list[str]) -> list[str]:
    own = (TOKEN, *TAG_COLUMNS, *LINK_COLUMNS, MISC)
    names = []
    for cell in map(unquoted, cells):
        usual = re.sub("[ _]", "-", cell.upper())
        names.append(usual if usual in own else cell)
    return distinct_names(names)


def read_rows(text: str, reading: Reading) -> list[Row]:
    if not (header := _header(text)):
        raise FormatError(f"it has no line of HIPE's headings, such as {TOKEN} and {TAG_COLUMNS[0]}")
    lines = text.split("\n")
    rows = []
    comments: list[str] = []
    after_blank_line = False
    for number, (line, cells) in enumerate(zip(lines, _cells(lines, header, reading), strict=True), start=1):
        if number == header.line or cells[:2] == header.names[:2]:  # joined files repeat the header
            continue
        filled = [cell for cell in cells if cell]
        if not cells:
            after_blank_line = True
        elif _is_comment(filled):
            comments.append(_comment(line, filled, header.split))
        elif number < header.line:
            reading.leave_out("Lines above the headings", name=line.strip())
        else:
            by_heading = _by_heading(line, cells, header, reading)
            if not by_heading[TOKEN]:
                reading.leave_out("Rows with no token", name=f"line {number}")
                continue
            rows.append(Row(number, by_heading, comments, after_blank_line))
            comments = []
            after_blank_line = False
    reading.leave_out("Comment lines after the last token", len(comments))
    if not rows:
        raise FormatError("it has headings, but no tokens")
    return rows


def _cells(lines: list[str], header: _Header, reading: Reading) -> list[list[str]]:
    """When scoring, quotes stay part of their token, as for HIPE's scorer.

    A file whose headings are quoted too was saved by a spreadsheet, so its quotes are taken off.
    """
    if reading.scoring and not lines[header.line - 1].startswith('"'):
        return [cells_of(header.split, line) for line in lines]
    return cells_by_line(header.split, lines)


def _is_comment(cells: list[str]) -> bool:
    """A token may begin with # too, but it is followed by tags."""
    if not cells[0].startswith("#"):
        return False
    return len(cells) == 1 or " " in cells[0] or not (cells[1] in BLANKS or likely_tag(cells[1]))


def _comment(line: str, cells: list[str], split: Splitter) -> str:
    """A comment's text. It may contain the separator, as a title does a comma, or be padded with separators."""
    if len(cells) == 1 or (split is SPLITTERS[0] and " = " in cells[0]):
        return cells[0]
    return line.strip().rstrip(",;")


def _by_heading(line: str, cells: list[str], header: _Header, reading: Reading) -> dict[str, str]:
    width = len(header.names)
    if len(cells) < width and len(header.split(line)) < width:
        reading.note("Rows with too few cells, read as if the rest were _")
        if header.names[-1] == MISC and len(cells) > 1 and _FLAG.search(cells[-1]):
            cells = [*cells[:-1], *[BLANK] * (width - len(cells)), cells[-1]]
    reading.leave_out("Cells beyond the last heading", sum(cell not in BLANKS for cell in cells[width:]))
    return dict(zip(header.names, [*cells, *[""] * width], strict=False))
