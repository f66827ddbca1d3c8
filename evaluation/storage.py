"""A source's documents, in and out of storage."""

import uuid
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files import File
from django.core.files.storage import default_storage

from corpus.storage import on_disk
from evaluation.models import Source
from formats.annotated.documents import Document
from formats.annotated.files import read_documents, write_documents
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing


def documents_of(source: Source) -> list[Document]:
    with on_disk(source.file) as path:
        return read_documents(path, Reading(), "jsonl")


def store_documents(source: Source, documents: Sequence[Document], notes: list[str]) -> None:
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "documents.jsonl")
        write_documents(documents, path, "jsonl", Writing())
        with path.open("rb") as file:
            stored = default_storage.save(f"evaluations/{uuid.uuid4().hex}.jsonl", File(file))
    labels = dict(Counter(span.label for each in documents for span in each.spans).most_common())
    unfilled = Source.objects.filter(pk=source.pk, file="")
    if not unfilled.update(file=stored, documents=len(documents), labels=labels, notes=notes):
        default_storage.delete(stored)
