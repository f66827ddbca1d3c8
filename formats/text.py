"""Files as bytes and as text."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

from formats.encodings import decode_file
from formats.errors import FormatError
from formats.limits import MAX_TEXT_BYTES, unpacking_quota


class _LimitedGzip(gzip.GzipFile):
    def __init__(self, path: Path) -> None:
        self._quota = unpacking_quota(path, "the gzip file")
        super().__init__(path)

    def read(self, size: int | None = -1) -> bytes:
        most = self._quota.left + 1
        data = super().read(most if size is None or size < 0 else min(size, most))
        self._quota.spend(len(data))
        return data


@contextmanager
def opened(path: Path) -> Iterator[BufferedIOBase]:
    """The file's bytes, unpacked if its name ends in .gz."""
    try:
        with _LimitedGzip(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield stream
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FormatError(f"the gzip file is damaged ({error})") from error


def read_text(path: Path, *, keep_line_ends: bool = False) -> str:
    """The whole file, by default with every line ended by a line feed. `text_encoding` can set its encoding."""
    return decode_lines(path, read_bytes(path), keep_line_ends=keep_line_ends)


def read_bytes(path: Path) -> bytes:
    too_large = FormatError(f"it is larger than the limit of {MAX_TEXT_BYTES // 2**20} MB")
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise too_large
    with opened(path) as stream:
        data = stream.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise too_large
    return data


def decode_lines(path: Path, data: bytes, *, keep_line_ends: bool = False) -> str:
    text = decode_file(path, data)
    if "\0" in text:
        raise FormatError("it holds binary data, not text; save it as UTF-8, or name its encoding if it is UTF-16")
    return text if keep_line_ends else text.replace("\r\n", "\n").replace("\r", "\n")
