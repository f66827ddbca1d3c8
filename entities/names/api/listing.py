"""The state of the index, and its commonest names."""

from dataclasses import dataclass

from django.conf import settings
from django.db.models import Q
from django.urls import path
from django.utils import timezone
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import tagger_project
from active_learning.models import EntityModel
from active_learning.project_jobs import latest_jobs
from active_learning.suggesting.ready_tagger import ready_tagger_name
from annotations.blindness.viewer import Viewer
from annotations.core.access import READERS
from api_base.views import endpoint, reply, signed_in
from corpus.api.library import PagingQuery
from entities.indexing.job_kinds import index_names, update_now
from entities.job_kinds import tag_collection
from entities.models import NameIndex, Total
from entities.models.index import ALL_DECADES, Measure, MentionSource, Sources
from entities.names.api.queries import EntryFilter, measure_field, selection_for
from entities.names.ranking import Decades, IndexedName, by_decade, described
from entities.names.selection import Access, Filters, Selection
from entities.names.totals import Totals
from jobs.models import Job, JobState
from jobs.replies import JobInfo, job_infos

_BOOK_FIELDS = (
    *("book", "book__title", "book__identifier", "book__year"),
    *("pages_read", "disputed_pages", "taggers", "unmatched_labels"),
)


class RankingQuery(EntryFilter, PagingQuery):
    by = measure_field(Measure.MENTIONS)


class DecadeQuery(EntryFilter):
    by = measure_field(Measure.POEMS)
    overall = serializers.IntegerField(min_value=1, max_value=50, default=15, help_text="How many names to follow.")
    in_each = serializers.IntegerField(min_value=1, max_value=50, default=5, help_text="How many for each decade.")


@dataclass
class Ranking:
    total: int
    names: list[IndexedName]


@dataclass
class BookInIndex:
    id: int
    title: str
    year: int | None


@dataclass
class IndexState:
    changed_at: str  # empty until the index is first built. Replies are the same for as long as this is
    updating: JobInfo | None  # the update that is running or due, or the last one if it did not end well
    books: list[BookInIndex]
    gold_pages: int
    people_pages: int
    model_pages: int
    disputed_pages: int  # of the people's pages: only what everyone agrees on counts there
    hidden_pages: int  # that `blind` leaves out, since you may still answer them
    has_poems: bool
    taggers: list[str]  # whose mentions count, such as “model 2”
    unmatched_labels: list[str]  # of imported machine answers. The project lacks them, so their spans are left out
    model: int | None  # the project's, which could tag now
    ready_taggers: list[str]  # the project's own choice first
    tagging: list[JobInfo]


def _update_to_show(access: Access) -> JobInfo | None:
    jobs = Job.objects.filter(kind=index_names.name, subject=access.project.job_subject).order_by("pk")
    due = jobs.filter(Q(state=JobState.RUNNING) | Q(state=JobState.QUEUED, not_before__lte=timezone.now()))
    job = due.first() or jobs.exclude(finished_at=None).last()
    return job_infos([job])[0] if job and job.state != JobState.DONE else None


def _state(request: Request, project_id: int) -> IndexState:
    project = tagger_project(request, project_id, READERS)
    access = Access(Viewer(project, signed_in(request), blind=True))
    if not access.index:
        update_now(project)
    # The job is read before the index, so that a reply never has an old index and no update.
    updating = _update_to_show(access)
    index = NameIndex.objects.filter(project=project).first()
    books = list(Selection(access, Filters()).books().values_list(*_BOOK_FIELDS, named=True))
    listed = [BookInIndex(each.book, each.book__title or each.book__identifier, each.book__year) for each in books]
    pages = {source: sum(book.pages_read.get(source, 0) for book in books) for source in MentionSource}
    model = EntityModel.current(project)
    chosen = ready_tagger_name(project)
    return IndexState(
        changed_at=index.changed_at.isoformat() if index else "",
        updating=updating,
        books=sorted(listed, key=lambda book: book.title.casefold()),
        gold_pages=pages[MentionSource.GOLD],
        people_pages=pages[MentionSource.PEOPLE],
        model_pages=pages[MentionSource.MODEL],
        disputed_pages=sum(book.disputed_pages for book in books),
        hidden_pages=len(access.hidden_pages),
        has_poems=Total.objects.filter(project=project, sources=Sources.ALL, decade=ALL_DECADES, poems__gt=0).exists(),
        taggers=sorted({tagger for book in books for tagger in book.taggers}),
        unmatched_labels=sorted({label for book in books for label in book.unmatched_labels}),
        model=model.number if model else None,
        ready_taggers=sorted(settings.NER_TAGGERS, key=lambda name: name != chosen),
        tagging=latest_jobs(project, tag_collection),
    )


class IndexView(APIView):
    @endpoint(IndexState)
    def get(self, request: Request, project_id: int) -> Response:
        """Say what the index of names holds, and whether it is being updated."""
        return reply(_state(request, project_id))

    @endpoint(IndexState)
    def post(self, request: Request, project_id: int) -> Response:
        """Update the index now. Otherwise it follows a change within about a minute."""
        update_now(tagger_project(request, project_id, READERS))
        return reply(_state(request, project_id))


class RankingView(APIView):
    @endpoint(Ranking, query=RankingQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """List the entities and groups of names from gold, people's answers and models, the commonest first."""
        selection, query = selection_for(request, project_id, RankingQuery)
        by, offset, limit = query["by"], query["offset"], query["limit"]
        totals = Totals(selection)
        total = selection.cached(("total", by), lambda: totals.count(by))
        names = selection.cached((by, offset, limit), lambda: described(totals.ranked(by, offset + limit)[offset:]))
        return reply(Ranking(total, names))


class DecadesView(APIView):
    @endpoint(Decades, query=DecadeQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """List each decade's commonest names, and count those that are commonest overall in each decade."""
        selection, query = selection_for(request, project_id, DecadeQuery)
        asked = (query["by"], query["overall"], query["in_each"])
        return reply(selection.cached(("decades", *asked), lambda: by_decade(selection, *asked)))


routes = [
    path("", RankingView.as_view()),
    path("index/", IndexView.as_view()),
    path("decades/", DecadesView.as_view()),
]
