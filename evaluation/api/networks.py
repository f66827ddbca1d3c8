"""The route for an evaluation's networks of characters."""

from dataclasses import dataclass

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api_base.views import checked, endpoint, reply, signed_in
from evaluation.access import evaluation_for, note_sources_seen
from evaluation.actions import current_networks, request_networks
from evaluation.models import NetworkComparison, Part, Source
from evaluation.networks import WINDOWS, NetworkSource
from jobs.replies import JobInfo, job_infos
from measures.network_changes import BookNetworks, NetworkOverlap


class NetworkQuery(serializers.Serializer):
    window = serializers.ChoiceField(
        list(WINDOWS), default="sentence", help_text="If the texts have no such windows, sentences are used."
    )
    document = serializers.CharField(
        max_length=1000, allow_blank=True, trim_whitespace=False, default="", help_text="By default, the first."
    )


@dataclass
class NetworkReport:
    sources: list[NetworkSource]  # the gold standard first
    window: str
    windows: list[str]  # that its texts have
    document_count: int
    documents: list[str]  # the 50 with the most mentions
    overlaps: list[NetworkOverlap]  # over all documents
    document: BookNetworks


@dataclass
class NetworkState:
    job: JobInfo | None  # null until the networks are asked for, and again once the sources or the rules change
    report: NetworkReport | None  # null until the job is done


def _gold(request: Request, evaluation_id: int, gold: int) -> Source:
    return get_object_or_404(evaluation_for(request, evaluation_id).sources.exclude(file=""), part=Part.GOLD, pk=gold)


def _report(comparison: NetworkComparison, window: str, document: str) -> NetworkReport:
    stored = comparison.report
    windows = [each for each in WINDOWS if each in stored["windows"]]
    window = window if window in windows else windows[0]
    books = stored["windows"][window]["books"]
    return NetworkReport(
        sources=stored["sources"],
        window=window,
        windows=windows,
        document_count=stored["book_count"],
        documents=[book["name"] for book in books],
        overlaps=stored["windows"][window]["overlaps"],
        document=next((book for book in books if book["name"] == document), books[0]),
    )


class NetworksView(APIView):
    @endpoint(NetworkState, query=NetworkQuery)
    def get(self, request: Request, evaluation_id: int, gold: int) -> Response:
        """Get how the main characters and ties change from one gold standard to each other source."""
        comparison = current_networks(_gold(request, evaluation_id, gold))
        query = checked(NetworkQuery, request.query_params)
        if not comparison:
            return reply(NetworkState(None, None))
        (job,) = job_infos([comparison.job])
        if not comparison.report:
            return reply(NetworkState(job, None))
        note_sources_seen(comparison.sources, signed_in(request))
        return reply(NetworkState(job, _report(comparison, query["window"], query["document"])))

    @endpoint()
    def post(self, request: Request, evaluation_id: int, gold: int) -> Response:
        """Have a worker compare the networks, unless that is done or under way."""
        request_networks(_gold(request, evaluation_id, gold))
        return reply()
