"""Adding candidates to a project's pool, and taking them out."""

from collections.abc import Iterable

from django.db.models import QuerySet
from more_itertools import chunked

from annotations.core.locking import locked
from annotations.models import Candidate, Project, Topic
from annotations.projects.removal import delete_draws
from annotations.queue.draws import page_hash
from annotations.queue.pool import grow_pool, shrink_pool

_IDS_PER_QUERY = 5000


def pool_candidates(project: Project, candidates: Iterable[Candidate]) -> int:
    """Add the candidates that the pool lacks, in shuffled order, and count them. Needs the project's lock."""
    pooled = set(project.candidates.values_list("topic", "passage", "rival"))
    wanted = {(each.topic.pk, each.passage.pk, each.rival_id): each for each in candidates}
    added = Candidate.objects.bulk_create((each for key, each in wanted.items() if key not in pooled), batch_size=1000)
    grow_pool(project, ((each.passage.page_id, each.pk, candidate_rank(project, each)) for each in added))
    return len(added)


def candidate_rank(project: Project, candidate: Candidate) -> int:
    return page_hash(project.seed, f"{candidate.topic.key}/{candidate.passage}/{candidate.rival or ''}")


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
