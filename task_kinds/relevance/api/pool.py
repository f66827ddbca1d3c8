"""The routes for a relevance project's queries and runs, which fill its pool."""

from dataclasses import dataclass

from django.db.models import Count, Q
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core.access import MANAGERS, READERS
from annotations.core.snapshot import Snapshot
from annotations.models import Topic
from api_base.fields import EncodingField
from api_base.parsers import TextFileParser
from api_base.refusals import Refusal
from api_base.views import FileView, checked, download, endpoint, reply, signed_in
from corpus.api.imports import dry_run_field
from formats.errors import FormatError
from formats.tables import UnreadColumns
from formats.trec import read_queries, read_runs, run_lines
from jobs.models import Job
from jobs.replies import JobInfo, job_infos
from retrieval.indexes.job_kinds import ensure_index
from retrieval.judging.job_kinds import pool_results, request_pooling
from retrieval.judging.queries import add_queries, remove_query
from retrieval.judging.runs import DEEPEST, MOST_RUNS, add_runs, add_uploaded_runs, remove_run, unit_of
from retrieval.search.api.results import MethodFields, method_from
from retrieval.search.searching import Searcher
from task_kinds.relevance.api.access import relevance_project
from task_kinds.relevance.summaries import QuerySummary, query_summaries
from task_kinds.shared.candidates import Added

_FILE = {"application/octet-stream": bytes}
_QUERIES_LISTED = 8


class PoolDepth(serializers.Serializer):
    depth = serializers.IntegerField(
        min_value=0,
        max_value=DEEPEST,
        default=10,
        help_text="How many of each query's top results are to be judged. With 0, the run is scored but adds none.",
    )


class DryRun(serializers.Serializer):
    dry_run = dry_run_field()


class FileUpload(DryRun):
    encoding = EncodingField()


class RunUpload(PoolDepth, FileUpload):
    pass


class NewRuns(PoolDepth):
    methods = serializers.ListField(
        child=MethodFields(),
        max_length=MOST_RUNS,
        help_text="The rankers to run. An empty list resumes the runs that are unfinished.",
    )


@dataclass
class RunInfo:
    id: int
    name: str
    uploaded: bool
    depth: int
    queries: int  # how many it has results for


@dataclass
class PoolInfo:
    queries: list[QuerySummary]
    all_queries: QuerySummary
    runs: list[RunInfo]
    job: JobInfo | None


def _text_of(request: Request) -> str:
    return str(request.data["text"]) if request.data else ""  # type: ignore[call-overload]


def _encoding_notes(request: Request) -> list[str]:
    return request.data["notes"] if request.data else []  # type: ignore[call-overload]


def _listing(topics: list[Topic]) -> list[str]:
    """Show the first few queries as they were read, so that a mistaken column is noticed."""
    lines = [
        " | ".join(filter(None, (f"{topic.key}: {topic.text}", topic.description, topic.category)))
        for topic in topics[:_QUERIES_LISTED]
    ]
    if len(topics) > _QUERIES_LISTED:
        lines.append(f"… and {len(topics) - _QUERIES_LISTED:,} more.")
    return lines


class PoolView(APIView):
    @endpoint(PoolInfo)
    def get(self, request: Request, project_id: int) -> Response:
        """List a relevance project's queries and runs, with how many of their results have been judged."""
        project = relevance_project(request, project_id, READERS)
        runs = [
            RunInfo(run.pk, run.name, not run.method, run.depth, run.queries)
            for run in project.runs.annotate(queries=Count("results", filter=Q(results__count__gt=0))).order_by("pk")
        ]
        jobs = Job.objects.filter(subject=project.job_subject, kind=pool_results.name).order_by("-pk")[:1]
        queries, all_queries = query_summaries(Snapshot.of(project))
        return reply(PoolInfo(queries, all_queries, runs, job=next(iter(job_infos(jobs)), None)))

    @endpoint(body=NewRuns)
    def post(self, request: Request, project_id: int) -> Response:
        """Run rankers on every query, and add their top results to the pool to be judged. A worker does it."""
        project = relevance_project(request, project_id, MANAGERS)
        fields = checked(NewRuns, request.data)
        if not project.topics.exists():
            raise Refusal("Add some queries first.")
        searcher = Searcher(ensure_index(project.collections.get().pk, unit_of(project)))
        add_runs(project, [method_from(request, each, searcher) for each in fields["methods"]], fields["depth"])
        request_pooling(project)
        return reply()


class QueriesView(APIView):
    parser_classes = [TextFileParser]

    @endpoint(Added, body=_FILE, query=FileUpload)
    def post(self, request: Request, project_id: int) -> Response:
        """Add queries from the body: a table, TREC topics, or one query on each line.

        The project's runs of this site's rankers are extended to the new queries.
        """
        project = relevance_project(request, project_id, MANAGERS)
        unread = UnreadColumns()
        try:
            queries = read_queries(_text_of(request), unread.add)
        except FormatError as error:
            raise Refusal(f"The queries cannot be read: {error}.") from None
        if not queries:
            raise Refusal("Give at least one query.")
        dry_run = checked(FileUpload, request.query_params)["dry_run"]
        done = add_queries(project, queries, signed_in(request), dry_run)
        if not dry_run:
            request_pooling(project)
        notes = [*done.notes, *_listing(done.added)] if dry_run else done.notes
        return reply(Added(len(done.added), _encoding_notes(request) + unread.notes() + notes))


class QueryView(APIView):
    @endpoint()
    def delete(self, request: Request, project_id: int, query_id: int) -> Response:
        """Delete a query. This is refused once it has a judgment. Its id is never reused."""
        remove_query(get_object_or_404(relevance_project(request, project_id, MANAGERS).topics, pk=query_id))
        return reply()


class RunsView(APIView):
    parser_classes = [TextFileParser]

    @endpoint(Added, body=_FILE, query=RunUpload)
    def post(self, request: Request, project_id: int) -> Response:
        """Add runs from the body, in TREC's format. Each tag in the file is one run."""
        project = relevance_project(request, project_id, MANAGERS)
        fields = checked(RunUpload, request.query_params)
        try:
            runs = read_runs(_text_of(request))
        except FormatError as error:
            raise Refusal(f"The run cannot be read: {error}.") from None
        notes = add_uploaded_runs(project, runs, fields["depth"], signed_in(request), fields["dry_run"])
        if not fields["dry_run"]:
            request_pooling(project)
        return reply(Added(len(runs), _encoding_notes(request) + notes))


class RunView(FileView):
    @extend_schema(responses={(200, "text/plain"): bytes})
    def get(self, request: Request, project_id: int, run_id: int) -> StreamingHttpResponse:
        """Download a run's results, in TREC's format."""
        run = get_object_or_404(relevance_project(request, project_id, READERS).runs, pk=run_id)
        return download(run_lines(run.name, run.ranking), f"{run.name}.txt")

    @endpoint()
    def delete(self, request: Request, project_id: int, run_id: int) -> Response:
        """Delete a run. The results that it added to the pool stay there."""
        remove_run(get_object_or_404(relevance_project(request, project_id, MANAGERS).runs, pk=run_id))
        return reply()


routes = [
    path("pool/", PoolView.as_view()),
    path("queries/", QueriesView.as_view()),
    path("queries/<int:query_id>/", QueryView.as_view()),
    path("runs/", RunsView.as_view()),
    path("runs/<int:run_id>/", RunView.as_view()),
]
