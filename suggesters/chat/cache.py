"""Keeping a server's replies in a folder, so that no request is paid for twice."""

import json
import tempfile
from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path

from suggesters.chat.client import Completion
from suggesters.chat.questions import Question


class FolderCache:
    """A file for each reply."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def check_writable(self) -> None:
        """Call it before any request is paid for."""
        self._folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=self._folder).close()

    def find(self, keys: Collection[str]) -> dict[str, Completion]:
        found = {}
        for key in keys:
            try:
                found[key] = Completion(**json.loads((self._folder / f"{key}.json").read_bytes()))
            except (FileNotFoundError, ValueError, TypeError):  # a crash may have left half a file
                continue
        return found

    def keep(self, question: Question, completion: Completion) -> None:
        (self._folder / f"{question.key}.json").write_text(json.dumps(asdict(completion)))
