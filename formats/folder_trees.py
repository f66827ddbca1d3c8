"""Laying the files of an upload or a ZIP out on disk, where not every list of paths fits."""

from collections.abc import Iterable
from pathlib import Path, PurePath

MAX_DEPTH = 64
TOO_DEEP = f"folders may be nested only {MAX_DEPTH} deep"


def is_too_deep(path: PurePath) -> bool:
    return len(path.parts) - 1 > MAX_DEPTH


def make_folders(files: Iterable[Path]) -> None:
    """Before any file is written, so that none takes the name of a folder."""
    for folder in {file.parent for file in files}:
        folder.mkdir(parents=True, exist_ok=True)


def free_path(wanted: Path) -> Path:
    """Its name may be taken by a folder or, where case does not count, by another file."""
    while wanted.exists():
        wanted = wanted.with_stem(f"{wanted.stem} (file)")
    return wanted
