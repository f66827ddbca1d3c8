"""Choosing the files of an upload, and sending them."""

import os
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from tqdm import tqdm

from scansion_client.connection import Connection
from scansion_client.errors import warn

FilePath = str | os.PathLike[str]
Files = Mapping[str, Path | bytes]  # by their paths within the upload

_HIDDEN = re.compile(r"\.([^\W\d]|[~#])")  # as the site has it: "...And Other Poems" is not hidden
_LARGEST_FILE = 2 * 2**30
_MOST_NAMED = 5


def files_at(paths: Iterable[FilePath]) -> Files:
    """Each file or folder keeps its own name. Those with the same name also keep the folders that tell them apart."""
    # Not `resolve`, which would give a link the name of its target.
    chosen = list(dict.fromkeys(Path(os.path.abspath(Path(path).expanduser())) for path in paths))  # noqa: PTH100
    by_name: dict[str, list[Path]] = {}
    for path in chosen:
        if not path.exists():
            raise FileNotFoundError(f"There is no file or folder {path}.")
        by_name.setdefault(path.name, []).append(path)
    files: dict[str, Path] = {}
    passed_over: list[Path] = []
    for namesakes in by_name.values():
        root = os.path.commonpath([path.parent for path in namesakes])
        for path in namesakes:
            found = list(_files_under(path, passed_over)) if path.is_dir() else [path]
            if not found:
                raise FileNotFoundError(f"The folder {path} has no files.")
            files |= {file.relative_to(root).as_posix(): file for file in found}
    for file in files.values():
        if file.stat().st_size > _LARGEST_FILE:
            raise ValueError(f"{file} is larger than the limit of {_LARGEST_FILE // 2**30} GB.")
    if passed_over:
        names = ", ".join(path.name for path in passed_over[:_MOST_NAMED])
        warn(f"Hidden files, links to folders and the like were not sent ({len(passed_over):,}): {names}")
    return files


def _files_under(folder: Path, passed_over: list[Path]) -> Iterator[Path]:
    """Hidden files stay on this computer, since they may be such as .env or .git."""
    for path in sorted(folder.iterdir()):
        if _HIDDEN.match(path.name):
            passed_over.append(path)
        elif path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _files_under(path, passed_over)
        else:
            passed_over.append(path)


def upload(connection: Connection, files: Files, route: str = "uploads") -> str:
    """Return the upload's id. The site takes the same file twice as once, so each can be sent again."""
    upload_id = str(uuid.uuid4())
    shows_bar = connection.shows_progress and any(isinstance(file, Path) for file in files.values())
    for name, file in tqdm(files.items(), "Sending", unit="file", disable=not shows_bar):
        connection.send("PUT", f"{route}/{upload_id}/", query={"path": name}, file=file, repeatable=True)
    return upload_id
