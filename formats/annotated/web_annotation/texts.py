"""The texts that a file's annotations are about. Most tools save them apart from the annotations."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from more_itertools import map_reduce

from formats.annotated.brat import partner
from formats.annotated.records import text_of
from formats.annotated.web_annotation.shapes import Target
from formats.errors import FormatError
from formats.messages import first_few
from formats.text import read_text


def file_name_of(source: str) -> str:
    """The name of the text file that a source's address suggests."""
    address = source.partition("#")[0].partition("?")[0]
    return PurePosixPath(unquote(address)).stem + ".txt"


def text_files(path: Path, targets: Iterable[Target]) -> dict[str, Path]:
    """By source: the file named after it or, if there is only one source, the file named after the annotations."""
    targets = list(targets)
    held = {target.source for target in targets if target.text is not None}
    wanted = {target.source for target in targets if target.marks_words} - held
    if not wanted:
        return {}
    beside = {each.name: each for each in path.parent.iterdir() if each.is_file()}
    found = {source: beside[file_name_of(source)] for source in wanted if file_name_of(source) in beside}
    for file, sources in map_reduce(sorted(found), found.__getitem__).items():
        if len({source.partition("#")[0] for source in sources}) > 1:
            raise FormatError(
                f"{file.name} could be the text of {first_few(sources)}; put the annotations of each in a folder "
                "of their own, with their text"
            )
    if len(wanted) == 1 and not found and (own := partner(path, ".txt")) and own != path:
        return dict.fromkeys(wanted, own)
    return found


def texts_of(path: Path, targets: list[Target]) -> dict[str, tuple[str, str]]:
    """By source, each text's name and the text."""
    files = text_files(path, targets)
    texts = {source: (file.stem, read_text(file, keep_line_ends=True)) for source, file in files.items()}
    for target in targets:
        if target.text is not None:
            texts.setdefault(target.source, (target.name, text_of(target.text)))
    return texts
