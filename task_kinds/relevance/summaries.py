"""A relevance project by query, as in Foley's Table 5.7."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean

from django.db.models import Count

from annotations.agreement.overlap import Overlap
from annotations.core.kind_parts import Question
from annotations.core.snapshot import Snapshot
from task_kinds.relevance.grades import Judged, judged_candidates


@dataclass
class QuerySummary:
    id: int
    key: str
    text: str
    description: str
    category: str
    pooled: int
    judged: int
    relevant_to_all: int
    relevant_to_any: int
    not_poetry: int  # to anyone
    compared: int  # judged blind by two or more
    agreement: float | None  # the share of those pairs of judgments that are the same
    merged_agreement: float | None  # with maybe and definitely as one


def query_summaries(snapshot: Snapshot) -> tuple[list[QuerySummary], QuerySummary]:
    """For each query, and for them all."""
    topics = list(snapshot.project.topics.order_by("pk"))
    # A preference project's pairs have the same topics, so candidates are counted by project.
    pool_sizes = Counter(dict(snapshot.project.candidates.values_list("topic").annotate(Count("pk"))))
    judged: dict[int, list[Judged]] = {topic.pk: [] for topic in topics}
    shared: dict[int, list[list[str]]] = {topic.pk: [] for topic in topics}
    for each in judged_candidates(snapshot):
        judged[each.candidate.topic_id].append(each)
    for item in Overlap(snapshot, Question()).items:
        shared[item.unit_id].append([answer.label for answer in item.answers.values()])
    relevant = {label.name for label in snapshot.labels.values() if label.positive}

    def summary(ids: list[int], pooled: int, *about: str) -> QuerySummary:
        grades, answers = [each for at in ids for each in judged[at]], [each for at in ids for each in shared[at]]
        merged = [["relevant" if label in relevant else label for label in labels] for labels in answers]
        key, text, description, category = about
        return QuerySummary(
            *(ids[0] if key else 0, key, text, description, category, pooled, len(grades)),
            relevant_to_all=sum(each.lowest > 0 for each in grades),
            relevant_to_any=sum(each.highest > 0 for each in grades),
            not_poetry=sum(each.lowest < 0 for each in grades),
            compared=len(answers),
            agreement=_observed(answers),
            merged_agreement=_observed(merged),
        )

    rows = [
        summary([each.pk], pool_sizes[each.pk], each.key, each.text, each.description, each.category) for each in topics
    ]
    return rows, summary(list(judged), sum(row.pooled for row in rows), "", "", "", "")


def _observed(answers: list[list[str]]) -> float | None:
    shares = [sum(n * (n - 1) for n in Counter(each).values()) / (len(each) * (len(each) - 1)) for each in answers]
    return fmean(shares) if shares else None
