"""A file that is written in parts, and can be taken up again after an interruption."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from formats.errors import FormatError
from formats.outputs import is_stdout, replace_file


class ResumableFile:
    """A journal beside the file records where each part ends. It is deleted once the file is complete."""

    def __init__(self, path: Path, wanted: Collection[str], journal: Path | None = None) -> None:
        self._journal = journal or path.with_name(path.name + ".progress")
        self.done: dict[str, int] = {}
        self._file = path.open("ab")
        wanted = set(wanted)
        journal_text = self._journal.read_text(errors="replace") if self._journal.exists() else ""
        for entry in journal_text.split("\n")[:-1]:  # a last line with no line end was cut short
            key, _, end = entry.partition(" ")
            if key not in wanted or not end.isdecimal() or int(end) > self._file.tell():
                break
            self.done[key] = int(end)
        self._journal.write_text("".join(f"{key} {end}\n" for key, end in self.done.items()))
        size = max(self.done.values(), default=0)
        self._file.truncate(size)
        self._file.seek(size)

    def add(self, key: str, part: bytes) -> None:
        self._file.write(part)
        self._file.flush()
        self.done[key] = self._file.tell()
        with self._journal.open("a") as journal:
            journal.write(f"{key} {self.done[key]}\n")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._file.close()
        if not failure:
            self._journal.unlink()


@contextmanager
def resumable_output(path: Path, wanted: Collection[str]) -> Iterator[ResumableFile]:
    """The parts gather in NAME.partial, which takes the place of `path` only when all are in."""
    if (path.exists() and not path.is_file()) or is_stdout(path):
        raise FormatError("it must be an ordinary file")
    partial = path.with_name(f"{path.name}.partial")
    with ResumableFile(partial, wanted, journal=path.with_name(f"{path.name}.progress")) as file:
        yield file
    replace_file(partial, path)
