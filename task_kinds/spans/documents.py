"""A span project's pages and answers as documents, which every format can write."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import attrgetter
from typing import Any

from django.db.models import F, QuerySet
from more_itertools import chunked, map_reduce

from annotations import models
from annotations.core.carrying import carry_rows
from annotations.core.parts import parts_of
from annotations.core.snapshot import Snapshot
from annotations.core.span_rows import distinct, named_span
from annotations.models import Annotation, Status
from annotations.queue.pool import enrol_new_books
from corpus.models import Page
from corpus.text_versions.pinning import Origin
from formats.annotated.documents import UNLABELLED, Document
from formats.annotated.metadata import ATTRIBUTE_TYPES
from formats.annotated.parts import Part, part_metadata

_AT_ONCE = 500
_CIRCUMSTANCES = ("revision", "surplus", "batch", "suggestions_shown", "guidelines", "after_feedback")
_ANSWER = (
    "pk",
    "text_version",
    "status",
    "comment",
    "created_at",
    "revision",
    "suggestions_shown",
    "guidelines",
    "after_feedback",
)
_JOINED = {
    "annotator": F("task__annotator__username"),
    **{name: F(f"task__{name}") for name in ("surplus", "batch")},
    **{name: F(f"task__draw__{name}") for name in ("page", "strategy", "rank")},
}


def documents(snapshot: Snapshot, answers: QuerySet[Annotation]) -> Iterator[Document]:
    """Yield a document for each page and annotator, in reading order."""
    in_order = answers.order_by("task__draw__book", "task__draw__page__index", "task")
    for some in chunked(list(in_order.values_list("pk", flat=True)), _AT_ONCE):
        chosen = Annotation.objects.filter(pk__in=some)
        rows = {row["pk"]: row for row in chosen.values(*_ANSWER, total_ms=snapshot.active_ms(), **_JOINED)}
        counted = models.Span.objects.filter(annotation__in=some, annotation__status=Status.LABELLED)
        spans = map_reduce(counted, attrgetter("annotation_id"))
        pages = _pages(row["page"] for row in rows.values())
        snapshot.text_versions.rewind(pages.values())
        parts = parts_of(snapshot.project, pages.values())
        origins = {
            pk: Origin(row["page"], row["text_version"], pages[row["page"]].text_version) for pk, row in rows.items()
        }
        for answer_id, carrier in snapshot.text_versions.carriers(origins).items():
            carry_rows(spans.get(answer_id, []), carrier, snapshot.region_ids)
        entities = snapshot.entities({span.link for marked in spans.values() for span in marked if span.link})
        for answer_id in some:
            answer = rows[answer_id]
            page_id = answer["page"]
            document = _answered(pages[page_id], parts.get(page_id), answer, spans.get(answer_id, []), snapshot)
            document.entities = {span.link: entities[span.link] for span in document.spans if span.link in entities}
            if types := _attribute_types(snapshot, document):
                document.meta[ATTRIBUTE_TYPES] = types
            yield document


def _attribute_types(snapshot: Snapshot, document: Document) -> dict[str, str]:
    """Of those that the document uses, so that an import need not guess them."""
    used = {name for span in document.spans for name, _ in span.attributes}
    return {each.name: each.type for each in snapshot.attributes if each.name in used} if used else {}


def unanswered_documents(snapshot: Snapshot) -> Iterator[Document]:
    """Yield the project's pages that have text but no answer, including those not yet in the pool."""
    project = snapshot.project
    if project.part:  # only then is it known which of their pages it is on
        enrol_new_books(project)
    answered = set(snapshot.answers().values_list("task__draw__page", flat=True))
    waiting = list(project.waiting_books().values_list("pk", flat=True))
    pooled = Page.objects.filter(pk__in=project.pool.values("page")).exclude(book__in=waiting)
    for pages in (pooled, Page.objects.filter(project.pages_in_part(), book__in=waiting).exclude(text="")):
        in_order = pages.order_by("book", "index").values_list("pk", flat=True).iterator()
        page_ids = array("q", (page for page in in_order if page not in answered))  # compact, as there may be millions
        for some in chunked(page_ids, _AT_ONCE):
            found = _pages(some, "layout")
            parts = parts_of(project, found.values())
            for page_id in some:
                if page_id in found:  # its book may have been deleted meanwhile
                    yield _unanswered(found[page_id], parts.get(page_id))


def _pages(ids: Iterable[int], *deferred: str) -> dict[int, Page]:
    pages = Page.objects.filter(pk__in=list(ids)).prefetch_related("book__collection").defer(*deferred)
    return {page.pk: page for page in pages}


def _unanswered(page: Page, part: Part | None) -> Document:
    place = {"collection": page.book.collection.name, "book": page.book.identifier, "leaf": page.leaf}
    size = {"width": page.width, "height": page.height} if page.text_offset is None else {"offset": page.text_offset}
    version = {"text_version": page.text_version} if page.text_version else {}
    number = {"printed_number": page.printed_number} if page.printed_number else {}
    name = page.name or f"{page.book.identifier}-{page.leaf}"
    meta = place | size | version | part_metadata(part) | number
    return Document(page.text, name=name, status=UNLABELLED, tokens=page.own_tokens, meta=meta)


def _answered(
    page: Page, part: Part | None, answer: dict[str, Any], marked: list[models.Span], snapshot: Snapshot
) -> Document:
    document = _unanswered(page, part)
    is_scanned = page.text_offset is None
    layout = page.with_layout() if marked and is_scanned else None
    for span in distinct(marked):
        boxes = layout.boxes_of(span.start, span.end) if layout else ()
        note = "" if snapshot.pseudonyms else span.note
        document.spans.append(replace(named_span(span, snapshot.labels), note=note, unsure=span.unsure, boxes=boxes))
    collection = document.meta["collection"]
    document.meta["book"] = snapshot.text_name(collection, document.meta["book"])
    document.name = snapshot.text_name(collection, document.name)
    how = {"strategy": answer["strategy"], "random_sample": answer["rank"] < snapshot.random_sample_end}
    return replace(
        document,
        annotator=snapshot.author_name(answer["annotator"]),
        status=answer["status"],
        comment="" if snapshot.pseudonyms else answer["comment"],
        time=snapshot.format_time(answer["created_at"]),
        seconds=answer["total_ms"] / 1000,
        meta=document.meta | how | {name: answer[name] for name in _CIRCUMSTANCES},
    )
