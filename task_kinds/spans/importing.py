"""Taking spans from imported files."""

from annotations.core.kind_parts import ImportedFile
from annotations.models import Project
from formats.annotated.documents import LABELLED, UNLABELLED, Document
from formats.annotated.inception import CURATION
from formats.errors import FormatError


def span_documents(_: Project, file: ImportedFile) -> list[Document]:
    reading = file.reading
    curated = sum(document.annotator == CURATION for document in file.documents)
    reading.note("Curated answers, which settle disputed pages and are left out of agreement", curated)
    with_text = [document for document in file.documents if document.text.strip()]
    if not with_text:
        raise FormatError("it has no texts; page labels belong in a page project")
    for document in file.documents:
        if file.empty_is_done and document.status == UNLABELLED:
            document.status = LABELLED
        reading.note("Texts with no answer, left to be labelled", document.status == UNLABELLED)
        reading.leave_out("Class labels", bool(document.page_label))
        document.page_label = ""
    reading.leave_out("Empty texts", len(file.documents) - len(with_text))
    return with_text
