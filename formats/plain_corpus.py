"""A corpus of which only the words matter, such as articles of an encyclopaedia."""

from pathlib import Path

from more_itertools import chunked

from formats.annotated.files import annotation_files, read_documents, text_quota, unpacked
from formats.annotated.reading import Reading
from formats.errors import FormatError, errors_naming
from formats.page import dehyphenate

PASSAGE_WORDS = 300


def read_passages(source: Path, reading: Reading) -> list[str]:
    """The texts of a file, folder or ZIP, cut into passages so that one file may hold many subjects."""
    passages: list[str] = []
    quota = text_quota()
    with unpacked(source) as root:
        for path in annotation_files(root, reading):
            if not path.stat().st_size:
                reading.leave_out("Empty files", name=path.name)
                continue
            with errors_naming(str(path.relative_to(root)) if root.is_dir() else path.name):
                # Annotations and metadata are of no use here, so their loss is not worth a note.
                documents = read_documents(path, Reading(text_only=True), quota=quota)
            for document in documents:
                passages += map(" ".join, chunked(dehyphenate(document.text).split(), PASSAGE_WORDS))
    if not passages:
        raise FormatError("it has no text")
    return passages
