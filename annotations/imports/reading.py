"""Reading one file's documents, and keeping what the project's kind can use."""

from pathlib import Path

from annotations.core.kind_parts import ImportedFile
from annotations.core.task_kind import kind_of
from annotations.imports.options import Options
from annotations.models import Project
from formats.annotated.documents import Document
from formats.annotated.files import read_documents
from formats.annotated.hipe_links import columns_of_links
from formats.annotated.inception import INITIAL_CAS
from formats.annotated.metadata import note_unstored_fields
from formats.annotated.reading import Reading
from formats.limits import Quota


def read_for(
    project: Project,
    path: Path,
    format_name: str,
    options: Options,
    reading: Reading,
    quota: Quota,
    keeps_scores: bool = False,
) -> list[Document]:
    documents = read_documents(path, reading, format_name, quota)
    note_unstored_fields(documents, reading, columns_of_links(documents), keeps_scores)
    importer = kind_of(project).importer()
    assert importer  # the route has refused any other project
    is_only_text = format_name == "text" or path.stem == INITIAL_CAS
    imported = ImportedFile(
        documents=documents,
        reading=reading,
        empty_is_done=options.empty_is_done and not is_only_text,
        trusted_labels=[*reading.known_labels, *options.mapping.values()],
    )
    return importer(project, imported)
