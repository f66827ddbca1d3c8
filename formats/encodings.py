"""Decoding bytes as text, and noting which files were not UTF-8."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path

import chardetng_py
from bs4.dammit import EncodingDetector, UnicodeDammit

from formats.errors import FormatError
from formats.messages import first_few

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # its warning names no file

# Given a Western European domain, the detector prefers Windows-1252 to the other encodings of Latin letters.
# Without one it takes "£5" for Polish and "naïve" for Latvian.
_guess = partial(chardetng_py.detect, tld=b"fr")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_SAMPLE_REACH = 20  # characters, either way


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str


def decode(data: bytes, encoding: str = "") -> Decoded:
    """A byte-order mark outranks `encoding`. With neither, the encoding is UTF-8 if it can be, and else detected."""
    if not encoding:
        found = UnicodeDammit(data, user_encodings=chain(["utf-8"], map(_guess, [data])))  # guesses only if it must
        damage = " with unreadable bytes" if found.contains_replacement_characters else ""
        return Decoded(found.unicode_markup or "", f"{found.original_encoding}{damage}")
    data, marked = EncodingDetector.strip_byte_order_mark(data)
    encoding = marked or encoding
    try:
        return Decoded(data.decode(encoding), encoding)
    except UnicodeDecodeError as error:
        cause = f"it is not in the encoding {encoding}; name another, or none to have it detected"
        raise FormatError(cause, line=data.count(b"\n", 0, error.start) + 1) from None


def checked_encoding(name: str) -> str:
    """The name, tidied, if it is that of a text encoding. An empty name asks for the encoding to be detected."""
    name = name.strip().lower()
    try:
        b"text".decode(name or "utf-8", "replace")
    except (LookupError, ValueError):
        raise FormatError(f"{name!r} is not a known encoding; try one such as utf-8 or windows-1250") from None
    return "utf-8" if name in ("utf8", "utf_8") else name


@dataclass
class Encodings:
    """The encoding that was asked for, if any, and the files that were read in any but UTF-8."""

    chosen: str = ""
    _files: dict[Path, Decoded] = field(default_factory=dict)  # each with only a sample of its text

    def decode(self, path: Path, data: bytes) -> str:
        decoded = decode(data, self.chosen)
        if decoded.text and decoded.encoding != "utf-8":
            self._files[path] = Decoded(_sample(decoded.text), decoded.encoding)
        return decoded.text

    def notes(self, shown: Callable[[Path], str] = str) -> list[str]:
        """A note for each encoding but UTF-8 that was used. `shown` gives a file's name in messages."""
        by_encoding: dict[str, list[Path]] = defaultdict(list)
        for path, decoded in self._files.items():
            by_encoding[decoded.encoding].append(path)
        notes = []
        for encoding, paths in by_encoding.items():
            note = f"Read as {encoding}: {first_few([shown(path) for path in paths])}"
            if sample := next(filter(None, (self._files[path].text for path in paths)), ""):
                note += f". If “{sample}” looks wrong, name the right encoding"
            notes.append(note)
        return notes


def _sample(text: str) -> str:
    """A few words by which to tell whether the encoding is right."""
    first = _NOT_ASCII.search(text)
    if not first:
        return ""
    before = text[max(0, first.start() - _SAMPLE_REACH) : first.start()]
    words = re.split(r"\s", before)[-1] + text[first.start() : first.end() + _SAMPLE_REACH]
    return "".join(filter(str.isprintable, " ".join(words.split())))


_current: ContextVar[Encodings | None] = ContextVar("encodings", default=None)


@contextmanager
def text_encoding(chosen: str = "") -> Iterator[Encodings]:
    """Within this block, `read_text` uses the chosen encoding, if there is one, and records those that it used."""
    encodings = Encodings(chosen)
    token = _current.set(encodings)
    try:
        yield encodings
    finally:
        _current.reset(token)


def decode_file(path: Path, data: bytes) -> str:
    return (_current.get() or Encodings()).decode(path, data)
