"""Reading the corpora that the entity model is measured on."""

from pathlib import Path

from formats.annotated.files import annotation_files, read_documents
from formats.annotated.reading import Reading
from ner_model.texts import TokenizedText


def read_texts(source: Path) -> list[TokenizedText]:
    return [TokenizedText.of(each) for path in annotation_files(source) for each in read_documents(path, Reading())]
