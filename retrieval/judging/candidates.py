"""A judging project's pool of candidates."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations

from django.db.models import QuerySet
from more_itertools import chunked

from annotations.core.locking import locked
from annotations.core.snapshot import Snapshot
from annotations.models import Candidate, Project, Topic
from annotations.projects.removal import delete_draws
from annotations.queue.draws import page_hash
from annotations.queue.pool import grow_pool, shrink_pool
from task_kinds.relevance.grades import judged_candidates

_COMPARED_PER_TOPIC = 60  # passages


def pool_candidates(project: Project, candidates: Iterable[Candidate]) -> int:
    """Those that it lacks, each at a place that a hash gives it, which shuffles them. Needs the project's lock."""
    pooled = set(project.candidates.values_list("topic", "passage", "rival"))
    wanted = {(each.topic.pk, each.passage.pk, each.rival_id): each for each in candidates}
    added = Candidate.objects.bulk_create((each for key, each in wanted.items() if key not in pooled), 1000)
    grow_pool(project, ((each.passage.page_id, each.pk, _rank(project, each)) for each in added))
    return len(added)


def _rank(project: Project, candidate: Candidate) -> int:
    return page_hash(project.seed, f"{candidate.topic.key}/{candidate.passage}/{candidate.rival or ''}")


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
    passages = [each.passage for each in sorted(relevant, key=lambda each: _rank(project, each))[:_COMPARED_PER_TOPIC]]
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


_IDS_PER_QUERY = 5000


def remove_candidates(project: Project, candidates: QuerySet[Candidate]) -> None:
    with locked(project) as project:
        for some in chunked(list(candidates.values_list("pk", flat=True)), _IDS_PER_QUERY):
            delete_draws(project.draws.filter(candidate__in=some), "A result has judgments")
            shrink_pool(project, candidate__in=some)
            project.candidates.filter(pk__in=some).delete()
        project.passages.filter(candidates=None).delete()


def remove_topic(topic: Topic) -> None:
    with locked(topic.project) as project:
        delete_draws(project.draws.filter(candidate__topic=topic), "This query has judgments")
        shrink_pool(project, candidate__topic=topic)
        topic.delete()
        project.passages.filter(candidates=None).delete()
