"""A span's stored `name` is an index for suggestions, and no part of its answer. It follows the present text."""

from collections.abc import Collection
from typing import Any

from django.db.models import F, QuerySet
from more_itertools import chunked, map_reduce

from annotations.models import GoldSpan, Span
from corpus.text_versions.carrying import Carrier
from corpus.text_versions.pinning import present_version
from corpus.text_versions.reading import PageVersions
from formats.mentions import name_in

_PAGES_AT_ONCE = 100


def refresh_span_names(page_ids: Collection[int], **_: Any) -> None:
    for some in chunked(page_ids, _PAGES_AT_ONCE):
        _refresh(Span.objects.all(), "annotation", "annotation__task__draw__page", some)
        _refresh(GoldSpan.objects.all(), "gold", "gold__draw__page", some)


def _refresh(spans: QuerySet[Any], answer: str, page: str, page_ids: list[int]) -> None:
    on_pages = spans.filter(**{f"{page}__in": page_ids})
    placed = on_pages.annotate(page_id=F(page), made_on=F(f"{answer}__text_version"), present=present_version(page))
    by_origin = map_reduce(placed, lambda span: (span.page_id, span.made_on, span.present))
    versions = PageVersions(page_id for page_id, _, _ in by_origin)
    renamed = []
    for origin, group in by_origin.items():
        carrier = versions.carrier(*origin)
        for span in group:
            name = _present_name(carrier, span.start, span.end)
            if name != span.name:
                span.name = name
                renamed.append(span)
    spans.bulk_update(renamed, ["name"], batch_size=500)


def _present_name(carrier: Carrier, start: int, end: int) -> str:
    """A span that has been carried onto other words has none, since nobody gave those words its label."""
    place = carrier.carry_if_alike(start, end)
    return name_in(carrier.text[place[0] : place[1]]) if place else ""
