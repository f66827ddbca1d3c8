"""Naming the files of a format that holds one text in each."""

from pathlib import Path

from formats.annotated.documents import Document
from formats.errors import FormatError
from formats.file_names import FileNames


def file_for_each(documents: list[Document], path: Path, suffix: str, tool: str) -> list[Path]:
    """A path with the format's suffix takes one document. Any other is made a folder, which takes any number."""
    if path.suffix.lower() == suffix:
        if len(documents) != 1:
            raise FormatError(
                f"there are {len(documents)} documents, and {tool} has one to a file: name a folder instead"
            )
        return [path]
    path.mkdir(exist_ok=True)
    files = FileNames()
    targets = []
    for number, document in enumerate(documents, start=1):
        name = "-".join(filter(None, [document.name or str(number), document.annotator]))
        targets.append(path / f"{files.name(number, name)}{suffix}")
    return targets
