"""Tasks and their answers as the API shows them."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from annotations.api.replies import ItemInfo, SpanInfo
from annotations.models import (
    Annotation,
    Status,
    Task,
)


@dataclass
class AnnotationInfo:
    id: UUID
    revision: int
    status: Status
    label: int | None
    spans: list[SpanInfo]
    comment: str
    created_at: datetime


@dataclass
class TaskInfo(ItemInfo):
    id: int
    latest: AnnotationInfo | None
    draft: list[SpanInfo] | None  # shown to its author only
    batch: int | None
    practice: bool  # once it is answered, its lesson can be had
    sent_back: str  # an adjudicator's comment; answer the page again to clear it


def annotation_info(saved: Annotation) -> AnnotationInfo:
    rows = [] if saved.label_id else saved.distinct_spans()
    spans = [SpanInfo(span.start, span.end, span.label_id, span.note, span.unsure) for span in rows]
    return AnnotationInfo(
        saved.client_id, saved.revision, Status(saved.status), saved.label_id, spans, saved.comment, saved.created_at
    )


def task_info(task: Task, item: ItemInfo, own: bool = True) -> TaskInfo:
    draft = [SpanInfo(**span) for span in task.draft] if own and task.draft is not None else None
    return TaskInfo(
        **vars(item),
        id=task.pk,
        latest=annotation_info(task.latest) if task.latest else None,
        draft=draft,
        batch=task.batch_id,
        practice=task.is_practice,
        sent_back=task.sent_back.comment if task.sent_back else "",
    )
