"""Tagging books, and listing what models found by its exact words, in the collections that a person may read."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import tagger_project
from active_learning.models import EntityModel
from active_learning.project_jobs import latest_jobs
from annotations.blindness.feedback import note_download
from annotations.blindness.hidden_results import collections_with_names
from annotations.blindness.viewer import BlindQuery, Viewer
from annotations.core.access import MANAGERS, READERS
from annotations.core.snapshot import Snapshot
from annotations.models import Project
from api_base.views import FileView, checked, download, endpoint, id_field, reply, signed_in
from corpus.api.library import PagingQuery
from corpus.matching import containing
from corpus.replies import BookInfo, book_info
from entities.export import EXPORTS
from entities.job_kinds import request_tagging, tag_collection
from entities.models import Mention, TaggedBook
from entities.tagged_names import index_of, mentions_in
from formats.mentions import Excerpt, excerpt, one_line
from jobs.replies import JobInfo


class Tagging(serializers.Serializer):
    collection = id_field(help_text="The id of the collection to tag.")
    ready_tagger = serializers.CharField(
        max_length=255,
        allow_blank=True,
        default="",
        help_text="One that the site offers; empty for the project's model.",
    )


class NameFilter(serializers.Serializer):
    q = serializers.CharField(
        max_length=200, allow_blank=True, default="", help_text="Part of a name. Case is ignored."
    )
    words = serializers.CharField(max_length=200, required=False, help_text="The exact words of a name.")
    label = serializers.CharField(max_length=40, allow_blank=True, default="", help_text="The name of a label.")  # type: ignore[assignment]
    phrases = serializers.BooleanField(
        default=False, help_text="Whether to include mentions that are not proper names, such as “the room”."
    )


class NameQuery(NameFilter, PagingQuery):
    pass


class MentionQuery(NameQuery, BlindQuery):
    pass


@dataclass
class NameInfo:
    words: str
    label: str
    mentions: int
    pages: int
    books: int


@dataclass
class NameIndex:
    total: int
    names: list[NameInfo]
    labels: list[str]
    books: int  # how many have been tagged
    tagged_by: list[int]  # the models' numbers
    model: int | None  # the one that would tag now
    jobs: list[JobInfo]


@dataclass
class MentionInfo:
    book: BookInfo
    index: int
    leaf: int
    printed_number: str
    start: int
    end: int
    text: Excerpt


@dataclass
class Mentions:
    total: int
    mentions: list[MentionInfo]
    hidden: int  # how many more there are, which `blind` hides


@dataclass
class FoundSpan:
    start: int
    end: int
    label: int


def _tagged(request: Request, project: Project) -> QuerySet[TaggedBook]:
    return project.tagged_books.filter(book__collection__in=collections_with_names(signed_in(request)))


def _matching(tagged: QuerySet[TaggedBook], query: dict[str, Any]) -> QuerySet:
    mentions = mentions_in(tagged).filter(containing(one_line(query["q"]), "words"))
    if query["label"]:
        mentions = mentions.filter(label_name=query["label"])
    if query.get("words"):
        return mentions.filter(words=query["words"])
    return mentions if query["phrases"] else mentions.filter(is_name=True)


def _mention_info(mention: Mention) -> MentionInfo:
    page = mention.page
    return MentionInfo(
        book=book_info(page.book),
        index=page.index,
        leaf=page.leaf,
        printed_number=page.printed_number,
        start=mention.start,
        end=mention.end,
        text=excerpt(page.text, mention.start, mention.end),
    )


class NamesView(APIView):
    @endpoint(NameIndex, query=NameQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """List the names that the project's models have found, commonest first."""
        project = tagger_project(request, project_id, READERS)
        query = checked(NameQuery, request.query_params)
        tagged = _tagged(request, project)
        model = EntityModel.current(project)
        index = index_of(_matching(tagged, query))
        return reply(
            NameIndex(
                total=index.count(),
                names=[NameInfo(*row) for row in index[query["offset"] :][: query["limit"]]],
                labels=list(project.labels.filter(region=False, merged_into=None).values_list("name", flat=True)),
                books=tagged.count(),
                tagged_by=sorted(tagged.exclude(model=None).values_list("model__number", flat=True).distinct()),
                model=model.number if model else None,
                jobs=latest_jobs(project, tag_collection),
            )
        )

    @endpoint(body=Tagging)
    def post(self, request: Request, project_id: int) -> Response:
        """Tag a collection with the latest model or a ready tagger. Books that it has tagged already are skipped."""
        project = tagger_project(request, project_id, MANAGERS)
        body = checked(Tagging, request.data)
        collection = get_object_or_404(collections_with_names(signed_in(request)), pk=body["collection"])
        request_tagging(project, collection, body["ready_tagger"], signed_in(request))
        return reply()


class MentionsView(APIView):
    @endpoint(Mentions, query=MentionQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """List mentions in reading order. Seeing them counts as feedback, since a model may repeat people's answers."""
        project = tagger_project(request, project_id, READERS)
        query = checked(MentionQuery, request.query_params)
        viewer = Viewer(project, signed_in(request), query["blind"])
        matching = _matching(_tagged(request, project), query)
        is_hidden = Exists(viewer.hidden.filter(page=OuterRef("page")))
        found = matching.filter(~is_hidden)
        in_order = (
            found.select_related("page__book").defer("page__layout").order_by("page__book", "page__index", "start")
        )
        mentions = in_order[query["offset"] :][: query["limit"]]
        viewer.note_seen(page__in=[mention.page_id for mention in mentions])
        shown = [_mention_info(mention) for mention in mentions]
        return reply(Mentions(found.count(), shown, hidden=matching.filter(is_hidden).count()))


class TaggedPageView(APIView):
    @endpoint(FoundSpan, query=BlindQuery, many=True)
    def get(self, request: Request, project_id: int, page_id: int) -> Response:
        """List the mentions that were found on one page. The reply is 409 if `blind` hides the page."""
        project = tagger_project(request, project_id, READERS)
        found = mentions_in(_tagged(request, project)).filter(page=page_id)
        viewer = Viewer(project, signed_in(request), **checked(BlindQuery, request.query_params))
        if found.exists():
            viewer.see_or_refuse(page=page_id)
        rows = found.order_by("start", "-end").values_list("start", "end", "label__merged_into", "label")
        return reply([FoundSpan(start, end, merged or label) for start, end, merged, label in rows])


class NameExportView(FileView):
    @extend_schema(parameters=[NameFilter], responses={(200, "application/octet-stream"): bytes})
    def get(self, request: Request, project_id: int, name: str) -> StreamingHttpResponse:
        """Download `names.csv`, `mentions.csv` or `mentions.jsonl`."""
        project = tagger_project(request, project_id, READERS)
        query = checked(NameFilter, request.query_params)
        if name not in EXPORTS:
            raise Http404
        if name != "names.csv":  # mentions may repeat people's answers, but a list of names shows no page
            note_download(Snapshot.of(project), signed_in(request))
        return download(EXPORTS[name](_matching(_tagged(request, project), query)), name)


routes = [
    path("names/", NamesView.as_view()),
    path("mentions/", MentionsView.as_view()),
    path("pages/<int:page_id>/", TaggedPageView.as_view()),
    path("export/<str:name>", NameExportView.as_view()),
]
