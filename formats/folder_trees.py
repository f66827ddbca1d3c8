"""Writing the files of an upload or a ZIP to disk, where their paths may clash or be too deep."""

from collections.abc import Iterable
from pathlib import Path, PurePath

MAX_DEPTH = 64
TOO_DEEP = f"folders may be nested only {MAX_DEPTH} deep"


def is_too_deep(path: PurePath) -> bool:
    return len(path.parts) - 1 > MAX_DEPTH


def make_folders(files: Iterable[Path]) -> None:
    """Make every folder before any file is written, so that no file takes a folder's name."""
    for folder in {file.parent for file in files}:
        folder.mkdir(parents=True, exist_ok=True)


def free_path(wanted: Path) -> Path:
    """The path, renamed if it is taken by a folder or, where case is ignored, by another file."""
    while wanted.exists():
        wanted = wanted.with_stem(f"{wanted.stem} (file)")
    return wanted
