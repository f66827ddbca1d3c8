"""One page with everyone's answers, and deciding it."""

from dataclasses import dataclass
from datetime import datetime

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.access import MANAGERS, READERS, project_for
from annotations.actions.answers import NewSpan
from annotations.actions.feedback import note_answers_seen
from annotations.actions.gold import Citation, Ruling, decide, send_back
from annotations.api.docket import ShelfQuery
from annotations.api.replies import ContentInfo, ItemInfo, SpanInfo, content_info, item_infos, span_infos
from annotations.api.task_replies import annotation_info
from annotations.api.work import MOST_SPANS, MarkedSpan
from annotations.models import Annotation, Cause, Decision, Draw, DrawState, GoldMethod, Project
from annotations.reports.cases import Case, Standing, case_of
from annotations.reports.disputes import next_on_shelf
from annotations.reports.snapshot import Snapshot
from api_base.views import checked, endpoint, id_field, reply, signed_in
from measures.disputes import DisputeKind


class Cited(serializers.Serializer):
    dispute = serializers.IntegerField(min_value=0, allow_null=True, default=None, help_text="Null for the whole page.")
    rule = serializers.IntegerField(min_value=1, max_value=10**6, allow_null=True, default=None)
    cause = serializers.ChoiceField(Cause.choices, allow_blank=True, default="")


class NewGold(serializers.Serializer):
    basis = serializers.ListField(child=id_field(), max_length=1000, help_text="As the case gave it.")
    base_gold = id_field(allow_null=True, default=None, help_text="The id of the case's gold, if it had one.")
    label = id_field(allow_null=True, default=None)  # type: ignore[assignment]
    spans = serializers.ListField(child=MarkedSpan(), max_length=MOST_SPANS, default=list)
    citations = serializers.ListField(child=Cited(), max_length=MOST_SPANS, default=list)
    known = serializers.BooleanField(default=False)
    comment = serializers.CharField(max_length=5000, allow_blank=True, default="")


class SendBack(serializers.Serializer):
    tasks = serializers.ListField(child=id_field(), min_length=1, max_length=1000)
    comment = serializers.CharField(max_length=5000)


@dataclass
class PersonsAnswer(ContentInfo):
    task: int
    annotator: str
    comment: str
    sent_back: str  # the comment that it went back with, until they answer


@dataclass
class CitationInfo:
    rule: int | None
    cause: str


@dataclass
class GoldInfo(ContentInfo):
    id: int
    method: GoldMethod
    known: bool
    comment: str
    citation: CitationInfo  # for the page as a whole
    decided_by: str
    created_at: datetime


@dataclass
class DisputeInfo:
    kind: DisputeKind
    start: int
    end: int
    options: list[list[SpanInfo]]  # for each version, and then for the gold if there is one
    proposal: int | None  # the option that the gold, or a majority, has already
    citation: CitationInfo


@dataclass
class CaseInfo(ItemInfo):
    standing: Standing
    basis: list[int]
    versions: list[PersonsAnswer]
    gold: GoldInfo | None
    agreed: list[SpanInfo]
    disputes: list[DisputeInfo]
    next: int | None  # the item after this one on the shelf


def _draw(project: Project, item: int) -> Draw:
    return get_object_or_404(project.draws.select_related("page__book"), item=item, state=DrawState.SERVED)


def _versions(case: Case) -> list[PersonsAnswer]:
    saved = Annotation.objects.select_related("task__sent_back").prefetch_related("spans").in_bulk(case.basis)
    versions = []
    for version in case.versions:
        answer, feedback = annotation_info(saved[version.annotation_id]), saved[version.annotation_id].task.sent_back
        who = (version.task_id, version.annotator)
        versions.append(
            PersonsAnswer(answer.label, answer.spans, *who, answer.comment, feedback.comment if feedback else "")
        )
    return versions


def _case_info(snapshot: Snapshot, draw: Draw, shelf: str) -> CaseInfo:
    case, ids = case_of(snapshot, draw), snapshot.label_ids
    decisions = list(case.gold.decisions.all()) if case.gold else []

    def citation(kind: str = "", start: int = 0, end: int = 0) -> CitationInfo:
        found = next(
            (each for each in decisions if (each.kind, each.start, each.end) == (kind, start, end)), Decision()
        )
        return CitationInfo(found.rule, found.cause)

    gold = None
    if case.gold and case.gold_content:
        gold = GoldInfo(
            **vars(content_info(case.gold_content, ids)),
            id=case.gold.pk,
            method=GoldMethod(case.gold.method),
            known=case.gold.known,
            comment=case.gold.comment,
            citation=citation(),
            decided_by=case.gold.decided_by.username,
            created_at=case.gold.created_at,
        )
    disputes = [
        DisputeInfo(
            kind=each.kind,
            start=each.start,
            end=each.end,
            options=[span_infos(option, ids) for option in each.options],
            proposal=case.proposal(each),
            citation=citation(each.kind, each.start, each.end),
        )
        for each in case.disputes
    ]
    following = next_on_shelf(snapshot, shelf, after=draw.pk)
    return CaseInfo(
        **vars(item_infos([draw])[draw.pk]),
        standing=case.standing,
        basis=case.basis,
        versions=_versions(case),
        gold=gold,
        agreed=span_infos(case.agreed_spans, ids),
        disputes=disputes,
        next=following and Draw.objects.get(pk=following).item,
    )


class CaseView(APIView):
    @endpoint(CaseInfo, query=ShelfQuery)
    def get(self, request: Request, project_id: int, item: int) -> Response:
        """Having seen this, you can no longer label the page blind: what you save later is left out of agreement."""
        project = project_for(request, project_id, READERS)
        draw = _draw(project, item)
        info = _case_info(Snapshot.of(project), draw, **checked(ShelfQuery, request.query_params))
        note_answers_seen(signed_in(request), project.draws.filter(pk=draw.pk))
        return reply(info)


class GoldView(APIView):
    @endpoint(body=NewGold, shown_as=GoldInfo)
    def post(self, request: Request, project_id: int, item: int) -> Response:
        """Save the page's right answer. If the case has changed since you got it, the reply is 409."""
        project, fields = project_for(request, project_id, MANAGERS), checked(NewGold, request.data)
        fields["spans"] = tuple(NewSpan(**span) for span in fields["spans"])
        fields["citations"] = tuple(Citation(**citation) for citation in fields["citations"])
        decide(project, signed_in(request), _draw(project, item), Ruling(**fields))
        return reply()


class SendBackView(APIView):
    @endpoint(body=SendBack)
    def post(self, request: Request, project_id: int, item: int) -> Response:
        """Ask annotators to look at the page again."""
        project, fields = project_for(request, project_id, MANAGERS), checked(SendBack, request.data)
        send_back(project, _draw(project, item), fields["tasks"], fields["comment"])
        return reply()


routes = [
    path("cases/<int:item>/", CaseView.as_view()),
    path("cases/<int:item>/gold/", GoldView.as_view()),
    path("cases/<int:item>/send-back/", SendBackView.as_view()),
]
