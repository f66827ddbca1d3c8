"""Keeping a server's replies, so that no request is paid for twice."""

import json
from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path
from typing import Protocol

from suggesters.chat.client import Completion


class Cache(Protocol):
    def find(self, keys: Collection[str]) -> dict[str, Completion]:
        """The replies that are kept under any of these keys."""

    def keep(self, key: str, completion: Completion) -> None:
        """It must outlast a crash that follows at once."""


class FolderCache:
    """A file for each reply."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find(self, keys: Collection[str]) -> dict[str, Completion]:
        found = {}
        for key in keys:
            try:
                found[key] = Completion(**json.loads((self._folder / f"{key}.json").read_bytes()))
            except (FileNotFoundError, ValueError, TypeError):  # a crash may have left half a file
                continue
        return found

    def keep(self, key: str, completion: Completion) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        (self._folder / f"{key}.json").write_text(json.dumps(asdict(completion)))
