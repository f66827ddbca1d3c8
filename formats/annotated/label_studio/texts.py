"""Finding a task's text among its data, and where a region lies in that text. The export states neither."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag

from formats.annotated.offsets import from_utf16, same_words, whole_number
from formats.annotated.reading import Reading
from formats.annotated.records import Record, text_of
from formats.errors import FormatError

_STORED_FILE = re.compile(r"/(data|storage-data|tasks)/\S.*|(s3|gs|azure-blob|file)://.+")
_ADDRESS = re.compile(rf"{_STORED_FILE.pattern}|https?://\S+|\S+\.(txt|html?|pdf|jpe?g|png|tiff?|wav|mp[34])")
_BLOCKS = re.compile(r"p|div|h[1-6]|li|d[dt]|t[rdh]|blockquote|pre|section|article")


@dataclass
class PlainText:
    text: str
    other_data: Record
    other_texts: set[object] = field(default_factory=set)  # their tags' names, where a task shows several

    def place(self, value: Record) -> tuple[int, int]:
        """A region's start and end in `text`. The words that it quotes must be there."""
        start, end = self._offsets(value)
        if not self._has_quote(start, end, value):
            raise FormatError(
                f"the text at {start} to {end} is {self.text[start:end][:40]!r}, not {_quote(value)!r:.42}"
            )
        return start, end

    def fits(self, value: Record) -> bool:
        """Whether the region quotes this text."""
        with suppress(FormatError, LookupError):
            self.place(value)
            return _quote(value) is not None
        return False

    def _offsets(self, value: Record) -> tuple[int, int]:
        return whole_number(value["start"]), whole_number(value["end"])

    def _has_quote(self, start: int, end: int, value: Record) -> bool:
        quoted = _quote(value)
        return quoted is None or same_words(self.text[start:end].replace("\\n", ""), quoted.replace("\\n", ""))


class Paragraphs(PlainText):
    """A text with a line for each paragraph. A region gives its first and last paragraph, and offsets in them."""

    def __init__(self, paragraphs: list[Record], other_data: Record) -> None:
        self._lines = [text_of(paragraph["text"]) for paragraph in paragraphs]
        super().__init__("\n".join(self._lines), other_data)

    def _offsets(self, value: Record) -> tuple[int, int]:
        return self._offset(value["start"], value["startOffset"]), self._offset(value["end"], value["endOffset"])

    def _offset(self, paragraph: object, units: object) -> int:
        number = whole_number(paragraph)
        if not 0 <= number < len(self._lines):
            raise FormatError(f"a region lies in paragraph {number}, which the task does not have")
        paragraph_start = sum(len(line) + 1 for line in self._lines[:number])
        return paragraph_start + from_utf16(self._lines[number], whole_number(units))


class HyperText(PlainText):
    """The text that a browser shows. Label Studio's offsets do not count the line breaks that we add between blocks."""

    def __init__(self, markup: str, other_data: Record) -> None:
        parts: list[str] = []
        self._breaks: list[int] = []
        length = 0
        for node in BeautifulSoup(f"<div>{markup}</div>", "html.parser").descendants:
            if isinstance(node, Tag) and _BLOCKS.fullmatch(node.name) and parts and not parts[-1].endswith("\n"):
                self._breaks.append(length)
                parts.append("\n")
            elif type(node) is NavigableString or (isinstance(node, Tag) and node.name == "br"):
                parts.append("\n" if isinstance(node, Tag) else str(node))
                length += len(parts[-1])
        super().__init__(text_of("".join(parts)), other_data)

    def _offsets(self, value: Record) -> tuple[int, int]:
        if counted := value.get("globalOffsets"):
            start = whole_number(counted["start"])
            end = whole_number(counted["end"])
            start += bisect_right(self._breaks, start)
            end += bisect_left(self._breaks, end)
            if self._has_quote(start, end, value):
                return start, end
        quoted = _quote(value) or ""
        if not quoted or self.text.count(quoted) != 1:
            raise FormatError(f"the region {quoted[:40]!r} cannot be placed in its HTML; label the text in a Text tag")
        start = self.text.index(quoted)
        return start, start + len(quoted)


def _quote(value: Record) -> str | None:
    quoted = value.get("text")
    return quoted if isinstance(quoted, str) else None


def _is_paragraphs(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) and "text" in each for each in value)


class TextFinder:
    """Finds the text of each task.

    A file's tasks share one labelling config, so those with regions show which key holds the text in those without.
    """

    def __init__(self) -> None:
        self._quoted_keys: Counter[str] = Counter()
        self._lengths: Counter[str] = Counter()
        self._keys_with_words: set[str] = set()  # that hold more than addresses
        self._is_html = False
        self._has_unquoted_regions = False

    def learn(self, data: Record, results: list[Record]) -> None:
        values = [result["value"] for result in results]
        self._is_html |= any(str(value["start"]).startswith("/") or "globalOffsets" in value for value in values)
        self._has_unquoted_regions |= bool(values) and all(_quote(value) is None for value in values)
        self._keys_with_words.update(key for key, value in data.items() if not _is_address(value))
        for key in _possible_keys(data):
            self._lengths[key] += len(str(data[key]))
            if values and any(map(self._source(data, key).fits, values)):
                self._quoted_keys[key] += 1

    def find(self, data: Record, results: list[Record], reading: Reading) -> PlainText:
        keys = list(_possible_keys(data))
        if not keys:
            raise FormatError("the text is missing, or is not a string")
        key = max(keys, key=lambda each: self._likelihood(each, data[each]))
        source = self._source(data, key)
        quoting = {result.get("to_name") for result in results if source.fits(result["value"])}
        if _is_address(data[key]) and not quoting and (results or self._holds_only_addresses(key, data[key])):
            raise FormatError(
                f"the export holds a path, {data[key][:80]!r}, and not the text; "
                f"put each file's text in place of its path under {key[:40]!r}"
            )
        if len(keys) > 1 and key != "text" and key not in self._quoted_keys:
            reading.note("Texts taken from the longest field of their data, since none is named text", name=key)
        for other_key in keys:
            if other_key != key and other_key in self._quoted_keys:
                other = self._source(data, other_key)
                quoting_other = {result.get("to_name") for result in results if other.fits(result["value"])}
                source.other_texts |= quoting_other - quoting
        return source

    def _likelihood(self, key: str, value: object) -> tuple[int, bool, bool, int]:
        # Label Studio quotes no region of a text that it fetched from an address.
        suits_regions = _is_address(value) == self._has_unquoted_regions
        return self._quoted_keys[key], key == "text", suits_regions, self._lengths[key]

    def _holds_only_addresses(self, key: str, value: str) -> bool:
        return key not in self._keys_with_words or _STORED_FILE.fullmatch(value) is not None

    def _source(self, data: Record, key: str) -> PlainText:
        """The text under that key. HTML markup and the speakers of paragraphs are kept as metadata."""
        others = {name: value for name, value in data.items() if name != key}
        if _is_paragraphs(data[key]):
            return Paragraphs(data[key], others | {"paragraphs": data[key]})
        if self._is_html:
            return HyperText(data[key], others | {"html": data[key]})
        return PlainText(text_of(data[key]), others)


def _possible_keys(data: Record) -> Iterator[str]:
    return (key for key, value in data.items() if isinstance(value, str) or _is_paragraphs(value))


def _is_address(value: object) -> bool:
    return isinstance(value, str) and _ADDRESS.fullmatch(value) is not None
