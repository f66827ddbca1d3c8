"""Taking spans from imported files."""

from collections import defaultdict

from annotations.core.kind_parts import ImportedFile
from annotations.models import Project
from formats.annotated.documents import LABELLED, UNLABELLED, Document
from formats.annotated.inception import CURATION
from formats.annotated.reading import Reading
from formats.errors import FormatError


def span_documents(_: Project, file: ImportedFile) -> list[Document]:
    reading = file.reading
    curated = sum(document.annotator == CURATION for document in file.documents)
    reading.note("Curated answers, which settle disputed pages and are left out of agreement", curated)
    with_text = [document for document in file.documents if document.text.strip()]
    if not with_text:
        raise FormatError("it has no texts; page labels belong in a page project")
    for document in with_text:
        if file.empty_is_done and document.status == UNLABELLED:
            document.status = LABELLED
        reading.note("Texts with no answer, left to be labelled", document.status == UNLABELLED)
        reading.leave_out("Class labels", bool(document.page_label))
        document.page_label = ""
    reading.leave_out("Empty texts", len(file.documents) - len(with_text))
    _note_numbers_as_links(with_text, reading)
    return with_text


def _note_numbers_as_links(documents: list[Document], reading: Reading) -> None:
    """A tool may count each text's entities afresh, and then one number is several people."""
    texts_by_link = defaultdict(set)
    for document in documents:
        for span in document.spans:
            if span.link.isdecimal() and span.link not in document.entities:
                texts_by_link[span.link].add(document.text)
    for link, texts in texts_by_link.items():
        if len(texts) > 1:
            reading.note("Links that are only a number, each taken for the same entity in all its texts", name=link)
