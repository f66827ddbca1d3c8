"""What has been fetched or recognised for one book, so that an import that is cut off can go on from there."""

import hashlib
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from django.conf import settings

_KEPT_SECONDS = 7 * 24 * 3600


def _root() -> Path:
    return Path(settings.CACHE_DIR, "iiif-imports")


def _name(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:32]


class Downloads:
    def __init__(self, book_key: str) -> None:
        self._folder = _root() / _name(book_key)

    def path(self, key: str, suffix: str, make: Callable[[], bytes]) -> Path:
        """The file that is kept under that key. `make` is called only if there is none."""
        path = self._folder / f"{_name(key)}{suffix}"
        if not path.exists():
            content = make()
            self._folder.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(".partial")
            partial.write_bytes(content)
            partial.replace(path)
        return path

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def discard_abandoned_downloads() -> None:
    for folder in _root().glob("*"):
        if folder.stat().st_mtime < time.time() - _KEPT_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
