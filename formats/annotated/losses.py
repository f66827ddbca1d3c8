"""Counting what a format cannot hold, as documents are written in it."""

from collections.abc import Collection, Iterable, Iterator

from formats.annotated.documents import UNLABELLED, Document
from formats.annotated.metadata import leave_out_metadata
from formats.annotated.writing import Writing

_OF_SPANS = {
    "note": "Notes",
    "unsure": "Unsure flags",
    "boxes": "Spans' boxes",
    "text_changed": "Marks on spans whose words were corrected",
}
_OF_DOCUMENTS = {"comment": "Comments", "page_label": "Class labels"}


def counting_losses(documents: Iterable[Document], lacking: Collection[str], writing: Writing) -> Iterator[Document]:
    """Pass the documents on, and note what they hold in the `lacking` fields of spans and documents."""
    for document in documents:
        for field in lacking:
            _count(document, field, writing)
        yield document


def _count(document: Document, field: str, writing: Writing) -> None:
    match field:
        case "meta":
            leave_out_metadata(document, writing)
        case "columns":
            writing.leave_out_keys("Columns", document.columns)
        case "status":
            if document.status == UNLABELLED:
                writing.note("Unlabelled texts, written just like those with nothing in them")
        case "region":
            writing.note("Regions written as ordinary spans", sum(span.region for span in document.spans))
        case _ if field in _OF_SPANS:
            writing.leave_out(_OF_SPANS[field], sum(bool(getattr(span, field)) for span in document.spans))
        case _:
            if getattr(document, field):
                writing.leave_out(_OF_DOCUMENTS[field])
