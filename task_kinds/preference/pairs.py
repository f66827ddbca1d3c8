"""Choosing the pairs that a preference project compares."""

from collections import Counter
from itertools import combinations

from annotations.candidates.pool import candidate_rank, pool_candidates
from annotations.core.locking import locked
from annotations.core.snapshot import Snapshot
from annotations.models import Candidate, Project, Topic
from annotations.queue.draws import page_hash
from task_kinds.relevance.grades import judged_candidates

_COMPARED_PER_TOPIC = 60  # passages


def pool_pairs(project: Project, per_topic: int) -> int:
    """Pair up the passages that someone has called relevant, until each query has `per_topic` pairs."""
    assert project.source_project
    relevant: dict[Topic, list[Candidate]] = {}
    for judged in judged_candidates(Snapshot.of(project.source_project)):
        grade = judged.highest if judged.adjudicated is None else judged.adjudicated
        if grade > 0:
            relevant.setdefault(judged.candidate.topic, []).append(judged.candidate)
    with locked(project) as project:
        pairs = [pair for topic, some in relevant.items() for pair in _new_pairs(project, topic, some, per_topic)]
        return pool_candidates(project, pairs)


def _new_pairs(project: Project, topic: Topic, relevant: list[Candidate], wanted: int) -> list[Candidate]:
    """Each passage is in about as many pairs as any other. A hash says which of a pair is on the left."""
    shuffled = sorted(relevant, key=lambda each: candidate_rank(project, each))
    passages = [each.passage for each in shuffled[:_COMPARED_PER_TOPIC]]
    existing = {frozenset(pair) for pair in project.candidates.filter(topic=topic).values_list("passage", "rival")}
    times_paired = Counter(passage for pair in existing for passage in pair)
    unused = [(a, b) for a, b in combinations(passages, 2) if frozenset((a.pk, b.pk)) not in existing]
    pairs = []
    for _ in range(min(len(unused), wanted - len(existing))):
        left, right = min(unused, key=lambda pair: times_paired[pair[0].pk] + times_paired[pair[1].pk])
        unused.remove((left, right))
        times_paired.update([left.pk, right.pk])
        if page_hash(project.seed, f"side/{topic.key}/{left}/{right}") % 2 == 0:
            left, right = right, left
        pairs.append(Candidate(project=project, topic=topic, passage=left, rival=right))
    return pairs
