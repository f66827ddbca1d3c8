"""Items and answers as the API shows them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from annotations.core import fast_queries
from annotations.core.answer_fields import value_field
from annotations.core.contents import Content
from annotations.core.task_kind import kind_of
from annotations.models import Annotation, Candidate, Draw, Passage, Project, Status, distinct
from corpus.replies import PageInfo, page_info
from formats.annotated.documents import Span


@dataclass
class SpanInfo:
    start: int
    end: int
    label: int
    note: str
    unsure: bool


@dataclass
class ContentInfo:
    label: int | None
    spans: list[SpanInfo]
    value: Any = field(metadata={"serializer_field": value_field()})


def span_infos(spans: Iterable[Span], label_ids: Mapping[str, int]) -> list[SpanInfo]:
    return [SpanInfo(span.start, span.end, label_ids[span.label], span.note, span.unsure) for span in sorted(spans)]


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


def item_infos(draws: Iterable[Draw]) -> dict[int, ItemInfo]:
    """By draw. Nothing in them shows which ranker found a candidate, or how high it ranked it."""
    draws = list(draws)
    candidates = _candidate_infos([draw.candidate_id for draw in draws if draw.candidate_id])
    return {draw.pk: ItemInfo(draw.item, page_info(draw.page), candidates.get(draw.candidate_id)) for draw in draws}


@dataclass
class AnnotationInfo(ContentInfo):
    id: UUID
    revision: int
    status: Status
    comment: str
    created_at: datetime


def annotation_info(project: Project, saved: Annotation) -> AnnotationInfo:
    spans = distinct(fast_queries.spans_of(saved)) if kind_of(project).answers.takes_spans else []
    return AnnotationInfo(
        id=saved.client_id,
        revision=saved.revision,
        status=Status(saved.status),
        label=saved.label_id,
        spans=[SpanInfo(span.start, span.end, span.label_id, span.note, span.unsure) for span in spans],
        value=saved.value,
        comment=saved.comment,
        created_at=saved.created_at,
    )
