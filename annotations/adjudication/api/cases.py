"""The routes that show one case, decide it, and send it back."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.adjudication.api.case_list import CaseFilterQuery
from annotations.adjudication.case_list import next_case
from annotations.adjudication.cases import Case, CaseStatus, case_of
from annotations.adjudication.citations import earlier_decisions
from annotations.adjudication.decisions import Citation
from annotations.adjudication.gold import DecidedAnswer, DecidedSpan, decide, note_case_served, send_back
from annotations.adjudication.span_notes import SpanNotes
from annotations.blindness.feedback import note_answers_seen
from annotations.core.access import MANAGERS, READERS, project_for
from annotations.core.answer_fields import MarkedSpan, text_version_field, value_field
from annotations.core.limits import LONGEST_COMMENT, MOST_SPANS
from annotations.core.replies import ContentInfo, ItemInfo, SpanInfo, annotation_info, item_infos, span_infos
from annotations.core.snapshot import Snapshot
from annotations.models import Annotation, Cause, Decision, Draw, DrawState, GoldMethod, Project
from api_base.views import checked, endpoint, id_field, reply, signed_in
from corpus.models import Page
from formats.annotated.documents import Span
from measures.disputes import DisputeKind


class Cited(serializers.Serializer):
    dispute = serializers.IntegerField(
        min_value=0,
        allow_null=True,
        default=None,
        help_text="The dispute's place in the case's list, from 0. Null cites the rule for the whole page.",
    )
    rule = serializers.IntegerField(min_value=1, max_value=10**6, allow_null=True, default=None)
    cause = serializers.ChoiceField(Cause.choices, allow_blank=True, default="")


class GoldSpanFields(MarkedSpan):
    note = serializers.CharField(
        max_length=LONGEST_COMMENT,
        allow_blank=True,
        required=False,
        help_text="Leave it out to keep the notes that the span already has.",
    )


class NewGold(serializers.Serializer):
    basis = serializers.ListField(
        child=id_field(), max_length=1000, help_text="The `basis` of the case that you are deciding, unchanged."
    )
    base_gold = id_field(allow_null=True, default=None, help_text="The id of the case's gold, if it had one.")
    text_version = text_version_field()
    label = id_field(allow_null=True, default=None)  # type: ignore[assignment]
    spans = serializers.ListField(child=GoldSpanFields(), max_length=MOST_SPANS, default=list)
    value = value_field(default=None)
    citations = serializers.ListField(
        child=Cited(),
        max_length=MOST_SPANS,
        default=list,
        help_text="The rule and cause for each dispute. A dispute that is left out keeps its earlier citation.",
    )
    known = serializers.BooleanField(default=False, help_text="Use it for practice, and to check people's work.")
    comment = serializers.CharField(max_length=5000, allow_blank=True, default="")


class SendBack(serializers.Serializer):
    tasks = serializers.ListField(child=id_field(), min_length=1, max_length=1000)
    comment = serializers.CharField(max_length=5000)


@dataclass
class PersonsAnswer(ContentInfo):
    task: int
    annotator: str
    comment: str
    sent_back: str  # the adjudicator's comment, until the annotator answers again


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
    rules: list[int]  # every rule that it cites, including those for disputes that have since gone
    decided_by: str
    created_at: datetime


@dataclass
class DisputeInfo:
    kind: DisputeKind
    start: int
    end: int
    options: list[list[SpanInfo]]  # for each answer, and then for the gold if there is one
    proposal: int | None  # the option that the gold or a majority has chosen
    citation: CitationInfo


@dataclass
class CaseInfo(ItemInfo):
    standing: CaseStatus
    basis: list[int]
    versions: list[PersonsAnswer]
    gold: GoldInfo | None
    agreed: list[SpanInfo]
    disputes: list[DisputeInfo]
    next: int | None  # the next item under the same filter


def _draw(project: Project, item: int) -> Draw:
    return get_object_or_404(project.draws.select_related("page__book"), item=item, state=DrawState.SERVED)


def _persons_answers(project: Project, case: Case, page: Page) -> list[PersonsAnswer]:
    annotations = Annotation.objects.select_related("task__sent_back").prefetch_related("spans").in_bulk(case.basis)
    answers = []
    for each in case.answers:
        saved = annotations[each.annotation_id]
        answer = annotation_info(project, saved, page)
        answers.append(
            PersonsAnswer(
                label=answer.label,
                spans=answer.spans,
                value=answer.value,
                task=each.task_id,
                annotator=each.annotator,
                comment=answer.comment,
                sent_back=saved.task.sent_back.comment if saved.task.sent_back else "",
            )
        )
    return answers


def _citation(decision: Decision | None) -> CitationInfo:
    return CitationInfo(decision.rule, decision.cause) if decision else CitationInfo(None, "")


def _case_info(snapshot: Snapshot, draw: Draw, case_filter: str) -> CaseInfo:
    snapshot.text_versions.rewind([draw.page])
    case = case_of(snapshot, draw)
    earlier = earlier_decisions(case)
    notes = SpanNotes(snapshot, [case])

    def noted(spans: Iterable[Span]) -> list[SpanInfo]:
        return span_infos((notes.noted(case, span) for span in spans), snapshot.label_ids)

    gold = None
    if case.gold and case.gold_content:
        gold = GoldInfo(
            label=case.gold.label_id,
            spans=noted(case.gold_content.spans),
            value=case.gold_content.value,
            id=case.gold.pk,
            method=GoldMethod(case.gold.method),
            known=case.gold.known,
            comment=case.gold.comment,
            citation=_citation(earlier.of_page),
            rules=sorted({decision.rule for decision in case.gold.decisions.all() if decision.rule}),
            decided_by=case.gold.decided_by.username,
            created_at=case.gold.created_at,
        )
    disputes = [
        DisputeInfo(
            kind=each.kind,
            start=each.start,
            end=each.end,
            options=[noted(option) for option in each.options],
            proposal=case.proposal(each),
            citation=_citation(earlier.by_dispute.get(place)),
        )
        for place, each in enumerate(case.disputes)
    ]
    following = next_case(snapshot, case_filter, after=draw.pk)
    return CaseInfo(
        **vars(item_infos(snapshot.project, [draw])[draw.pk]),
        standing=case.status,
        basis=case.basis,
        versions=_persons_answers(snapshot.project, case, draw.page),
        gold=gold,
        agreed=noted(case.agreed_spans),
        disputes=disputes,
        next=following and Draw.objects.get(pk=following).item,
    )


class CaseView(APIView):
    @endpoint(CaseInfo, query=CaseFilterQuery)
    def get(self, request: Request, project_id: int, item: int) -> Response:
        """Get one page with everyone's answers, their disputes and the gold.

        This counts as feedback: whatever you answer to the page afterwards is left out of agreement.
        """
        project = project_for(request, project_id, READERS)
        draw = _draw(project, item)
        query = checked(CaseFilterQuery, request.query_params)
        info = _case_info(Snapshot.of(project), draw, case_filter=query["shelf"])
        note_case_served(draw, signed_in(request))
        note_answers_seen(signed_in(request), project.draws.filter(pk=draw.pk))
        return reply(info)


class GoldView(APIView):
    @endpoint(body=NewGold, shown_as=GoldInfo)
    def post(self, request: Request, project_id: int, item: int) -> Response:
        """Save the gold answer of a page.

        If the case has changed since you got it, the reply is 409. Sending the same body again is safe: it is saved
        once.
        """
        project = project_for(request, project_id, MANAGERS)
        fields = checked(NewGold, request.data)
        fields["spans"] = tuple(DecidedSpan(**span) for span in fields["spans"])
        fields["citations"] = tuple(Citation(**citation) for citation in fields["citations"])
        decide(project, signed_in(request), _draw(project, item), DecidedAnswer(**fields))
        return reply()


class SendBackView(APIView):
    @endpoint(body=SendBack)
    def post(self, request: Request, project_id: int, item: int) -> Response:
        """Send answers back to their annotators with a comment, so that they look at the page again."""
        project = project_for(request, project_id, MANAGERS)
        fields = checked(SendBack, request.data)
        send_back(project, _draw(project, item), fields["tasks"], fields["comment"])
        return reply()


routes = [
    path("cases/<int:item>/", CaseView.as_view()),
    path("cases/<int:item>/gold/", GoldView.as_view()),
    path("cases/<int:item>/send-back/", SendBackView.as_view()),
]
