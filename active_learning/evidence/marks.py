"""People's answers and sources' predictions in one form that can be compared: a set of marks.

A span is one mark, and a region is a mark for each of its lines. A label for the whole page is an empty span at its
start. A positive page has the further mark `POSITIVE`, which is all that a project's classifier can give.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from active_learning.suggesting.predictions import current_predictions
from active_learning.suggesting.runs import SourceRun, SuggesterRun
from active_learning.suggesting.sources import classifier
from annotations.core.contents import Content
from annotations.core.parts import parts_of
from annotations.core.snapshot import Snapshot
from corpus.models import Page
from formats.annotated.parts import is_inside

POSITIVE = 0  # no label has this id
Mark = tuple[int, int, int]  # a start, an end and a label's id
Marks = frozenset[Mark]
_LINE = re.compile(r"\S(?:[^\n]*\S)?")


@dataclass(frozen=True)
class MarkedPage:
    marks: Marks
    dropped: int = 0


def gives_only_verdicts(run: SourceRun) -> bool:
    return isinstance(run, SuggesterRun) and isinstance(run.source, classifier.Classifier)


def with_labels(marks: Marks, labels: Collection[int]) -> Marks:
    return frozenset(mark for mark in marks if mark[2] in labels)


class Marker:
    """For some pages, each in the text that its object has. Only the project's part of a page counts."""

    def __init__(self, snapshot: Snapshot, pages: Collection[Page]) -> None:
        self._snapshot = snapshot
        self._pages = {page.pk: page for page in pages}
        self._parts = parts_of(snapshot.project, pages)
        self._positives = {label.pk for label in snapshot.labels.values() if label.positive}

    def labels_of(self, run: SourceRun) -> set[int]:
        """Those that it can give."""
        if gives_only_verdicts(run):
            return {POSITIVE}
        labels = run.labels()
        return labels | {POSITIVE} if labels & self._positives else labels

    def of_answer(self, page_id: int, answer: Content) -> Marks:
        ids = self._snapshot.label_ids
        spans = [(span.start, span.end, ids[span.label]) for span in answer.spans]
        return self._marks(page_id, ids.get(answer.label), spans)

    def of_run(self, run: SourceRun, page_ids: Collection[int]) -> dict[int, MarkedPage]:
        """A page that it has not read is left out."""
        if run.suggester and gives_only_verdicts(run):
            verdicts = current_predictions(run.suggester).filter(page__in=page_ids).values_list("page", "label")
            positive = frozenset({(0, 0, POSITIVE)})
            return {
                page: MarkedPage(positive if said == classifier.POSITIVE else frozenset()) for page, said in verdicts
            }
        found = {}
        for page, predicted in run.predictions([self._pages[page] for page in page_ids]).items():
            spans = [(span.start, span.end, span.label) for span in predicted.spans]
            found[page] = MarkedPage(self._marks(page, predicted.label, spans), predicted.dropped)
        return found

    def _marks(self, page_id: int, label: int | None, spans: Iterable[Mark]) -> Marks:
        found = set()
        for start, end, span_label in spans:
            if span_label in self._snapshot.region_ids:
                lines = _LINE.finditer(self._pages[page_id].text)
                found |= {(*line.span(), span_label) for line in lines if line.start() < end and start < line.end()}
            else:
                found.add((start, end, span_label))
        found = {mark for mark in found if is_inside(self._parts.get(page_id), *mark[:2])}
        if label:
            found.add((0, 0, label))
        if label in self._positives:
            found.add((0, 0, POSITIVE))
        return frozenset(found)
