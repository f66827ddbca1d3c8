"""Items that are candidates: search results to be judged for a query.

A ranker is tuned on some queries and tested on others, so it is a query that lies in one split.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Max, QuerySet

from annotations.adjudication.cases import Case, cases
from annotations.core.items import Items
from annotations.core.snapshot import Snapshot
from annotations.exports.tables import Column, answer_columns
from annotations.models import Candidate, DrawState, Project, Topic
from formats.datasets import Row
from formats.markdown import markdown_table
from retrieval.models import RunResults

CANDIDATE_FIELDS = {
    "query_id": "candidate__topic__key",
    "query": "candidate__topic__text",
    "document": "candidate__passage__name",
}


class Candidates(Items):
    """A kind still has to say where its candidates come from, in `collections_for` and `set_up`."""

    pooled_pages = None
    part_sources = {}
    unit = "query"
    unit_heading = "Queries"
    unit_field = "candidate__topic"
    unit_key_field = "candidate__topic__key"
    reading_order = ("candidate__topic", "item")

    def unit_titles(self, unit_ids: Collection[int]) -> dict[int, str]:
        return {topic.pk: str(topic) for topic in Topic.objects.in_bulk(unit_ids).values()}

    def pages_by_reprint(self, project: Project) -> dict[int, set[int]]:
        """Reprints do not matter here: a poem may answer two queries without either giving the other away."""
        return {}

    def note_moment(self, project: Project) -> dict[str, Any]:
        owner = owner_of_queries(project)
        return {
            "run_depths": dict(owner.runs.values_list("name", "depth")),
            "topic": _last_id(owner.topics.all()),
            "passage": _last_id(owner.passages.all()),
            "run_results": _last_id(RunResults.objects.filter(run__project=project)),
        }

    def manifest_fields(self, project: Project, moment: Mapping[str, Any], gold_units: Collection[str]) -> Row:
        return {"runs": moment["run_depths"], "books_not_searched_for_reprints": 0}

    def describe_splits(self, manifest: Row) -> list[str]:
        return []

    def describe_sampling(self, manifest: Row) -> list[str]:
        return [
            "## How the documents were chosen",
            "They are the best results of these runs, not a random sample of the collection. A ranker that is not "
            "among them may find relevant documents that nobody judged.",
            markdown_table(["Run", "Pooled to depth"], manifest["runs"].items()),
        ]

    def title_of(self, gold_row: Row) -> str:
        return f"{gold_row['query']}: {gold_row['book']}"


def owner_of_queries(project: Project) -> Project:
    """A project that follows another uses that one's queries and passages."""
    return project.source_project or project


def candidate_columns(own: Mapping[str, Column]) -> dict[str, Column]:
    """Put the candidate's columns first. Its `query` replaces the draw's, which is empty."""
    naming = {name: Column(str, f"task__draw__{path}") for name, path in CANDIDATE_FIELDS.items()}
    others = {name: column for name, column in answer_columns(own).items() if name not in naming}
    return naming | others


def judged_cases(snapshot: Snapshot) -> Iterator[tuple[Candidate, Case]]:
    """Each candidate that has an answer, by query."""
    served = snapshot.project.draws.filter(state=DrawState.SERVED).order_by("candidate__topic", "candidate")
    related = served.select_related("candidate__topic", "candidate__passage", "candidate__rival")
    draws = {draw.pk: draw for draw in related.defer("candidate__passage__text", "candidate__rival__text")}
    for case in cases(snapshot, draws):
        if candidate := draws[case.draw_id].candidate:
            yield candidate, case


def _last_id(rows: QuerySet) -> int:
    return int(rows.aggregate(last=Max("pk", default=0))["last"])


@dataclass
class Added:
    """The reply to adding queries, runs or pairs."""

    added: int
    notes: list[str]
