"""Running text with no pages, as examples of verse or of prose."""

import re
from pathlib import Path

from formats.annotated.files import annotation_files, read_documents
from formats.annotated.reading import Reading
from formats.errors import FormatError, errors_naming
from formats.tables import table_rows
from formats.text import read_text

_COLUMNS = {"text": ("poemtext", "text")}
_TOKEN_GAP = re.compile(
    r" (?=[,.;:!?)\u201d]|['\u2019](?:s|ll|d|m|ve|re)\b|n['\u2019]t\b)|(?<=[(\u201c\u2018]) |(?<=^\") ", re.M
)


def read_passages(source: Path) -> list[str]:
    """Texts from a CSV with a text column, or from a file or folder of plain or annotated texts.

    The spaces that tokenising put around punctuation are removed.
    """
    with errors_naming(str(source)):
        if source.suffix.lower() == ".csv":
            texts = [row["text"] for _, row in table_rows(read_text(source), _COLUMNS, "text", tidy=str)]
        else:
            documents = [each for path in annotation_files(source) for each in read_documents(path, Reading(), None)]
            texts = [_TOKEN_GAP.sub("", each.text) if each.tokens else each.text for each in documents]
        if not (texts := list(dict.fromkeys(filter(str.strip, texts)))):
            raise FormatError("it has no text")
        return texts
