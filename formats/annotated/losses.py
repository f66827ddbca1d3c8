"""Counting what a format cannot hold, as documents are written in it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from formats.annotated.documents import UNLABELLED, Document, Span
from formats.annotated.metadata import leave_out_metadata
from formats.annotated.relations import without_loose_relations
from formats.annotated.writing import Writing

_OF_SPANS = {
    "note": "Notes",
    "unsure": "Unsure flags",
    "boxes": "Spans' boxes",
    "link": "Links",
    "text_changed": "Marks on spans whose words were corrected",
}
_OF_DOCUMENTS = {"comment": "Comments", "page_label": "Class labels"}


def counting_losses(documents: Iterable[Document], lacking: Collection[str], writing: Writing) -> Iterator[Document]:
    """Pass the documents on, and note what they hold in the `lacking` fields of spans and documents."""
    described: set[str] = set()  # links; many documents may describe one entity
    for given in documents:
        document = given
        if any(span.relations for span in given.spans):
            document = replace(given, spans=without_loose_ends(given.spans, given.spans, writing))
        for field in lacking:
            if field == "entities":
                writing.leave_out("Descriptions of entities", len(document.entities.keys() - described))
                described.update(document.entities)
            else:
                _count(document, field, writing)
        yield document


def without_loose_ends(kept: Iterable[Span], given: Iterable[Span], writing: Writing) -> list[Span]:
    """The spans that are kept of those given. Each relation that lost either of its ends is counted as left out."""
    spans = without_loose_relations(kept)
    for label, count in (_relation_labels(given) - _relation_labels(spans)).items():
        writing.leave_out("Relations", count, name=label)
    return spans


def _relation_labels(spans: Iterable[Span]) -> Counter[str]:
    return Counter(relation.label for span in spans for relation in span.relations)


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
        case "attributes":
            for span in document.spans:
                for name, _ in span.attributes:
                    writing.leave_out("Attributes", name=name)
        case "relations":
            for label, count in _relation_labels(document.spans).items():
                writing.leave_out("Relations", count, name=label)
        case _ if field in _OF_SPANS:
            writing.leave_out(_OF_SPANS[field], sum(bool(getattr(span, field)) for span in document.spans))
        case _:
            if getattr(document, field):
                writing.leave_out(_OF_DOCUMENTS[field])
