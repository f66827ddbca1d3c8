"""A relevance project by query, as in Foley's Table 5.7."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from django.db.models import Count

from annotations.agreement.overlap import Overlap
from annotations.core.kind_parts import AgreementOptions
from annotations.core.snapshot import Snapshot
from annotations.models import Topic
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
    not_poetry: int  # in the view of at least one judge
    compared: int  # judged blind by two or more
    agreement: float | None  # the share of those pairs of judgments that are the same
    merged_agreement: float | None  # with maybe and definitely as one


def query_summaries(snapshot: Snapshot) -> tuple[list[QuerySummary], QuerySummary]:
    """Return a summary of each query, and one of all together."""
    topics = list(snapshot.project.topics.order_by("pk"))
    # A preference project's pairs have the same topics, so candidates are counted by project.
    pool_sizes = Counter(dict(snapshot.project.candidates.values_list("topic").annotate(Count("pk"))))
    judged: dict[int, list[Judged]] = {topic.pk: [] for topic in topics}
    shared: dict[int, list[list[str]]] = {topic.pk: [] for topic in topics}
    for each in judged_candidates(snapshot):
        judged[each.candidate.topic_id].append(each)
    for item in Overlap(snapshot, AgreementOptions()).items:
        shared[item.unit_id].append([answer.label for answer in item.answers.values()])
    relevant = {label.name for label in snapshot.labels.values() if label.positive}

    def summary(topic: Topic, topic_ids: list[int]) -> QuerySummary:
        grades = [each for topic_id in topic_ids for each in judged[topic_id]]
        answers = [each for topic_id in topic_ids for each in shared[topic_id]]
        merged = [["relevant" if label in relevant else label for label in labels] for labels in answers]
        return QuerySummary(
            id=topic.pk,
            key=topic.key,
            text=topic.text,
            description=topic.description,
            category=topic.category,
            pooled=sum(pool_sizes[topic_id] for topic_id in topic_ids),
            judged=len(grades),
            relevant_to_all=sum(each.lowest > 0 for each in grades),
            relevant_to_any=sum(each.highest > 0 for each in grades),
            not_poetry=sum(each.lowest < 0 for each in grades),
            compared=len(answers),
            agreement=_observed(answers),
            merged_agreement=_observed(merged),
        )

    blank_topic = Topic(pk=0)
    return [summary(topic, [topic.pk]) for topic in topics], summary(blank_topic, list(judged))


def _observed(answers: list[list[str]]) -> float | None:
    """For each item, the share of its pairs of judgments that agree; and then the mean over items."""
    shares = [fmean(first == second for first, second in combinations(labels, 2)) for labels in answers]
    return fmean(shares) if shares else None
