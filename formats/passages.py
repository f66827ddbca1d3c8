"""Running text with no pages, as examples of verse or of prose."""

import csv
import io
import re
from pathlib import Path

from formats.annotated.documents import Reading
from formats.annotated.files import annotation_files, read_documents
from formats.errors import FormatError, blaming
from formats.text import read_text

_TEXT_COLUMNS = ("poem_text", "text")
_TOKEN_GAP = re.compile(
    r" (?=[,.;:!?)\u201d]|['\u2019](?:s|ll|d|m|ve|re)\b|n['\u2019]t\b)|(?<=[(\u201c\u2018]) |(?<=^\") ", re.M
)


def read_passages(source: Path) -> list[str]:
    """From a CSV with a text column, or a file or folder of plain or annotated texts. Tokens are set close again."""
    with blaming(str(source)):
        if source.suffix.lower() == ".csv":
            rows = csv.DictReader(io.StringIO(read_text(source)))
            if not (column := next((name for name in rows.fieldnames or () if name.lower() in _TEXT_COLUMNS), None)):
                raise FormatError(f"it has no column named {' or '.join(_TEXT_COLUMNS)}")
            texts = [row[column] or "" for row in rows]
        else:
            documents = [each for path in annotation_files(source) for each in read_documents(path, Reading(), None)]
            texts = [_TOKEN_GAP.sub("", each.text) if each.tokens else each.text for each in documents]
        if not (texts := list(dict.fromkeys(filter(str.strip, texts)))):
            raise FormatError("it has no text")
        return texts
