"""What the commands that read annotation files share."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path, PurePath

from django.core.management.base import BaseCommand, CommandError

from formats.annotated import READABLE
from formats.annotated.authors import work_and_author
from formats.annotated.documents import Document
from formats.annotated.files import annotation_files, read_documents, unpacked
from formats.annotated.reading import Reading
from formats.errors import FormatError, errors_naming

Files = dict[Path, list[Document]]

_OTHER_SPELLINGS = {
    "labelstudio": "label-studio",
    "conll2012": "conll-2012",
    "webannotation": "web-annotation",
    "web-annotations": "web-annotation",
    "w3c": "web-annotation",
}


def format_name(typed: str) -> str:
    name = typed.lower().replace("_", "-")
    return _OTHER_SPELLINGS.get(name, name)


def add_reading_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from", type=format_name, choices=READABLE, help="the files' format; default: recognised from their content"
    )
    parser.add_argument(
        "--map",
        action="append",
        default=[],
        metavar="OLD=NEW",
        help="rename a tag or a label as it is read; can be repeated",
    )
    parser.add_argument(
        "--column",
        action="append",
        type=int,
        default=[],
        metavar="N",
        help="which column of a CoNLL file's tags to read, from 1; can be repeated",
    )


def mapping_of(pairs: Sequence[str]) -> dict[str, str]:
    if malformed := [pair for pair in pairs if not all(pair.partition("="))]:
        raise CommandError(f"--map {malformed[0]}: write it as OLD=NEW")
    return {old.strip(): new.strip() for old, new in (pair.split("=", 1) for pair in pairs)}


def labels_of(typed: Sequence[str]) -> list[str]:
    """The labels given to --labels, which takes a list with commas and can be repeated."""
    return [label.strip() for label in ",".join(typed).split(",") if label.strip()]


def named_paths(arguments: list[str]) -> dict[str, Path]:
    """Read [NAME=]PATH arguments. The default name is the file's, or the whole path if that name is taken."""
    named: dict[str, Path] = {}
    for argument in arguments:
        name = ""
        path = argument
        if "=" in argument and not Path(argument).exists():
            name, _, path = argument.partition("=")
        if not name:
            file_name = Path(path).name
            name = file_name if file_name and file_name not in named else path
        if name in named:
            raise CommandError(f"{name} is given twice")
        named[name] = Path(path)
    return named


def read_all(command: BaseCommand, sources: Sequence[Path], reading: Reading, format_name: str | None) -> list[Files]:
    """Read each source: a file, a folder or a ZIP. Every broken file is reported before the command fails."""
    failures: list[FormatError] = []
    read = [_read_source(source, reading, format_name, failures) for source in sources]
    for failure in failures[:-1]:
        command.stderr.write(str(failure))
    if failures:
        raise failures[-1]
    return read


def _read_source(source: Path, reading: Reading, format_name: str | None, failures: list[FormatError]) -> Files:
    """The files in a ZIP are named as if it were a folder."""
    with unpacked(source) as root:
        if not (paths := annotation_files(root, reading)):
            failures.append(FormatError("the folder has no annotation files", file=str(source)))
        files: Files = {}
        for path in paths:
            try:
                with errors_naming(str(path if root == source else source / path.relative_to(root))):
                    files[path] = read_documents(path, reading, format_name)
            except FormatError as error:
                failures.append(error)
        if not root.is_dir():
            return files
        _name_by_paths(files, root)
    return {source / path.relative_to(root): documents for path, documents in files.items()}


def _name_by_paths(files: Files, folder: Path) -> None:
    """Fill in missing names and annotators from the files' paths, to tell the documents apart once merged."""
    inside = {PurePath(file.relative_to(folder)): found for file, found in files.items()}
    for path, (work, author) in work_and_author(inside, folder).items():
        for each in inside[path]:
            each.name = each.name or work
            each.annotator = each.annotator or author
