"""A corpus as a text file for each poem, with a table that describes them."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from annotations.exports.zipping import zipped
from formats.file_names import FileNames
from formats.tables import csv_lines
from poems.export.corpus import PoetryCorpus
from poems.export.reading import read_poems
from poems.export.tables import CSV_COLUMNS, cells, poem_row

_METADATA_COLUMNS = ("file", *(column for column in CSV_COLUMNS if column != "text"))
_LONGEST_BOOK_NAME = 50  # characters, so that a file's name is under 255 bytes in any script


def zipped_texts(corpus: PoetryCorpus) -> Iterator[bytes]:
    return zipped(_files(corpus))


def write_texts(corpus: PoetryCorpus, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, content in _files(corpus):
        with (folder / name).open("wb") as file:
            file.writelines(content)


def _files(corpus: PoetryCorpus) -> Iterator[tuple[str, Iterable[bytes]]]:
    """The table's rows wait on disk until the texts are written, so that both come from one reading of the poems."""
    book_names = FileNames()
    with tempfile.TemporaryFile("w+") as rows:
        for exported in read_poems(corpus):
            poem = exported.poem
            # A spreadsheet would take a name with one of these signs in front for a formula.
            wanted = poem.book.identifier[:_LONGEST_BOOK_NAME].lstrip(".+-@")
            name = f"{book_names.name(poem.book_id, wanted)}-{poem.number:04}.txt"
            row = poem_row(corpus, exported) | {"file": name}
            rows.write(json.dumps(cells(row, _METADATA_COLUMNS)) + "\n")
            yield name, [f"{poem.text}\n".encode()]
        rows.seek(0)
        yield "metadata.csv", csv_lines(_METADATA_COLUMNS, map(json.loads, rows))
