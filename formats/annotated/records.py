"""Reading JSON records, whether one to a line, indented or in an array. Errors give their line."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Set
from pathlib import Path
from typing import Any, TypeVar

from formats.annotated.documents import Document
from formats.annotated.offsets import same_words, whole_number
from formats.annotated.reading import Reading
from formats.errors import FormatError
from formats.text import read_text
from formats.tokens import Token

Parsed = TypeVar("Parsed")
Record = dict[str, Any]
_NOT_A_SEPARATOR = re.compile(r"[^\s,]")


def records(text: str) -> Iterator[tuple[int, Record]]:
    """Each record, with the number of the line on which it starts."""
    decoder = json.JSONDecoder(parse_constant=lambda _: None)  # pandas writes NaN for an empty cell
    line = 1
    lines_counted_to = 0
    in_array = text.lstrip().startswith("[")
    at = text.index("[") + 1 if in_array else 0
    while found := _NOT_A_SEPARATOR.search(text, at):
        at = found.start()
        line += text.count("\n", lines_counted_to, at)
        lines_counted_to = at
        if in_array and text[at] == "]" and not text[at + 1 :].strip():
            return
        try:
            record, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise FormatError(f"the JSON is damaged or cut short ({error.msg})", line=error.lineno) from error
        except (RecursionError, ValueError) as error:
            raise FormatError("the JSON is nested too deeply, or has a huge number", line=line) from error
        if not isinstance(record, dict):
            raise FormatError("a record must be a JSON object", line=line)
        yield line, record
    if in_array:
        raise FormatError("the JSON is cut short: its array is never closed", line=line)


def read_records(path: Path, parse: Callable[[Record], Iterable[Document]]) -> Iterator[Document]:
    return parse_each(records(read_text(path)), parse)


def parse_each(found: Iterable[tuple[int, Record]], parse: Callable[[Record], Iterable[Parsed]]) -> Iterator[Parsed]:
    """Parse each record, and turn whatever goes wrong into a FormatError that gives its line."""
    for number, (line, record) in enumerate(found, start=1):
        place = f"record {number}: " if number > line else ""  # a whole array may be on one line
        try:
            yield from parse(record)
        except FormatError as error:
            raise FormatError(place + error.cause, line=line) from error
        except KeyError as error:
            raise FormatError(f"{place}the key {error} is missing", line=line) from error
        except (TypeError, ValueError, AttributeError, OverflowError) as error:
            raise FormatError(f"{place}a value has the wrong shape ({error})", line=line) from error


def text_of(value: object) -> str:
    if not isinstance(value, str):
        raise FormatError("the text is missing, or is not a string")
    if re.search("[\0\ud800-\udfff]", value):
        raise FormatError("the text holds a NUL or half of a surrogate pair")
    return value


def optional_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():  # pandas writes user 1 as 1.0
        value = int(value)
    return "" if value is None else text_of(str(value))


def checked_tokens(text: str, pairs: Iterable[Iterable[object]]) -> list[Token]:
    tokens = [(whole_number(start), whole_number(end)) for start, end in pairs]
    edges = [0, *(edge for token in tokens for edge in token), len(text)]
    if edges != sorted(edges):
        raise FormatError("the tokens overlap, or do not lie in the text")
    return [(start, end) for start, end in tokens if text[start:end].strip()]


def leave_out_span_keys(span: Record, text: str, used: Set[str], reading: Reading) -> None:
    """Note a span's unused keys. Its `text` is not one of them, and is checked against its offsets."""
    if span.keys() <= used:
        return
    check_quote(span, text[whole_number(span["start"]) : whole_number(span["end"])], reading)
    reading.leave_out_keys("Keys of spans", span, {*used, "text"})


def check_quote(span: Record, marked: str, reading: Reading) -> None:
    quoted = span.get("text")
    if isinstance(quoted, str) and not same_words(quoted, marked):
        reading.note("Spans whose offsets mark other words than they quote", name=quoted)


def json_line(value: object, indent: int | None = None) -> str:
    """JSON and a line end. Only what some readers take for a line end, or UTF-8 cannot hold, is escaped."""
    line = json.dumps(value, ensure_ascii=False, indent=indent, default=str)
    return re.sub("[\x85\u2028\u2029\ud800-\udfff]", lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"
