"""The spans of a book that count. Each page counts once: by its people's answers, or else by a model's mentions."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from annotations.adjudication.cases import Case, CaseStatus, cases
from annotations.core.snapshot import Snapshot
from annotations.models import DrawState
from corpus.models import Book
from entities.indexing.machine_spans import machine_pages
from entities.models.index import MentionSource
from formats.annotated.documents import Span


@dataclass
class PageSpans:
    source: MentionSource
    spans: list[Span] = field(default_factory=list)
    is_disputed: bool = False
    tagger: str = ""
    unmatched_labels: set[str] = field(default_factory=set)


def counted_spans(snapshot: Snapshot, book: Book) -> dict[int, PageSpans]:
    """By page, for each that people or a model have read. Offsets are in the snapshot's versions of the texts."""
    of_models = {
        page: PageSpans(MentionSource.MODEL, found.spans, tagger=found.tagger, unmatched_labels=found.unmatched_labels)
        for page, found in machine_pages(snapshot, book).items()
    }
    return of_models | dict(_of_people(snapshot, book))


def _of_people(snapshot: Snapshot, book: Book) -> Iterator[tuple[int, PageSpans]]:
    draws = snapshot.project.draws.filter(book=book).exclude(state=DrawState.WITHDRAWN)
    for case in cases(snapshot, draws.values_list("pk", flat=True)):
        settled = case.settled_answer
        spans = sorted(span for span in (settled.spans if settled else _undisputed(case)) if not span.region)
        source = MentionSource.GOLD if case.status == CaseStatus.DECIDED else MentionSource.PEOPLE
        yield case.page_id, PageSpans(source, spans, is_disputed=settled is None)


def _undisputed(case: Case) -> Iterator[Span]:
    """The spans that everyone marked, each with only the link and the relations that everyone gave it."""
    rows = [{span.place: span for span in row.spans} for row in case.rows]
    for place, span in rows[0].items():
        if all(place in row for row in rows):
            versions = [row[place] for row in rows]
            link = span.link if all(each.link == span.link for each in versions) else ""
            relations = tuple(each for each in span.relations if all(each in other.relations for other in versions))
            yield replace(span, link=link, relations=relations)
