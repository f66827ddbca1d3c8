"""Reading an authority list from a table, as people save one."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from annotations.authorities import descriptions
from annotations.authorities.actions import is_outside_id
from annotations.authorities.descriptions import Description
from annotations.models import LONGEST_LINK
from formats.errors import FormatError
from formats.messages import counted, first_few
from formats.tables import NoHeader, UnreadColumns, from_spreadsheet_cell, table_rows

MOST_ROWS = 50_000  # the import is done within one request, which a proxy may cut off after a minute
_NAME_HEADINGS = ("name", "preferredname", "fullname", "names", "entity", "preflabel", "preferredlabel", "label")
_COLUMNS = {
    "name": _NAME_HEADINGS,
    "aliases": ("aliases", "alias", "othernames", "variants", "variantnames", "alternativenames", "altlabel", "aka"),
    "type": ("type", "entitytype", "kind", "category", "class"),
    "note": ("note", "notes", "description", "comment", "comments"),
    "outside_ids": ("outsideids", "outsideid", "externalids", "externalid", "sameas", "uri", "uris", "url"),
    "wikidata": ("wikidata", "wikidataid", "qid"),
    "gnd": ("gnd", "gndid"),
    "viaf": ("viaf", "viafid"),
    "id": ("id", "identifier"),
    "link": ("link",),
    "shared": ("shared",),
}
_ID_PREFIXES = {
    "wikidata": "http://www.wikidata.org/entity/",
    "gnd": "https://d-nb.info/gnd/",
    "viaf": "http://viaf.org/viaf/",
}
_BARE_IDS = {"wikidata": r"Q\d+", "gnd": r"\d+-?[\dX]", "viaf": r"\d+"}
_LONGEST = {
    "name": descriptions.LONGEST_ENTITY_NAME,
    "type": descriptions.LONGEST_TYPE,
    "note": descriptions.LONGEST_NOTE,
    "link": LONGEST_LINK,
}
_NO_VALUE = {"", "-", "\u2013", "\u2014", "n/a", "#n/a", "na", "null", "none", "nil", "nan", "?"}
_SUM_NAMES = {"total", "totals", "grand total"}
_TRUTHS = dict.fromkeys(("", "true", "yes", "y", "1"), True) | dict.fromkeys(("false", "no", "n", "0"), False)


@dataclass(frozen=True)
class Row:
    line: int
    link: str
    description: Description
    shared: bool


@dataclass
class Table:
    rows: list[Row] = field(default_factory=list)
    fields: set[str] = field(default_factory=set)  # of a description, for which it has a column
    notes: list[str] = field(default_factory=list)


def read_entities(text: str) -> Table:
    table = Table()
    unread = UnreadColumns()
    nameless = []
    for line, cells in _cells_by_line(text, unread):
        if len(table.rows) == MOST_ROWS:
            raise FormatError(f"it has more than the limit of {MOST_ROWS:,} rows; import it in several files")
        table.fields.update(cells)
        if cells.get("id") and not is_outside_id(cells["id"]):
            unread.add("id")
        if any(map(str.isalnum, cells["name"])):
            table.rows.append(_row(line, cells))
        else:
            nameless.append(str(line))
    table.notes = unread.notes()
    if table.rows and table.rows[-1].description.name.lower().rstrip(":") in _SUM_NAMES:
        table.notes.append(f"Line {table.rows.pop().line} is left out, as a row of totals.")
    if nameless:
        table.notes.append(f"{counted(len(nameless), 'row')} with no name left out, at line {first_few(nameless)}.")
    if with_commas := [alias for row in table.rows for alias in row.description.aliases if "," in alias]:
        table.notes.append(f"“{with_commas[0]}” is read as one alias. To give several, put | or ; between them.")
    return table


def _cells_by_line(text: str, unread: UnreadColumns) -> Iterator[tuple[int, dict[str, str]]]:
    try:
        yield from table_rows(text, _COLUMNS, "name", _tidy, unread.add)
    except NoHeader:  # a table may have names and nothing else
        yield from table_rows(text, {"name": _NAME_HEADINGS}, "name", _tidy, unread.add)


def _tidy(cell: str) -> str:
    return from_spreadsheet_cell(cell.strip())


def _row(line: int, cells: Mapping[str, str]) -> Row:
    for column, longest in _LONGEST.items():
        _check_length(line, column, [cells.get(column, "")], longest)
    aliases = _listed(cells.get("aliases", ""))
    outside_ids = list(_outside_ids(line, cells))
    _check_length(line, "alias", aliases, descriptions.LONGEST_ENTITY_NAME)
    _check_length(line, "outside id", outside_ids, descriptions.LONGEST_OUTSIDE_ID)
    if len(aliases) > descriptions.MOST_ALIASES or len(outside_ids) > descriptions.MOST_OUTSIDE_IDS:
        limits = f"{descriptions.MOST_ALIASES} aliases and {descriptions.MOST_OUTSIDE_IDS} outside ids"
        raise FormatError(f"an entity may have at most {limits}", line=line)
    link = cells.get("link", "")
    if not link.isprintable():
        raise FormatError("the link has a line end or another character that cannot be printed", line=line)
    shared = _TRUTHS.get(cells.get("shared", "").lower())
    if shared is None:
        raise FormatError(f"the column shared takes true or false, not {cells['shared'][:20]!r}", line=line)
    description = Description(cells["name"], aliases, cells.get("type", ""), cells.get("note", ""), outside_ids)
    return Row(line, link, description.tidied(), shared)


def _check_length(line: int, what: str, values: Iterable[str], longest: int) -> None:
    if any(len(value) > longest for value in values):
        raise FormatError(f"the {what} is longer than the limit of {longest:,} characters", line=line)


def _listed(cell: str) -> list[str]:
    """Line ends part the values, or else bars, or else semicolons. A value may hold the later ones."""
    separator = next((each for each in "\n|" if each in cell), ";")
    return [value.strip() for value in cell.split(separator) if value.strip()]


def _outside_ids(line: int, cells: Mapping[str, str]) -> Iterator[str]:
    """A mark for no value, such as n/a, must not count as an id, or all its rows would be one entity."""
    for column in ("outside_ids", *_ID_PREFIXES):
        for listed in _listed(cells.get(column, "")):
            for value in re.split(r",?\s+(?=https?://|Q\d+\b)|,(?=https?://|Q\d+\b)", listed):
                if value.lower() not in _NO_VALUE:
                    yield _with_prefix(line, column, value)
    if is_outside_id(cells.get("id", "")):
        yield cells["id"]


def _with_prefix(line: int, column: str, value: str) -> str:
    if column not in _ID_PREFIXES:
        return value
    bare = unicodedata.normalize("NFKC", value).upper().removesuffix(".0")  # as pandas writes a column with gaps
    if re.fullmatch(_BARE_IDS[column], bare):
        return _ID_PREFIXES[column] + bare
    if not is_outside_id(value):  # a spreadsheet turns a long number into 1.2E+21
        raise FormatError(f"{value[:40]!r} is no id of {column}; if it is a number, save the column as text", line=line)
    return value
