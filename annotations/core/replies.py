"""Items and answers as the API shows them."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from annotations.core import fast_queries
from annotations.core.answer_fields import SpanRelation, attributes_field, value_field
from annotations.core.carrying import carry_rows, carry_value, region_ids
from annotations.core.contents import Content
from annotations.core.parts import parts_of
from annotations.core.span_rows import distinct, stored_details
from annotations.core.stored_relations import StoredRelation
from annotations.core.task_kind import kind_of
from annotations.models import Annotation, Candidate, Draw, Passage, Project, Status
from corpus.models import Page
from corpus.replies import PageInfo, page_info
from corpus.text_versions.carrying import Carrier
from corpus.text_versions.reading import carrier
from formats.annotated.documents import Span
from formats.annotated.parts import Part


@dataclass
class SpanInfo:
    start: int
    end: int
    label: int
    note: str
    unsure: bool
    text_changed: bool  # its words have been corrected since it was marked, so it needs a look
    link: str = ""  # that of the entity that it names; empty for none
    attributes: dict[str, Any] = field(
        default_factory=dict, metadata={"serializer_field": attributes_field(required=False)}
    )
    relations: list[StoredRelation] = field(
        default_factory=list, metadata={"serializer_field": SpanRelation(many=True, required=False)}
    )


@dataclass
class ContentInfo:
    label: int | None
    spans: list[SpanInfo]
    value: Any = field(metadata={"serializer_field": value_field()})


def span_infos(spans: Iterable[Span], label_ids: Mapping[str, int]) -> list[SpanInfo]:
    return [_span_info(span, label_ids) for span in sorted(spans)]


def _span_info(span: Span, label_ids: Mapping[str, int]) -> SpanInfo:
    details = stored_details(span, label_ids)
    return SpanInfo(span.start, span.end, label_ids[span.label], span.note, span.unsure, span.text_changed, **details)


def content_info(content: Content, label_ids: Mapping[str, int]) -> ContentInfo:
    return ContentInfo(label_ids.get(content.label), span_infos(content.spans, label_ids), content.value)


@dataclass
class PassageInfo:
    page: PageInfo
    title: str
    text: str
    boxes: list[list[float]]  # of its lines on that page, as shares of the width and height


@dataclass
class CandidateInfo:
    query: str
    description: str
    passages: list[PassageInfo]  # in a preference project, the left one and the right


@dataclass
class ItemInfo:
    item: int  # the id of the page or, in a judging project, of the candidate
    page: PageInfo
    candidate: CandidateInfo | None
    part_ranges: list[list[int]] | None  # the starts and ends of what is asked about; null for the whole page


def _passage_info(passage: Passage) -> PassageInfo:
    return PassageInfo(page_info(passage.page), passage.title, passage.text, passage.boxes)


def _candidate_infos(ids: list[int]) -> dict[int | None, CandidateInfo]:
    if not ids:
        return {}
    candidates = Candidate.objects.filter(pk__in=ids).select_related(
        "topic", "passage__page__book", "rival__page__book"
    )
    infos: dict[int | None, CandidateInfo] = {}
    for candidate in candidates:
        passages = [_passage_info(passage) for passage in (candidate.passage, candidate.rival) if passage]
        infos[candidate.pk] = CandidateInfo(candidate.topic.text, candidate.topic.description, passages)
    return infos


def part_ranges(part: Part | None) -> list[list[int]] | None:
    return None if part is None else [list(stretch) for stretch in part]


def item_infos(project: Project, draws: Iterable[Draw]) -> dict[int, ItemInfo]:
    """By draw. Nothing in them shows which ranker found a candidate, or how high it ranked it."""
    draws = list(draws)
    candidates = _candidate_infos([draw.candidate_id for draw in draws if draw.candidate_id])
    parts = parts_of(project, (draw.page for draw in draws))
    return {
        draw.pk: ItemInfo(
            item=draw.item,
            page=page_info(draw.page),
            candidate=candidates.get(draw.candidate_id),
            part_ranges=part_ranges(parts.get(draw.page_id)),
        )
        for draw in draws
    }


@dataclass
class AnnotationInfo(ContentInfo):
    id: UUID
    revision: int
    status: Status
    comment: str
    created_at: datetime
    made_on_version: int  # of the page's text; its spans are shown where they are in the present one


def _carrier(saved: Annotation, page: Page) -> Carrier | None:
    return None if saved.text_version == page.text_version else carrier(page.pk, saved.text_version, page.text_version)


def spans_on(page: Page, saved: Annotation) -> list[SpanInfo]:
    """The answer's spans where they are in that version of the page, in reading order."""
    spans = fast_queries.spans_of(saved)
    if spans and (through := _carrier(saved, page)):
        spans = [copy(span) for span in spans]  # prefetched ones may be read again
        carry_rows(spans, through, region_ids({span.label_id for span in spans}))
    return [
        SpanInfo(
            start=span.start,
            end=span.end,
            label=span.label_id,
            note=span.note,
            unsure=span.unsure,
            text_changed=span.text_changed,
            link=span.link,
            attributes=span.attributes,
            relations=span.relations,
        )
        for span in distinct(spans)
    ]


def annotation_info(project: Project, saved: Annotation, page: Page) -> AnnotationInfo:
    value = saved.value
    if value is not None and (through := _carrier(saved, page)):
        value = carry_value(value, through, project.kind)
    return AnnotationInfo(
        id=saved.client_id,
        revision=saved.revision,
        status=Status(saved.status),
        label=saved.label_id,
        spans=spans_on(page, saved) if kind_of(project).answers.takes_spans else [],
        value=value,
        comment=saved.comment,
        created_at=saved.created_at,
        made_on_version=saved.text_version,
    )
