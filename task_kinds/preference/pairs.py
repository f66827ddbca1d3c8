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
    """For a preference project: up to so many for each query, of passages that someone has called relevant."""
    assert project.source_project
    relevant: dict[Topic, list[Candidate]] = {}
    for judged in judged_candidates(Snapshot.of(project.source_project)):
        if (judged.highest if judged.adjudicated is None else judged.adjudicated) > 0:
            relevant.setdefault(judged.candidate.topic, []).append(judged.candidate)
    with locked(project) as project:
        pairs = [pair for topic, some in relevant.items() for pair in _new_pairs(project, topic, some, per_topic)]
        return pool_candidates(project, pairs)


def _new_pairs(project: Project, topic: Topic, relevant: list[Candidate], wanted: int) -> list[Candidate]:
    """Each passage is in about as many pairs as any other. A hash says which of a pair is on the left."""
    passages = [
        each.passage for each in sorted(relevant, key=lambda each: candidate_rank(project, each))[:_COMPARED_PER_TOPIC]
    ]
    made = {frozenset(pair) for pair in project.candidates.filter(topic=topic).values_list("passage", "rival")}
    met = Counter(passage for pair in made for passage in pair)
    free = [(a, b) for a, b in combinations(passages, 2) if frozenset((a.pk, b.pk)) not in made]
    pairs = []
    for _ in range(min(len(free), wanted - len(made))):
        free.remove(pair := min(free, key=lambda pair: met[pair[0].pk] + met[pair[1].pk]))
        met.update(passage.pk for passage in pair)
        left, right = pair[:: 1 if page_hash(project.seed, f"side/{topic.key}/{pair[0]}/{pair[1]}") % 2 else -1]
        pairs.append(Candidate(project=project, topic=topic, passage=left, rival=right))
    return pairs
