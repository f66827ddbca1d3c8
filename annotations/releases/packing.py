"""Packing a release's files in a ZIP, with a list of their checksums."""

import shutil
import zipfile
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from annotations.releases.storage import sha256_of

_READABLE_FILE = 0o100644


def files_in(folder: Path) -> list[tuple[str, Path]]:
    """Each file's name within the folder, and its path."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted((path.relative_to(folder).as_posix(), path) for path in files)


def pack(target: Path, files: Iterable[tuple[str, Path]], day: date) -> None:
    sums = []
    with zipfile.ZipFile(target, "w") as archive:
        for name, path in files:
            entry = _entry(name, day, path.stat().st_size)
            with path.open("rb") as content, archive.open(entry, "w") as member:
                shutil.copyfileobj(content, member)
            sums.append(f"{sha256_of(path)}  {name}\n")
        archive.writestr(_entry("SHA256SUMS", day), "".join(sums))


def _entry(name: str, day: date, size: int = 0) -> zipfile.ZipInfo:
    """Entries are dated at midnight, since a file's own time would tell when someone was at work."""
    entry = zipfile.ZipInfo(name, (day.year, day.month, day.day, 0, 0, 0))
    entry.compress_type = zipfile.ZIP_STORED if name.endswith(".jpg") else zipfile.ZIP_DEFLATED
    entry.external_attr = _READABLE_FILE << 16
    entry.file_size = size  # so that a very large file is given the ZIP64 form
    return entry
