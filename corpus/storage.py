"""Stored files as paths on this machine, for readers that need one.

Storage may be a local folder or a remote bucket.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage


def cached_copy(name: str) -> Path:
    return Path(settings.CACHE_DIR, "files", name)


def local_path(name: str) -> Path:
    """Return a path for a stored file. A remote one is cached here, so use this only for files that never change."""
    if isinstance(default_storage, FileSystemStorage):
        return Path(default_storage.path(name))
    path = cached_copy(name)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with default_storage.open(name) as file, tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as partial:
            shutil.copyfileobj(file, partial)
        Path(partial.name).replace(path)
    return path


@contextmanager
def on_disk(stored: str) -> Iterator[Path]:
    """Yield a temporary copy of a stored file."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, Path(stored).name)
        with default_storage.open(stored) as file, path.open("wb") as copy:
            shutil.copyfileobj(file, copy)
        yield path


def listing(folder: str) -> tuple[list[str], list[str]]:
    """Return the folders and the files in a folder. Both are empty if it does not exist."""
    with suppress(FileNotFoundError):
        return default_storage.listdir(folder)
    return [], []


def delete_folder(folder: str) -> None:
    folders, files = listing(folder)
    for inner in folders:
        delete_folder(f"{folder}/{inner}")
    for name in (*(f"{folder}/{file}" for file in files), folder):
        default_storage.delete(name)
