"""Taking page labels from imported files."""

from collections import Counter
from collections.abc import Collection

from annotations.core.kind_parts import ImportedFile
from annotations.labels.actions import label_name
from annotations.models import Project
from formats.annotated.documents import SKIPPED, UNLABELLED, Document
from formats.annotated.reading import Reading
from formats.annotated.tag_typos import MalformedTags, intended_label
from formats.errors import FormatError


def page_label_documents(project: Project, file: ImportedFile) -> list[Document]:
    placeable = [document for document in file.documents if document.text.strip() or "book" in document.meta]
    _keep_page_labels(placeable, file.reading)
    _refuse_typos(project, file.documents, file.trusted_labels)
    file.reading.leave_out("Empty texts", len(file.documents) - len(placeable))
    return placeable


def _keep_page_labels(documents: list[Document], reading: Reading) -> None:
    if any(each.spans for each in documents) and not any(each.page_label for each in documents):
        raise FormatError("it has spans but no page labels, so it belongs in a span project")
    for document in documents:
        if not document.page_label and document.status != SKIPPED:
            document.status = UNLABELLED
        reading.note("Texts with no answer, left to be labelled", document.status == UNLABELLED)
        reading.leave_out("Spans", len(document.spans))
        document.spans = []


def _refuse_typos(project: Project, documents: list[Document], trusted: Collection[str]) -> None:
    """Refuse a rare label that looks like a misspelling of a common or known one."""
    typed = Counter(document.page_label for document in documents if document.page_label)
    names = {label: label_name(project, label) for label in typed}
    counts = Counter(names[label] for label in typed.elements())
    known = {names.get(label, label) for label in trusted}
    fixes = {
        label: meant
        for label, name in names.items()
        if name not in known and (meant := intended_label(name, counts, known))
    }
    if fixes:
        listing = ", ".join(f"{old}={new}" for old, new in fixes.items())
        raise MalformedTags(f"some labels look like typing mistakes; the likely fix is {listing}", None, fixes)
