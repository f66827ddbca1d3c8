"""Agreement on the pages that two or more people labelled without knowing each other's answers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import combinations

from annotations.agreement.overlap import Overlap, Question, SharedPage
from annotations.core.snapshot import Snapshot
from annotations.models import ANSWERED, WORK, BatchSource, Kind, Status, Topic
from corpus.models import Book
from measures.tallies import Counts, Scores, Tally, of_pair

_MOST_PERIODS = 30


@dataclass
class Measured:
    scores: Scores
    positive_or_not: (
        Scores | None
    )  # where labels are given; in a relevance project, with the two relevant grades merged


@dataclass
class PairAgreement(Measured):
    first: str
    second: str


@dataclass
class Breakdown(Measured):
    name: str


@dataclass
class LabelAgreement:
    name: str
    uses: dict[str, int]  # by annotator: pages, or spans
    scores: Scores  # of this label against all else


@dataclass
class Confusion:
    first: str  # a label; empty for no span
    second: str
    edges_differ: bool
    count: int


@dataclass
class LeftOut:
    what: str
    count: int


@dataclass
class AgreementReport:
    target: str
    positive_labels: list[str]
    everyone: list[str]  # who has labelled
    people: list[str]  # who is compared
    span_labels: list[str]  # which the overall figures are of
    period: str  # day, week or month
    overall: Measured
    random_sample: Measured
    pairs: list[PairAgreement]
    labels: list[LabelAgreement]
    books: list[Breakdown]  # in a judging project, its queries
    periods: list[Breakdown]  # each named by its first day
    confusion: list[Confusion]  # between two people, first and second are they; among more, the order means nothing
    left_out: list[LeftOut]
    helped: int  # of the answers compared, those made with suggestions on screen


def _grouped(pages: Iterable[SharedPage], key: Callable[[SharedPage], Hashable]) -> dict:
    groups = defaultdict(list)
    for page in pages:
        groups[key(page)].append(page)
    return groups


def agreement_report(snapshot: Snapshot, question: Question | None = None) -> AgreementReport:
    overlap = Overlap(snapshot, question := question or Question())
    pages, of_spans = overlap.pages, snapshot.project.kind == Kind.SPAN
    positive = [label.name for label in snapshot.labels.values() if label.positive]
    unit = "query" if snapshot.project.is_judging else "book"

    def tally_of(pages: Sequence[SharedPage], counts: Sequence[Counts] | None = None) -> Tally:
        return Tally(counts or [page.counts for page in pages], [page.group_id for page in pages], unit=unit)

    def measured(tally: Tally) -> tuple[Scores, Scores | None]:
        if of_spans:
            return tally.span_scores(overlap.compared_labels), None
        if snapshot.project.kind == Kind.RELEVANCE:
            return tally.label_scores(), tally.label_scores(lambda name: name in positive or name)
        return tally.label_scores(), None if snapshot.project.is_judging else tally.label_scores(positive.__contains__)

    by_pair = defaultdict(list)
    for page in pages:
        for pair in combinations(sorted(page.answers), 2):
            by_pair[pair].append(page)
    by_book = _grouped(pages, lambda page: page.group_id)
    books = (Topic if snapshot.project.is_judging else Book).objects.in_bulk(by_book)
    period, start_of = _period([page.day for page in pages])
    whole = tally_of(pages)
    return AgreementReport(
        target=snapshot.project.target,
        positive_labels=positive,
        everyone=overlap.everyone,
        people=overlap.people,
        span_labels=overlap.chosen_labels,
        period=period,
        overall=Measured(*measured(whole)),
        random_sample=Measured(*measured(tally_of([page for page in pages if page.in_random_sample]))),
        pairs=[
            PairAgreement(*measured(tally_of(theirs, [of_pair(page.counts, pair) for page in theirs])), *pair)
            for pair, theirs in sorted(by_pair.items())
        ],
        labels=[
            LabelAgreement(name, uses, whole.span_scores([name]) if of_spans else whole.label_scores(name.__eq__))
            for name, uses in _uses(pages).items()
        ],
        books=[
            Breakdown(*measured(Tally([page.counts for page in by_book[book]])), str(books[book]))
            for book in sorted(books, key=lambda book: (-len(by_book[book]), str(books[book])))[: question.books]
        ],
        periods=[
            Breakdown(*measured(tally_of(theirs)), first_day.isoformat())
            for first_day, theirs in sorted(_grouped(pages, lambda page: start_of(page.day)).items())
        ],
        confusion=[
            Confusion(*cell, count)
            for cell, count in sorted(Counter(cell for page in pages for cell in overlap.cells(page)).items())
        ],
        helped=overlap.helped,
        left_out=[
            LeftOut(what, count) for what, count in (overlap.left_out | _never_compared(snapshot)).items() if count
        ],
    )


def _uses(pages: Sequence[SharedPage]) -> dict[str, dict[str, int]]:
    """The commonest label first."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for page in pages:
        for person, answer in page.answers.items():
            for name in filter(None, [answer.label, *(span.label for span in answer.spans)]):
                uses[name][person] += 1
    return {
        name: dict(sorted(uses[name].items())) for name in sorted(uses, key=lambda name: (-uses[name].total(), name))
    }


def _period(days: Sequence[date]) -> tuple[str, Callable[[date], date]]:
    """The finest that gives a readable number of rows."""
    periods: dict[str, Callable[[date], date]] = {
        "day": lambda day: day,
        "week": lambda day: day - timedelta(days=day.weekday()),
        "month": lambda day: day.replace(day=1),
    }
    name = next((name for name, start in periods.items() if len(set(map(start, days))) <= _MOST_PERIODS), "month")
    return name, periods[name]


def _never_compared(snapshot: Snapshot) -> dict[str, int]:
    trials = snapshot.project.tasks.filter(state__in=ANSWERED, latest__lte=snapshot.last_annotation).exclude(trial=WORK)
    practice = trials.filter(batch__source=BatchSource.PRACTICE).count()
    informed = snapshot.answers().filter(after_feedback=True)
    blind_before = informed.filter(task__in=snapshot.blind_answers().values("task")).count()
    return {
        "Skips, which are no vote": snapshot.blind_answers().filter(status=Status.SKIPPED).count(),
        "Answers revised after feedback; the revision before it is used": blind_before,
        "Answers first given after seeing others' answers": informed.count() - blind_before,
        "Practice answers": practice,
        "Answers to known-answer pages mixed into the work": trials.count() - practice,
    }
