"""The routes that list cases, and settle many at once."""

from collections import Counter
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.adjudication.case_list import (
    CASE_FILTERS,
    OPEN,
    CaseList,
    RuleDisputes,
    disputes_by_rule,
    draws_still_to_come,
)
from annotations.adjudication.cases import Case, CaseStatus, cases
from annotations.adjudication.settling import settle_as, settle_by_majority
from annotations.blindness.viewer import Viewer
from annotations.core.access import MANAGERS, READERS, project_for
from annotations.core.replies import ItemInfo, item_infos
from annotations.core.snapshot import Snapshot
from api_base.views import checked, endpoint, id_field, reply, signed_in
from measures.disputes import DisputeKind

_PAGES_AT_ONCE = 60


class CaseFilterQuery(serializers.Serializer):
    shelf = serializers.ChoiceField(
        [str(name) for name in CASE_FILTERS],
        default=OPEN,
        help_text="Which cases to list: those with this status, `open` (disputed or stale), `known` (known answers) "
        "or `text-changed` (with a span whose words have been corrected since it was marked).",
    )


class CaseListQuery(CaseFilterQuery):
    kind = serializers.ChoiceField(
        [str(kind) for kind in DisputeKind], required=False, help_text="List only cases with this kind of dispute."
    )
    offset = serializers.IntegerField(min_value=0, max_value=2**31, default=0)
    limit = serializers.IntegerField(min_value=0, max_value=_PAGES_AT_ONCE, default=_PAGES_AT_ONCE)
    blind = serializers.BooleanField(
        allow_null=True,
        default=None,
        help_text="True hides the labels of every page that you may still answer, and false hides none. By default, "
        "labels are hidden for the pages that you hold or that wait for you in a batch or the queue. "
        "Labels that are shown count as feedback.",
    )


class Settlement(serializers.Serializer):
    member = id_field(
        required=False, help_text="The member whose answers become the gold. Without it, the majority decides."
    )


@dataclass
class Settled:
    pages: int


@dataclass
class CaseSummary(ItemInfo):
    standing: CaseStatus
    known: bool
    annotators: list[str]
    labels: list[str]  # the different labels that they gave
    hidden: bool  # the labels are hidden, since you may still answer the page
    disputes: dict[str, int]  # by kind
    changed_spans: int  # how many need a look, since their words have been corrected


@dataclass
class Disputant:
    member: int
    name: str
    pages: int


@dataclass
class CaseListInfo:
    shelves: dict[str, int]  # how many cases each filter lists
    open_disputes: dict[str, int]  # by kind
    majorities: int  # pages that a majority vote would settle
    disputants: list[Disputant]
    rules: list[RuleDisputes]
    total: int
    cases: list[CaseSummary]


def _summaries(snapshot: Snapshot, user: User, shown: list[int], blind: bool | None) -> list[CaseSummary]:
    project = snapshot.project
    listed = list(cases(snapshot, shown))
    viewer = Viewer(project, user, bool(blind))
    revealing = [case.draw_id for case in listed if _answers_in_brief(case)]
    if blind is None:
        hidden = draws_still_to_come(project, user.pk, revealing)
    else:
        hidden = set(viewer.hidden.filter(pk__in=revealing).values_list("pk", flat=True))
    viewer.note_seen(pk__in=set(revealing) - hidden)
    draws = project.draws.filter(pk__in=shown).select_related("page__book").defer("page__layout", "page__tokens")
    items = item_infos(project, draws)
    return [_summary(case, items[case.draw_id], case.draw_id in hidden) for case in listed]


def _answers_in_brief(case: Case) -> list[str]:
    """Return a summary of each different answer, or none if the kind's answers are too long to list."""
    summaries = (case.rules.summary(row) for row in case.rows)
    return list(dict.fromkeys(filter(None, summaries)))


def _summary(case: Case, item: ItemInfo, hidden: bool) -> CaseSummary:
    return CaseSummary(
        **vars(item),
        standing=case.status,
        known=bool(case.gold and case.gold.known),
        annotators=[each.annotator for each in case.answers],
        labels=[] if hidden else _answers_in_brief(case),
        hidden=hidden,
        disputes=dict(Counter(str(dispute.kind) for dispute in case.disputes)),
        changed_spans=len(case.changed_spans),
    )


class CaseListView(APIView):
    @endpoint(CaseListInfo, query=CaseListQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """List the answered pages that match a filter, with counts of the cases and disputes in the project."""
        project = project_for(request, project_id, READERS)
        query = checked(CaseListQuery, request.query_params)
        snapshot = Snapshot.of(project)
        case_list = CaseList(snapshot)
        found = case_list.draws_by_filter[query["shelf"]]
        if "kind" in query:
            found = [draw for draw in found if query["kind"] in case_list.dispute_kinds.get(draw, ())]
        shown = found[query["offset"] :][: query["limit"]]
        members = dict(project.memberships.values_list("user", "pk"))
        disputants = [
            Disputant(members[user], name, pages) for (user, name), pages in sorted(case_list.disputants.items())
        ]
        return reply(
            CaseListInfo(
                shelves={name: len(draws) for name, draws in case_list.draws_by_filter.items()},
                open_disputes=case_list.open_disputes(),
                majorities=case_list.majorities,
                disputants=disputants,
                rules=disputes_by_rule(project),
                total=len(found),
                cases=_summaries(snapshot, signed_in(request), shown, query["blind"]),
            )
        )


class SettleView(APIView):
    @endpoint(Settled, body=Settlement)
    def post(self, request: Request, project_id: int) -> Response:
        """Decide every disputed page at once, by majority or with one member's answers.

        Ties, and pages whose gold is stale, are left for you to decide.
        """
        project = project_for(request, project_id, MANAGERS)
        wanted = checked(Settlement, request.data)
        if not wanted:
            return reply(Settled(settle_by_majority(project, signed_in(request))))
        member = get_object_or_404(project.memberships, pk=wanted["member"])
        return reply(Settled(settle_as(project, signed_in(request), member)))


routes = [
    path("cases/", CaseListView.as_view()),
    path("cases/settle/", SettleView.as_view()),
]
