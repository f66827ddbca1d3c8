"""Counting what a format cannot hold, as documents are written in it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from formats.annotated.documents import UNLABELLED, Document, Entity, Span
from formats.annotated.hipe_links import LINKED_BY, unlinked_cells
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
_OF_DOCUMENTS = {"comment": "Comments", "page_label": "Class labels", "token_scores": "Texts' token scores"}


def counting_losses(documents: Iterable[Document], lacking: Collection[str], writing: Writing) -> Iterator[Document]:
    """Pass the documents on, and note what they hold in the `lacking` fields of spans and documents."""
    described: set[str] = set()  # links; many documents may describe one entity
    for given in documents:
        document = given
        if any(span.relations for span in given.spans):
            document = replace(given, spans=without_loose_ends(given.spans, given.spans, writing))
        for field in lacking:
            if field in ("entities", "more_than_names"):
                lost = _described_links(document, keeps_names=field != "entities")
                writing.leave_out("Descriptions of entities", len(lost - described))
                described.update(lost)
            else:
                _count(document, field, writing)
        yield document


def _described_links(document: Document, keeps_names: bool) -> set[str]:
    """The links whose entities lose something. A format that keeps names does so beside each span."""
    named = {span.link for span in document.spans} if keeps_names else set()
    return {link for link, entity in document.entities.items() if link not in named or entity != Entity(entity.name)}


def without_white_spans(document: Document, writing: Writing) -> Document:
    kept = [span for span in document.spans if document.text[span.start : span.end].strip()]
    if len(kept) == len(document.spans):
        return document
    writing.leave_out("Spans of white space", len(document.spans) - len(kept))
    return replace(document, spans=without_loose_ends(kept, document.spans, writing))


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
            _count_columns(document, writing)
        case "status":
            if document.status == UNLABELLED:
                writing.note("Unlabelled texts, written just like those with nothing in them")
        case "region":
            writing.note("Regions written as ordinary spans", sum(span.region for span in document.spans))
        case "score":
            writing.leave_out("Spans' scores", sum(span.score is not None for span in document.spans))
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


def _count_columns(document: Document, writing: Writing) -> None:
    """HIPE's columns of links are lost only where they say more than the spans do."""
    linking = [name for name in LINKED_BY if name in document.columns]
    writing.leave_out_keys("Columns", document.columns, linking)
    for name in linking:
        writing.leave_out("Cells that are NIL or link no span", unlinked_cells(document, name), name=name)
