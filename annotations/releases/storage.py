"""A finished release's stored file. A missing or damaged one is refused."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from rest_framework import status

from annotations.releases.models import BaseRelease
from api_base.refusals import Conflict, Refusal
from corpus.storage import cached_copy, local_path


class Withdrawn(Refusal):
    status_code = status.HTTP_410_GONE


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def store_file(packed: Path, folder: str) -> dict[str, Any]:
    """Store a ZIP, and return the release's fields that describe it.

    The file is named by its content, so that a second attempt cannot overwrite it.
    """
    digest = sha256_of(packed)
    with packed.open("rb") as file:
        name = default_storage.save(f"{folder}/{digest}.zip", File(file))
    return {"file": name, "sha256": digest, "size": packed.stat().st_size}


def verified_file(release: BaseRelease) -> Path:
    """Return the file's path, after checking it against the release's checksum."""
    path = _stored_path(release)
    if sha256_of(path) != release.sha256:
        raise _damaged(release)
    return path


@contextmanager
def open_release(release: BaseRelease) -> Iterator[zipfile.ZipFile]:
    """Open the ZIP to read a few files. Each has its own checksum, so the whole need not be verified."""
    try:
        with zipfile.ZipFile(_stored_path(release)) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise _damaged(release) from error


def delete_file(name: str) -> None:
    default_storage.delete(name)
    cached_copy(name).unlink(missing_ok=True)


def _stored_path(release: BaseRelease) -> Path:
    if release.withdrawn_at:
        raise Withdrawn(f"The release {release} was withdrawn on {release.withdrawn_at.date()}.")
    if not default_storage.exists(release.file):
        raise _unreadable(release, "missing")
    path = local_path(release.file)
    if path.stat().st_size != release.size:
        raise _damaged(release)
    return path


def _damaged(release: BaseRelease) -> Conflict:
    cached_copy(release.file).unlink(missing_ok=True)  # so that a restored file is fetched anew
    return _unreadable(release, "damaged")


def _unreadable(release: BaseRelease, fault: str) -> Conflict:
    return Conflict(
        f"The file of the release {release} is {fault}. Ask whoever runs the site to restore {release.file} from a "
        "backup, or from a copy that someone downloaded."
    )
