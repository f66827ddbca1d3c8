"""Reading a suggester's stored predictions in the project's labels."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import QuerySet
from more_itertools import chunked

from active_learning.models import Suggester, SuggesterPrediction
from active_learning.suggesting.labels import mapped_labels
from active_learning.suggesting.sources import source_of
from annotations.models import Label
from corpus.models import Page
from corpus.text_versions.pinning import present_version
from corpus.text_versions.reading import PageVersions
from formats.tokens import trimmed, whole_lines

_PAGES_AT_ONCE = 500


class LabelledSpan(NamedTuple):
    start: int
    end: int
    label: int
    score: float | None = None


@dataclass(frozen=True)
class PagePrediction:
    """In the project's labels, by their ids. Whatever has an unmapped label is left out."""

    spans: Sequence[LabelledSpan] = ()
    label: int | None = None
    score: float | None = None
    dropped: int = 0


def current_predictions(suggester: Suggester) -> QuerySet[SuggesterPrediction]:
    """One that was made before its page was corrected counts as none, if the page can be read again."""
    source = source_of(suggester)
    predictions = suggester.predictions.filter(version=source.version(suggester))
    return predictions.filter(text_version=present_version("page")) if source.reads_pages else predictions


def predictions_on(suggester: Suggester, pages: Collection[Page]) -> dict[int, PagePrediction]:
    """By page id, in the text that each of these objects has. A page that it has not read is left out."""
    source = source_of(suggester)
    labels = mapped_labels(suggester)
    stored = suggester.predictions.filter(version=source.version(suggester))
    found = {}
    for some in chunked(pages, _PAGES_AT_ONCE):
        by_id = {page.pk: page for page in some}
        rows = list(stored.filter(page__in=by_id))
        corrected = {row.page_id for row in rows if row.text_version != by_id[row.page_id].text_version}
        if source.reads_pages:
            rows = [row for row in rows if row.page_id not in corrected]
        versions = PageVersions(() if source.reads_pages else corrected)
        for row in rows:
            page = by_id[row.page_id]
            spans = _carried(row, page, versions, labels) if page.pk in corrected else row.spans
            label = labels[row.label].pk if row.label in labels else None
            found[page.pk] = PagePrediction(in_labels(spans, labels, page.text), label, row.score, row.dropped)
    return found


def _carried(row: SuggesterPrediction, page: Page, versions: PageVersions, labels: Mapping[str, Label]) -> list[list]:
    carrier = versions.carrier(page.pk, row.text_version, page.text_version)
    regions = {name for name, label in labels.items() if label.region}
    moved = carrier.carry_all([(start, end, name) for start, end, name, _ in row.spans], regions)
    return [[new.start, new.end, name, score] for new, (_, _, name, score) in zip(moved, row.spans, strict=True)]


def in_labels(spans: Iterable[Sequence], labels: Mapping[str, Label], text: str) -> list[LabelledSpan]:
    """Each span is a start, an end, a label's name and perhaps a score. A region is widened to whole lines."""
    distinct = {}
    for start, end, name, *score in spans:
        label = labels.get(name)
        place = trimmed(text, start, end)
        if not label or place[0] >= place[1]:
            continue
        if label.region:
            place = whole_lines(text, *place)
        distinct[place, label.pk] = LabelledSpan(*place, label.pk, *score)
    return list(distinct.values())
