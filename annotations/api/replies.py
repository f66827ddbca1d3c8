"""Answers as the API shows them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from annotations.reports.contents import Content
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


def span_infos(spans: Iterable[Span], label_ids: Mapping[str, int]) -> list[SpanInfo]:
    return [SpanInfo(span.start, span.end, label_ids[span.label], "", False) for span in sorted(spans)]


def content_info(content: Content, label_ids: Mapping[str, int]) -> ContentInfo:
    return ContentInfo(label_ids.get(content.label), span_infos(content.spans, label_ids))
