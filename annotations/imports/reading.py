"""One file's documents, as far as they suit the project."""

from collections import Counter
from collections.abc import Callable, Collection
from pathlib import Path

from annotations.imports.options import Options
from annotations.labels.actions import label_name
from annotations.models import Kind, Project
from formats.annotated.documents import LABELLED, SKIPPED, UNLABELLED, Document, Reading
from formats.annotated.files import read_documents
from formats.annotated.inception import CURATION, NOBODY
from formats.annotated.metadata import leave_out_of_project
from formats.annotated.tags import MalformedTags, label_meant
from formats.errors import FormatError
from formats.limits import Allowance


def read_for(
    project: Project, path: Path, format_name: str, options: Options, reading: Reading, room: Allowance
) -> list[Document]:
    documents = read_documents(path, reading, format_name, room)
    leave_out_of_project(documents, reading)
    if project.kind == Kind.SPAN:
        is_only_text = format_name == "text" or path.stem == NOBODY
        curated = sum(document.annotator == CURATION for document in documents)
        reading.note("Curated answers, which are no part of agreement, and settle disputed pages", curated)
        _keep_spans(documents, reading, empty_is_done=options.empty_is_done and not is_only_text)
        return _without_empty(documents, reading, lambda document: bool(document.text.strip()))
    _keep_page_labels(documents, reading)
    _refuse_slips(project, documents, vouched=[*reading.known_labels, *options.mapping.values()])
    return _without_empty(documents, reading, lambda document: bool(document.text.strip()) or "book" in document.meta)


def _without_empty(documents: list[Document], reading: Reading, is_kept: Callable[[Document], bool]) -> list[Document]:
    kept = list(filter(is_kept, documents))
    reading.leave_out("Empty texts", len(documents) - len(kept))
    return kept


def _keep_spans(documents: list[Document], reading: Reading, empty_is_done: bool) -> None:
    if not any(document.text.strip() for document in documents):
        raise FormatError("it has no texts; page labels belong in a page project")
    for document in documents:
        if empty_is_done and document.status == UNLABELLED:
            document.status = LABELLED
        reading.note("Texts with no answer, left to be labelled", document.status == UNLABELLED)
        reading.leave_out("Class labels", bool(document.page_label))
        document.page_label = ""


def _keep_page_labels(documents: list[Document], reading: Reading) -> None:
    if any(each.spans for each in documents) and not any(each.page_label for each in documents):
        raise FormatError("it has spans but no page labels, so it belongs in a span project")
    for document in documents:
        if not document.page_label and document.status != SKIPPED:
            document.status = UNLABELLED
        reading.note("Texts with no answer, left to be labelled", document.status == UNLABELLED)
        reading.leave_out("Spans", len(document.spans))
        document.spans = []


def _refuse_slips(project: Project, documents: list[Document], vouched: Collection[str]) -> None:
    """A rare page label that is one slip from a common or a known one."""
    typed = Counter(document.page_label for document in documents if document.page_label)
    names = {label: label_name(project, label) for label in typed}
    counts = Counter(names[label] for label in typed.elements())
    known = {names.get(label, label) for label in vouched}
    fixes = {
        label: meant
        for label, name in names.items()
        if name not in known and (meant := label_meant(name, counts, known))
    }
    if fixes:
        listing = ", ".join(f"{old}={new}" for old, new in fixes.items())
        raise MalformedTags(f"some labels look like slips; the likely fix is {listing}", None, fixes)
