"""One name of the index: its wordings, counts and mentions, and correcting its group."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Q
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import tagger_project
from annotations.blindness.viewer import BlindQuery, Viewer
from annotations.core.access import MANAGERS, READERS
from api_base.views import checked, endpoint, id_field, reply, signed_in
from corpus.api.library import PagingQuery
from corpus.models import Page
from entities.indexing.identities import wording_key
from entities.indexing.totals import COUNTS
from entities.models import Name
from entities.models.index import Measure, MentionSource, PlacedBy
from entities.names.api.queries import MentionFilter, measure_field, selection_for, visible_name
from entities.names.correcting import move_wordings
from entities.names.counts import Grouping, counts_by, in_visible_poems, poem_title
from entities.names.quoting import QuotedMention, present_place, quoted, with_context
from entities.names.ranking import IndexedName, decade_order, described
from entities.names.selection import Access, Filters, Selection
from entities.names.totals import Totals
from operations.replies import OperationInfo, operation_infos

_MOST_WORDINGS = 200


class CountQuery(MentionFilter, PagingQuery):
    per = serializers.ChoiceField(Grouping.choices, default=Grouping.BOOK, help_text="What each row is.")
    by = measure_field(Measure.MENTIONS)


class QuoteQuery(MentionFilter, PagingQuery):
    poem = id_field(required=False, help_text="The `key` of a poem in the name's counts.")
    poet = serializers.CharField(
        required=False, allow_blank=True, trim_whitespace=False, help_text="Likewise of a poet; empty for none."
    )


class WordingMove(serializers.Serializer):
    wordings = serializers.ListField(
        child=serializers.CharField(max_length=200),
        max_length=_MOST_WORDINGS,
        default=list,
        help_text="Those to move. With none, the whole group is merged into `to`.",
    )
    to = id_field(required=False, help_text="The id of the name to move them to. Without it, they become a new name.")
    book = id_field(required=False, help_text="The id of the only book to correct.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not (attrs["wordings"] or "to" in attrs):
            raise serializers.ValidationError("Choose the wordings to split out, or a name to merge into.")
        return attrs


@dataclass
class WordingCount:
    words: str
    mentions: int
    linked: int
    corrected: int  # a person put them under this name. The rest were put there by machine


@dataclass
class NameEntry:
    name: IndexedName
    aliases: list[str]
    wordings: list[WordingCount]  # the commonest


@dataclass
class GroupCount:
    key: str  # the id of a book or a poem, a poet or a decade
    title: str
    detail: str  # a poem's poet and book
    first_year: int | None  # of its books
    last_year: int | None
    mentions: int
    poems: int
    printings: int
    books: int


@dataclass
class GroupCounts:
    total: int
    rows: list[GroupCount]


@dataclass
class QuotedMentions:
    total: int
    mentions: list[QuotedMention]


@dataclass
class PageMention:
    start: int
    end: int
    label: int
    source: MentionSource


def _wordings(selection: Selection, name: Name) -> list[WordingCount]:
    """Spellings that differ only in case or punctuation are one wording."""
    corrected = Count("pk", filter=Q(placed_by=PlacedBy.CORRECTION))
    spellings = selection.mentions_of([name.pk]).values_list("words")
    rows = spellings.annotate(count=Count("pk"), linked=COUNTS["linked"], corrected=corrected)
    wordings: dict[str, WordingCount] = {}
    for words, count, linked, corrections in rows.order_by("-count", "words"):
        wording = wordings.setdefault(wording_key(words), WordingCount(words, 0, 0, 0))
        wording.mentions += count
        wording.linked += linked
        wording.corrected += corrections
    return sorted(wordings.values(), key=lambda each: -each.mentions)[:_MOST_WORDINGS]


def _group_count(row: dict[str, Any], grouping: Grouping) -> GroupCount:
    book = row.get("book_title") or row.get("identifier", "")
    title = book or row["key"]
    detail = ""
    if grouping == Grouping.POEM:
        title = poem_title(row["title"], row["opening"])
        detail = ", in ".join(filter(None, [row["poet"], book]))
    counts = {field: row[field] for field in ("first_year", "last_year", *Measure.values)}
    return GroupCount(str(row["key"]), title, detail, **counts)


class EntryView(APIView):
    @endpoint(NameEntry, query=MentionFilter)
    def get(self, request: Request, project_id: int, name_id: int) -> Response:
        """Get a name's totals, and the wordings that are grouped under it."""
        selection, _ = selection_for(request, project_id, MentionFilter)
        name = visible_name(selection.access, name_id)
        none = {"name_id": name.pk, **dict.fromkeys(COUNTS, 0)}
        (totals,) = described(Totals(selection).of([name.pk]) or [none])
        wordings = selection.cached(("wordings", name.pk), lambda: _wordings(selection, name))
        return reply(NameEntry(totals, name.known_as.split("\n")[1:], wordings))


