"""Every source of a project's suggestions in one shape: its own model, known names, and its suggesters."""

from abc import ABC, abstractmethod
from collections.abc import Collection

from django.db.models import QuerySet
from more_itertools import chunked

from active_learning.models import EntityPlan, Suggester
from active_learning.suggesting.actions import request_pages
from active_learning.suggesting.labels import mapped_labels
from active_learning.suggesting.predictions import (
    LabelledSpan,
    PagePrediction,
    current_predictions,
    in_labels,
    predictions_on,
)
from active_learning.suggesting.sources import source_of
from active_learning.suggesting.sources.base import Seen
from active_learning.suggesting.waiting import can_read, requested_pages
from active_learning.tagger.job_kinds import predict_pages
from active_learning.tagger.known_names import known_names, known_names_on
from active_learning.tagger.suggestions import Tagger, own_tagger
from annotations.core.kind_parts import Learner
from annotations.core.task_kind import kind_of
from annotations.models import Project, SuggestionSource
from corpus.models import Page
from jobs.actions import enqueue
from jobs.models import Job
from measures.splits import TEST

_PAGES_AT_ONCE = 500


def source_key(source: str, suggester_id: int | None) -> str:
    """The key of the run that a suggestion or a tally came from."""
    return f"suggester:{suggester_id}" if suggester_id else source


class SourceRun(ABC):
    key: str
    name: str
    suggester: Suggester | None = None
    enabled = True
    can_read = False  # whether `request` does anything
    is_own_model = False  # it learns from the project's answers, and is tested on them
    is_metered = False  # reading may cost money, so call `request` only if an admin has agreed to that

    @abstractmethod
    def labels(self) -> set[int]:
        """The ids of the project's labels that it can give."""

    @abstractmethod
    def pages_read(self) -> QuerySet:
        """The ids of the pages for whose present text it has a prediction."""

    @abstractmethod
    def predictions(self, pages: Collection[Page]) -> dict[int, PagePrediction]:
        """By page id, in the text that each of these objects has. A page that it has not read is left out."""

    def seen(self) -> Seen:
        return Seen()

    def request(self, page_ids: Collection[int]) -> None:  # noqa: B027 - known names have nothing to read
        """Ask a worker to read those of the pages that it has not read."""

    def is_reading(self) -> bool:
        """Whether pages that were asked for are still waiting."""
        return False


class SuggesterRun(SourceRun):
    suggester: Suggester

    def __init__(self, suggester: Suggester) -> None:
        self.source = source_of(suggester)
        self.suggester = suggester
        self.key = source_key(self.source.shown_as, suggester.pk)
        self.name = suggester.name
        self.enabled = suggester.enabled
        self.can_read = can_read(suggester)
        self.is_metered = self.source.is_metered
        self.is_own_model = self.source.is_own_model

    def labels(self) -> set[int]:
        own = self.suggester.labels or ()
        return {label.pk for name, label in mapped_labels(self.suggester).items() if name in own}

    def pages_read(self) -> QuerySet:
        return current_predictions(self.suggester).values_list("page", flat=True)

    def predictions(self, pages: Collection[Page]) -> dict[int, PagePrediction]:
        return predictions_on(self.suggester, pages)

    def seen(self) -> Seen:
        return self.source.seen(self.suggester)

    def request(self, page_ids: Collection[int]) -> None:
        if self.can_read:
            request_pages(self.suggester, page_ids)

    def is_reading(self) -> bool:
        return self.can_read and requested_pages(self.suggester).exists()


class OwnTaggerRun(SourceRun):
    key = SuggestionSource.MODEL.value
    can_read = True
    is_own_model = True

    def __init__(self, project: Project, tagger: Tagger) -> None:
        self._project = project
        self.tagger = tagger
        self.name = f"Model {tagger.version}"

    def labels(self) -> set[int]:
        return {label.pk for label in self.tagger.labels.values()}

    def pages_read(self) -> QuerySet:
        return self.tagger.predictions(self._project).values_list("page", flat=True)

    def predictions(self, pages: Collection[Page]) -> dict[int, PagePrediction]:
        found = {}
        for some in chunked(pages, _PAGES_AT_ONCE):
            by_id = {page.pk: page for page in some}
            for row in self._project.predictions.filter(version=self.tagger.version, page__in=by_id):
                page = by_id[row.page_id]
                if row.text_version == page.text_version:
                    found[page.pk] = PagePrediction(in_labels(row.spans, self.tagger.labels, page.text))
        return found

    def seen(self) -> Seen:
        """It learned from the train books, and was chosen on the dev books."""
        return Seen(books=frozenset(self._project.splits.exclude(split=TEST).values_list("book", flat=True)))

    def request(self, page_ids: Collection[int]) -> None:
        if unread := sorted(set(page_ids) - set(self.pages_read())):
            arguments = {"project": self._project.pk, "pages": unread}
            if not any(job.arguments == arguments for job in self._jobs()):
                enqueue(predict_pages, self._project.job_subject, arguments)

    def is_reading(self) -> bool:
        return self._jobs().exists()

    def _jobs(self) -> QuerySet[Job]:
        return Job.objects.filter(subject=self._project.job_subject, kind=predict_pages.name, finished_at=None)


class KnownNamesRun(SourceRun):
    """It is worked out on request, from the answers to all other pages."""

    key = SuggestionSource.NAMES.value
    name = "Known names"

    def __init__(self, project: Project) -> None:
        self._project = project

    def labels(self) -> set[int]:
        return set(self._project.labels.filter(archived=False, region=False).values_list("pk", flat=True))

    def pages_read(self) -> QuerySet:
        return self._project.pool.values_list("page", flat=True)

    def predictions(self, pages: Collection[Page]) -> dict[int, PagePrediction]:
        if len(pages) > 1:
            found = known_names_on(self._project, pages)
        else:
            found = {page.pk: known_names(self._project, page) for page in pages}
        return {
            page: PagePrediction([LabelledSpan(each.start, each.end, each.label) for each in names])
            for page, names in found.items()
        }


def runs_of(project: Project) -> list[SourceRun]:
    """The most trusted comes first. Suggesters that are switched off are included."""
    runs: list[SourceRun] = []
    if kind_of(project).learner == Learner.TAGGER:
        if tagger := own_tagger(EntityPlan.of(project)):
            runs.append(OwnTaggerRun(project, tagger))
        runs.append(KnownNamesRun(project))
    return [*runs, *map(SuggesterRun, project.suggesters.all())]
