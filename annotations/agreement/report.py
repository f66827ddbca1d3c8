"""Agreement on the pages that two or more people labelled without knowing each other's answers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import combinations

from more_itertools import map_reduce

from annotations.agreement.overlap import Overlap, SharedItem
from annotations.core.items import items_of
from annotations.core.kind_parts import AgreementOptions
from annotations.core.snapshot import Snapshot
from annotations.models import ANSWERED, WORK, BatchSource, Status
from measures.agreement_scores import AgreementScorer, Counts, Scores, counts_of_pair
from measures.detail_scores import DetailScores
from measures.error_rates import ErrorRates

_MOST_PERIODS = 30


@dataclass
class Measured:
    scores: Scores
    positive_or_not: Scores | None  # with categories put together, if the kind of task has such a view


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
    uses: dict[str, int]  # how many pages or spans each annotator gave it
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
    span_labels: list[str]  # the labels that the overall figures cover
    period: str  # day, week or month
    overall: Measured
    random_sample: Measured
    pairs: list[PairAgreement]
    labels: list[LabelAgreement]
    books: list[Breakdown]  # in a judging project, its queries
    periods: list[Breakdown]  # each named by its first day
    confusion: list[Confusion]  # `first` and `second` follow `people` if there are two; otherwise they are sorted
    left_out: list[LeftOut]
    helped: int  # how many of the compared answers were made with suggestions on screen
    error_rates: list[ErrorRates]  # empty unless the answers are texts
    details: DetailScores | None  # null unless some compared span has a link, an attribute or a relation


def agreement_report(snapshot: Snapshot, options: AgreementOptions | None = None) -> AgreementReport:
    options = options or AgreementOptions()
    overlap = Overlap(snapshot, options)
    agreement = overlap.agreement
    items = overlap.items
    unit = items_of(snapshot.project).unit

    def scorer(some: Sequence[SharedItem], counts: Sequence[Counts] | None = None) -> AgreementScorer:
        return AgreementScorer(counts or [item.counts for item in some], [item.unit_id for item in some], unit=unit)

    def measured(counted: AgreementScorer) -> tuple[Scores, Scores | None]:
        return agreement.scores(counted), agreement.coarse_scores(counted)

    def pair_agreement(pair: tuple[str, str], theirs: Sequence[SharedItem]) -> PairAgreement:
        counts = [counts_of_pair(item.counts, pair) for item in theirs]
        return PairAgreement(*measured(scorer(theirs, counts)), *pair)

    by_unit = map_reduce(items, lambda item: item.unit_id)
    titles = items_of(snapshot.project).unit_titles(by_unit)
    largest_units = sorted(titles, key=lambda each: (-len(by_unit[each]), titles[each]))[: options.books]
    period, start_of = _period([item.day for item in items])
    by_period = map_reduce(items, lambda item: start_of(item.day))
    cells = Counter(cell for item in items for cell in overlap.cells(item))
    left_out = overlap.left_out | _never_compared(snapshot)
    whole = scorer(items)
    return AgreementReport(
        target=snapshot.project.target,
        positive_labels=[label.name for label in snapshot.labels.values() if label.positive],
        everyone=overlap.everyone,
        people=overlap.people,
        span_labels=list(agreement.span_labels),
        period=period,
        overall=Measured(*measured(whole)),
        random_sample=Measured(*measured(scorer([item for item in items if item.in_random_sample]))),
        pairs=[pair_agreement(pair, theirs) for pair, theirs in sorted(_by_pair(items).items())],
        labels=[
            LabelAgreement(name, uses, agreement.category_scores(whole, name)) for name, uses in _uses(overlap).items()
        ],
        books=[
            Breakdown(*measured(AgreementScorer([item.counts for item in by_unit[each]])), titles[each])
            for each in largest_units
        ],
        periods=[Breakdown(*measured(scorer(by_period[day])), day.isoformat()) for day in sorted(by_period)],
        confusion=[Confusion(*cell, count) for cell, count in sorted(cells.items())],
        error_rates=agreement.error_rates(overlap.answered_items()),
        details=agreement.detail_scores((item.unit_id, item.answers) for item in items),
        helped=overlap.with_suggestions,
        left_out=[LeftOut(what, count) for what, count in left_out.items() if count],
    )


def _by_pair(items: Sequence[SharedItem]) -> dict[tuple[str, str], list[SharedItem]]:
    by_pair = defaultdict(list)
    for item in items:
        for pair in combinations(sorted(item.answers), 2):
            by_pair[pair].append(item)
    return by_pair


def _uses(overlap: Overlap) -> dict[str, dict[str, int]]:
    """How often each person used each category, the commonest category first."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for item in overlap.items:
        for person, answer in item.answers.items():
            for category in overlap.agreement.categories(answer):
                uses[category][person] += 1
    commonest_first = sorted(uses, key=lambda name: (-uses[name].total(), name))
    return {name: dict(sorted(uses[name].items())) for name in commonest_first}


def _period(days: Sequence[date]) -> tuple[str, Callable[[date], date]]:
    """Choose the shortest period that gives a readable number of rows. Returns its name, and a day's period."""
    periods: dict[str, Callable[[date], date]] = {
        "day": lambda day: day,
        "week": lambda day: day - timedelta(days=day.weekday()),
        "month": lambda day: day.replace(day=1),
    }
    for name, start_of in periods.items():
        if len({start_of(day) for day in days}) <= _MOST_PERIODS:
            return name, start_of
    return "month", periods["month"]


def _never_compared(snapshot: Snapshot) -> dict[str, int]:
    trials = snapshot.project.tasks.filter(state__in=ANSWERED, latest__lte=snapshot.last_annotation).exclude(trial=WORK)
    practice = trials.filter(batch__source=BatchSource.PRACTICE).count()
    informed = snapshot.answers().filter(after_feedback=True)
    blind_before = informed.filter(task__in=snapshot.blind_answers().values("task")).count()
    return {
        "Skips, which do not count as answers": snapshot.blind_answers().filter(status=Status.SKIPPED).count(),
        "Answers revised after feedback; the revision before it is used": blind_before,
        "Answers first given after seeing others' answers": informed.count() - blind_before,
        "Practice answers": practice,
        "Answers to known-answer pages mixed into the work": trials.count() - practice,
    }
