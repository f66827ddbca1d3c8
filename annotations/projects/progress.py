"""The counts on a project's page."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count

from annotations.adjudication.page_outcomes import page_outcomes
from annotations.batches.timing import seconds_per_page
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import kind_of
from annotations.models import ANSWERED, LABELLED_WORK, WORK, Annotation, DrawState, Label, Project, Span
from measures.effort import Effort


@dataclass
class LabelCount:
    label: str
    positive: bool
    answers: int  # in a span project, the number of spans


@dataclass
class StrategyYield:
    strategy: str
    labelled: int  # pages
    positive: int


@dataclass
class Progress:
    pages: int
    labelled: int
    skipped: int  # pages that everyone who saw them skipped
    positive: int
    disputed: int  # with no settled answer: disputed, stale or sent back
    queued: int
    awaiting_second: int
    random_sample: int
    labels: list[LabelCount]
    strategies: list[StrategyYield]
    seconds_per_page: Effort | None


def _label_counts(project: Project) -> list[LabelCount]:
    latest = project.tasks.filter(LABELLED_WORK).values("latest")
    answers = kind_of(project).answers
    counts = Counter[Label]()
    labels = list(project.labels.all())
    if answers.takes_label:
        by_id = dict(Annotation.objects.filter(pk__in=latest).values_list("label").annotate(Count("pk")))
        counts.update({label: by_id.get(label.pk, 0) for label in labels})
    if answers.takes_spans:
        # Distinct, since merging two labels can leave an answer with one span twice.
        spans = Span.objects.filter(annotation__in=latest).values("annotation", "start", "end").distinct()
        counts.update({label: spans.filter(label=label).count() for label in labels})
    return [LabelCount(label.name, label.positive, count) for label, count in counts.most_common() if count]


def progress_report(project: Project) -> Progress:
    snapshot = Snapshot.of(project)
    outcomes = page_outcomes(project)
    labelled = Counter(outcome.strategy for outcome in outcomes)
    positive = Counter(outcome.strategy for outcome in outcomes if outcome.positive)
    labelled_tasks = project.tasks.filter(LABELLED_WORK)
    answered = project.draws.filter(pk__in=project.tasks.filter(state__in=ANSWERED, trial=WORK).values("draw"))
    only_skipped = answered.exclude(pk__in=labelled_tasks.values("draw"))
    return Progress(
        pages=project.pool_size,
        labelled=len(outcomes),
        skipped=only_skipped.count(),
        positive=positive.total(),
        disputed=sum(outcome.positive is None for outcome in outcomes),
        queued=project.draws.filter(state=DrawState.QUEUED).count(),
        awaiting_second=answered.filter(pk__in=project.openings.filter(trial=WORK).values("draw")).count(),
        random_sample=answered.filter(rank__lt=snapshot.random_sample_end).count(),
        labels=_label_counts(project),
        strategies=[StrategyYield(name, count, positive[name]) for name, count in labelled.most_common()],
        seconds_per_page=seconds_per_page(project, labelled_tasks)[None],
    )
