"""Unpacking a ZIP, within limits."""

import zipfile
import zlib
from pathlib import Path

from formats.errors import FormatError

MAX_ZIP_BYTES = 20 * 2**30
MAX_ZIP_FILES = 200_000
_MAX_ZIP_RATIO = 500  # OCR packs about 20 to 1


def unpack_zip(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            size = sum(member.file_size for member in members)
            if len(members) > MAX_ZIP_FILES or size > MAX_ZIP_BYTES:
                limits = f"{MAX_ZIP_FILES:,} files and {MAX_ZIP_BYTES // 2**30} GB"
                raise FormatError(f"the ZIP unpacks to more than the limit of {limits}")
            if size > max(2**27, _MAX_ZIP_RATIO * path.stat().st_size):
                raise FormatError(f"the ZIP unpacks to over {_MAX_ZIP_RATIO} times its size")
            if any(member.flag_bits & 1 for member in members):
                raise FormatError("the ZIP needs a password")
            for member in members:
                member.filename = member.filename.replace("\\", "/")  # as some Windows tools write it
                if ".." in member.filename.split("/"):
                    raise FormatError(f"the ZIP has a path that leads out of it: {member.filename[:80]!r}")
            for member in members:
                archive.extract(member, folder)
    except (zipfile.BadZipFile, NotImplementedError, EOFError, zlib.error) as error:
        raise FormatError(f"the ZIP cannot be unpacked ({error})") from error
