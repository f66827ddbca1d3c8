"""What is known about a book: from the Internet Archive's files, or from a table."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from formats.errors import FormatError
from formats.languages import language_code
from formats.tables import OnUnread, read_table
from formats.xml import local_name, numbers, stream_elements

_COLUMNS = {
    "identifier": ("identifier", "bookid", "book", "id", "filename", "file"),
    "title": ("title",),
    "creator": ("creator", "author", "creators", "authors"),
    "year": ("year", "date", "published"),
    "subject": ("subject", "subjects", "keywords"),
    "language": ("language", "languages", "lang"),
}
_YEAR = re.compile(r"(?<![0-9])(1[0-9]|20)[0-9]{2}(?![0-9])")
# A spreadsheet that formats the column as numbers writes 1922 as 1,922 or 1 922.
_GROUPED_YEAR = re.compile(r"([12])[,. '\u2019]([0-9]{3})(?:[.,]0+)?")


@dataclass(frozen=True)
class Metadata:
    title: str = ""
    creator: str = ""
    year: int | None = None
    subject: str = ""
    language: str = ""  # ISO 639-1
    credit: str = ""
    rights: str = ""

    def filled_from(self, other: "Metadata") -> "Metadata":
        """With the other's values in place of any blanks."""
        return replace(other, **{name: value for name, value in asdict(self).items() if value})


def parse_year(text: str) -> int | None:
    """The year in `1922`, `c1922`, `[1922?]` or `1922-03-01`."""
    if grouped := _GROUPED_YEAR.fullmatch(text):
        text = grouped[1] + grouped[2]
    found = _YEAR.search(text)
    return int(found[0]) if found else None


def from_fields(fields: Mapping[str, object]) -> Metadata:
    """Metadata from the Internet Archive's fields, each of which may hold one value or several."""

    def joined(name: str) -> str:
        value = fields.get(name) or []
        values = value if isinstance(value, list) else [value]
        return "; ".join(" ".join(str(item).replace("\0", "").split()) for item in values)

    year = parse_year(joined("year")) or parse_year(joined("date"))
    return Metadata(joined("title"), joined("creator"), year, joined("subject"), language_code(joined("language")))


def read_meta_xml(path: Path) -> Metadata:
    fields: dict[str, list[str]] = defaultdict(list)
    for root in stream_elements(path, "metadata"):
        for field in root:
            if field.text and field.text.strip():
                fields[local_name(field)].append(field.text)
    return from_fields(fields)


def read_scandata(path: Path) -> dict[int, bool]:
    """Each leaf, in order, and whether it is a page of the book rather than a colour card or a reshoot."""
    return {
        int(numbers(page, "leafNum")[0]): (page.findtext("{*}addToAccessFormats") or "").strip().lower() != "false"
        for page in stream_elements(path, "page")
    }


def read_metadata_table(path: Path, on_unread: OnUnread | None = None) -> tuple[dict[str, Metadata], list[str]]:
    """Metadata by book identifier, and remarks on the cells that could not be used."""
    books: dict[str, Metadata] = {}
    remarks: list[str] = []
    for line, row in read_table(path, _COLUMNS, key="identifier", on_unread=on_unread):
        identifier = row["identifier"]
        year = row.get("year", "")
        metadata = from_fields(row)
        if not identifier:
            remarks.append(f"line {line}: the row has no identifier, so it was not used")
        elif books.setdefault(identifier, metadata) != metadata:
            raise FormatError(f"{identifier} is listed twice, with different details", line=line)
        elif year and metadata.year is None:
            remarks.append(f"line {line}: {year!r} holds no four-digit year, so the year was left blank")
        if identifier and row.get("language") and not metadata.language:
            remarks.append(
                f"line {line}: {row['language']!r} is not the name or code of one language, so it was not used"
            )
    return books, remarks
