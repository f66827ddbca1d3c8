"""The routes for the details of one cell of an evaluation's grid, and for exports."""

from dataclasses import dataclass
from typing import Any

from django.http import Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api_base.refusals import Conflict, Refusal
from api_base.views import FileView, checked, download, endpoint, id_field, reply, signed_in
from corpus.api.library import PagingQuery
from evaluation.access import evaluation_for, note_sources_seen
from evaluation.job_kinds import request_scores
from evaluation.models import Cell, Part
from evaluation.scoring import unscored_pairs
from formats.grids import GRID_FORMATS
from measures.aligned_texts import Coverage
from measures.detail_scores import DetailScores
from measures.difference_table import difference_lines
from measures.differences import KINDS, Pattern, SpanDifference
from measures.score_grids import GRID_FIGURES, auc_grid, match_grid
from measures.scoring import MEASURES, PairedTest, Scorecard, ScoreRow, paired_test
from measures.token_aucs import AUC, TokenAucs

_MOST_LISTED = 200


class MeasureQuery(serializers.Serializer):
    measure = serializers.ChoiceField(list(MEASURES), default="exact")


class GridQuery(MeasureQuery):
    figure = serializers.ChoiceField(GRID_FIGURES, default="f1")


class PairQuery(MeasureQuery):
    first = id_field(help_text="The id of a run.")
    second = id_field(help_text="The id of the run to compare it with.")


class DifferenceFilter(MeasureQuery):
    kind = serializers.ChoiceField(KINDS, allow_blank=True, default="")
    pattern = serializers.CharField(max_length=500, allow_blank=True, default="")
    side = serializers.CharField(max_length=10, allow_blank=True, default="")
    document = serializers.CharField(max_length=1000, allow_blank=True, default="")
    label = serializers.CharField(max_length=200, allow_blank=True, default="")  # type: ignore[assignment]


class DifferenceQuery(DifferenceFilter, PagingQuery):
    pass


@dataclass
class CellReport:
    card: Scorecard  # with at most 200 documents
    documents: int
    coverage: Coverage  # with the 200 longest stretches that were not aligned
    patterns: list[Pattern]  # of the errors that the measure counts
    kinds: dict[str, int]
    details: DetailScores | None  # null unless both sides have links, attributes or relations


@dataclass
class SpanDifferences:
    total: int
    differences: list[SpanDifference]


@dataclass
class GoldTest:
    gold: int
    test: PairedTest


def _cell(request: Request, evaluation_id: int, gold: int, other: int, field: str) -> Cell:
    cells = evaluation_for(request, evaluation_id).cells.only("refusal", field)
    cell = get_object_or_404(cells, gold=gold, other=other)
    if cell.refusal:
        raise Refusal(cell.refusal)
    note_sources_seen([gold, other], signed_in(request))
    return cell


def _matching(cell: Cell, query: dict[str, Any]) -> list[Any]:
    if query["measure"] not in cell.differences:
        request_scores(cell.gold.evaluation)
        raise Conflict("A worker is still listing the errors by this measure. Try again in a moment.")
    wanted = {key: query[key] for key in ("kind", "pattern", "side", "document") if query[key]}
    found = [each for each in cell.differences[query["measure"]] if wanted.items() <= each.items()]
    if query["label"]:
        found = [each for each in found if query["label"] in _labels_of(each)]
    return found


def _labels_of(difference: dict[str, Any]) -> list[str]:
    return [span["label"] for span in (difference["gold"], difference["predicted"]) if span]


class CellReportView(APIView):
    @endpoint(CellReport, query=MeasureQuery)
    def get(self, request: Request, evaluation_id: int, gold: int, other: int) -> Response:
        """Get the scores of a run, or of another gold standard, against one gold standard."""
        report = _cell(request, evaluation_id, gold, other, "report").report
        measure = checked(MeasureQuery, request.query_params)["measure"]
        card = report["cards"][measure]
        documents = len(card["documents"])
        card["documents"] = card["documents"][:_MOST_LISTED]
        coverage = report["coverage"]
        coverage["unaligned"] = sorted(coverage["unaligned"], key=lambda each: -each["characters"])[:_MOST_LISTED]
        patterns = report["patterns"].get(measure, [])
        kinds = report["kinds"].get(measure, {})
        return reply(CellReport(card, documents, coverage, patterns, kinds, report.get("details")))


class DifferencesView(APIView):
    @endpoint(SpanDifferences, query=DifferenceQuery)
    def get(self, request: Request, evaluation_id: int, gold: int, other: int) -> Response:
        """List the errors that a measure counts in one cell, in reading order."""
        cell = _cell(request, evaluation_id, gold, other, "differences")
        query = checked(DifferenceQuery, request.query_params)
        found = _matching(cell, query)
        return reply(SpanDifferences(len(found), found[query["offset"] :][: query["limit"]]))


class DifferenceExportView(FileView):
    @extend_schema(parameters=[DifferenceFilter], responses={(200, "text/csv"): bytes})
    def get(self, request: Request, evaluation_id: int, gold: int, other: int) -> StreamingHttpResponse:
        """Download the errors of one cell, as CSV."""
        cell = _cell(request, evaluation_id, gold, other, "differences")
        found = _matching(cell, checked(DifferenceFilter, request.query_params))
        return download(difference_lines(found), "differences.csv")


class PairedTestsView(APIView):
    @endpoint(GoldTest, query=PairQuery, many=True)
    def get(self, request: Request, evaluation_id: int) -> Response:
        """Test whether two runs differ significantly, on each gold standard that both were scored against."""
        cells = evaluation_for(request, evaluation_id).cells
        query = checked(PairQuery, request.query_params)
        scored = cells.filter(refusal="").order_by("gold").values_list("gold", "counts")
        first = dict(scored.filter(other=query["first"]))
        second = dict(scored.filter(other=query["second"]))
        measure = query["measure"]
        tests = {gold: paired_test(first[gold][measure], second[gold][measure]) for gold in first if gold in second}
        return reply([GoldTest(gold, test) for gold, test in tests.items() if test])


class GridExportView(FileView):
    @extend_schema(parameters=[GridQuery], responses={(200, "application/octet-stream"): bytes})
    def get(self, request: Request, evaluation_id: int, ending: str) -> StreamingHttpResponse:
        """Download the grid of scores as CSV (`csv`), Markdown (`md`) or LaTeX (`tex`)."""
        evaluation = evaluation_for(request, evaluation_id)
        query = checked(GridQuery, request.query_params)
        if ending not in GRID_FORMATS:
            raise Http404
        if unscored_pairs(evaluation):
            raise Refusal("Some cells are still being scored.")
        scored = evaluation.cells.filter(refusal="", other__part=Part.RUN)
        rows = scored.values("gold__name", "other__name", "totals", "warnings", "aucs")
        cells = {(row["gold__name"], row["other__name"]): row for row in rows}
        ready = evaluation.sources.exclude(file="")
        golds = [source.name for source in ready.filter(part=Part.GOLD)]
        runs = [source.name for source in ready.filter(part=Part.RUN)]
        warned = {place for place, cell in cells.items() if cell["warnings"]}
        if query["figure"] == AUC:
            aucs = {place: TokenAucs.from_json(cell["aucs"]) for place, cell in cells.items() if cell["aucs"]}
            grid = auc_grid(golds, runs, aucs, warned)
        else:
            totals = {place: ScoreRow(**cell["totals"][query["measure"]]) for place, cell in cells.items()}
            grid = match_grid(query["measure"], query["figure"], golds, runs, totals, warned)
        return download([GRID_FORMATS[ending](grid)], f"grid.{ending}")
