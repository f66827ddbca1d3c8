"""Unpacking a ZIP, within limits."""

import gzip
import shutil
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath

from formats.errors import FormatError
from formats.folder_trees import TOO_DEEP, free_path, is_too_deep, make_folders
from formats.limits import Quota, unpacking_quota

MAX_ZIP_FILES = 200_000


class ZipQuota:
    """What one ZIP may unpack to, together with the archives in it."""

    def __init__(self, path: Path) -> None:
        self.bytes = unpacking_quota(path, "the ZIP", at_least=2**27)
        self.files = Quota(MAX_ZIP_FILES, f"the ZIP holds more than the limit of {MAX_ZIP_FILES:,} files")


def unpack_zip(path: Path, folder: Path, quota: ZipQuota | None = None) -> None:
    quota = quota or ZipQuota(path)
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            quota.files.spend(len(members))
            quota.bytes.spend(sum(member.file_size for member in members))
            for member in members:
                member.filename = member.filename.replace("\\", "/")  # as some Windows tools write it
                _check(member)
            files = _files_by_path(members, folder)
            folder.mkdir(parents=True, exist_ok=True)
            make_folders(files)
            for wanted, member in files.items():
                unpacked = free_path(wanted)
                with archive.open(member) as source, unpacked.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
                if unpacked.suffix.lower() == ".gz":
                    _count_gzip(unpacked, quota.bytes)
    except (zipfile.BadZipFile, NotImplementedError, EOFError, UnicodeDecodeError, zlib.error) as error:
        raise FormatError(f"the ZIP cannot be unpacked ({error})") from error


def _files_by_path(members: list[zipfile.ZipInfo], folder: Path) -> dict[Path, zipfile.ZipInfo]:
    files: dict[Path, zipfile.ZipInfo] = {}
    for member in members:
        parts = [part for part in member.filename.split("/") if part not in ("", ".")]
        if member.filename.endswith("/") or not parts:
            continue
        path = folder.joinpath(*parts)
        if not path.is_relative_to(folder):  # by naming a drive, on Windows
            raise FormatError(f"the ZIP has a path that leads out of it: {member.filename[:80]!r}")
        if files.setdefault(path, member).CRC != member.CRC:
            name = member.filename[:80]
            raise FormatError(f"the ZIP holds different files named {name!r}; pack them in folders of their own")
    return files


def _check(member: zipfile.ZipInfo) -> None:
    if member.flag_bits & 1:
        raise FormatError("the ZIP needs a password")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile inflates others unbounded
        raise FormatError("the ZIP is packed by a method that is not read; pack it again with Deflate, the usual one")
    if ".." in member.filename.split("/"):
        raise FormatError(f"the ZIP has a path that leads out of it: {member.filename[:80]!r}")
    if is_too_deep(PurePosixPath(member.filename)):
        raise FormatError(f"{TOO_DEEP}; pack the files again, in fewer folders")


def _count_gzip(path: Path, quota: Quota) -> None:
    """Charge a gzip file's unpacked size to the quota. If it is damaged, its reader reports that later."""
    with suppress(gzip.BadGzipFile, EOFError, zlib.error), gzip.open(path) as stream:
        while chunk := stream.read(2**20):
            quota.spend(len(chunk))
