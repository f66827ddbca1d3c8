"""A ZIP that is sent while it is written."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from django.utils import timezone


class _Pipe(io.RawIOBase):
    """Holds what zipfile writes until it is sent on."""

    def __init__(self) -> None:
        self._pending: list[bytes] = []

    def write(self, data: Any) -> int:
        self._pending.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        data = b"".join(self._pending)
        self._pending = []
        return data


def zipped(files: Iterable[tuple[str, Iterable[bytes]]]) -> Iterator[bytes]:
    """`files` gives each file's name and content."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for name, chunks in files:
            entry = zipfile.ZipInfo(name, timezone.now().timetuple()[:6])
            entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w", force_zip64=True) as member:
                for chunk in chunks:
                    member.write(chunk)
                    yield pipe.drain()
    yield pipe.drain()