class CountsView(APIView):
    @endpoint(GroupCounts, query=CountQuery)
    def get(self, request: Request, project_id: int, name_id: int) -> Response:
        """Count a name by book, poem or poet, the commonest first, or by decade, in order."""
        selection, query = selection_for(request, project_id, CountQuery)
        name = visible_name(selection.access, name_id)
        grouping = Grouping(query["per"])
        rows = counts_by(selection, [name.pk], grouping)
        order = (f"-{query['by']}", "-mentions", F("first_year").asc(nulls_last=True), "key")
        if grouping == Grouping.DECADE:
            in_order = sorted(rows, key=lambda row: decade_order(row["key"]))
        else:
            in_order = list(rows.order_by(*order))
        shown = in_order[query["offset"] :][: query["limit"]]
        if grouping == Grouping.POEM:  # a poem names its pages
            in_poems = selection.mentions_of([name.pk]).filter(poem__in=[row["key"] for row in shown])
            selection.access.viewer.note_seen(page__in=in_poems.values("page"))
        return reply(GroupCounts(len(in_order), [_group_count(row, grouping) for row in shown]))


class QuotesView(APIView):
    @endpoint(QuotedMentions, query=QuoteQuery)
    def get(self, request: Request, project_id: int, name_id: int) -> Response:
        """List a name's mentions in their context, book by book."""
        selection, query = selection_for(request, project_id, QuoteQuery)
        found = selection.mentions_of([visible_name(selection.access, name_id).pk])
        if "poem" in query:
            found = in_visible_poems(selection, found).filter(poem=query["poem"])
        if "poet" in query:
            found = in_visible_poems(selection, found).filter(poem__author=query["poet"])
        order = ("indexed", "sentence", "page", "start", "pk")
        ids = list(found.order_by(*order).values_list("pk", flat=True)[query["offset"] :][: query["limit"]])
        mentions = with_context(found.model.objects.filter(pk__in=ids)).order_by(*order)
        selection.access.viewer.note_seen(page__in=[mention.page_id for mention in mentions])
        return reply(QuotedMentions(found.count(), list(quoted(mentions, selection.access))))


class MoveView(APIView):
    @endpoint(OperationInfo, body=WordingMove)
    def post(self, request: Request, project_id: int, name_id: int) -> Response:
        """Split wordings out of a name, move them to another, or merge two names. Linked mentions never move.

        The index follows in a moment. The reply is the operation, which can be undone.
        """
        project = tagger_project(request, project_id, MANAGERS)
        body = checked(WordingMove, request.data)
        access = Access(Viewer(project, signed_in(request), blind=True))
        name = visible_name(access, name_id)
        to = visible_name(access, body["to"]) if "to" in body else None
        selection = Selection(access, Filters(book=body.get("book")))
        operation = move_wordings(selection, name, body["wordings"], to, signed_in(request))
        return reply(operation_infos([operation])[0])


class PageMentionsView(APIView):
    @endpoint(PageMention, query=BlindQuery, many=True)
    def get(self, request: Request, project_id: int, page_id: int) -> Response:
        """List the mentions that the index has on one page. The reply is 409 if `blind` hides the page."""
        project = tagger_project(request, project_id, READERS)
        viewer = Viewer(project, signed_in(request), **checked(BlindQuery, request.query_params))
        viewer.see_or_refuse(page=page_id)
        books = Selection(Access(viewer), Filters()).books()
        indexed = books.filter(book__in=Page.objects.filter(pk=page_id).values("book")).first()
        mentions = with_context(indexed.mentions.filter(page=page_id)).order_by("start", "-end") if indexed else []
        return reply(
            [PageMention(*present_place(each), each.label_id, MentionSource(each.source)) for each in mentions]
        )


routes = [
    path("<int:name_id>/", EntryView.as_view()),
    path("<int:name_id>/counts/", CountsView.as_view()),
    path("<int:name_id>/mentions/", QuotesView.as_view()),
    path("<int:name_id>/move/", MoveView.as_view()),
    path("pages/<int:page_id>/", PageMentionsView.as_view()),
]
