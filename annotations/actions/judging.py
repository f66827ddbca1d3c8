"""A judging project's queries, and its pool of candidates."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from itertools import combinations, count

from annotations.actions.draws import page_hash
from annotations.actions.locking import locked
from annotations.actions.pool import grow_pool
from annotations.models import Annotation, Candidate, Project, Topic
from annotations.reports.grades import judged_candidates
from annotations.reports.snapshot import Snapshot
from api_base.refusals import Conflict, Refusal
from corpus.naming import name_key
from formats.trec import Query

MOST_TOPICS = 1000
_COMPARED_PER_TOPIC = 60  # passages


def add_topics(project: Project, queries: Sequence[tuple[int, Query]]) -> int:
    """Each has its line. One that the project has already takes the new description. Returns how many are new."""
    with locked(project):
        topics = {name_key(topic.text): topic for topic in project.topics.all()}
        before, keys = len(topics), {topic.key for topic in topics.values()}
        named = keys | {query.key for _, query in queries}
        free_keys = (key for key in map(str, count(1 + len(keys))) if key not in named)
        for line, query in queries:
            _check(query, line)
            if known := topics.get(name_key(query.text)):
                if query.key not in ("", known.key):
                    raise Conflict(f"Line {line}: the query {query.text!r} has the id {known.key} already.")
                if query.description not in ("", known.description) and _is_judged(known):
                    raise Conflict(f"Line {line}: {query.text!r} has judgments, so its description cannot change.")
                known.description, known.category = (
                    query.description or known.description,
                    query.category or known.category,
                )
                known.save()
            elif query.key in keys:
                raise Conflict(f"Line {line}: another query has the id {query.key}.")
            elif len(topics) == MOST_TOPICS:
                raise Refusal(f"A project may have at most {MOST_TOPICS:,} queries.")
            else:
                keys.add(key := query.key or next(free_keys))
                topics[name_key(query.text)] = project.topics.create(**asdict(replace(query, key=key)))
        return len(topics) - before


def _is_judged(topic: Topic) -> bool:
    return Annotation.objects.filter(task__draw__candidate__topic=topic).exists()


def _check(query: Query, line: int) -> None:
    if not query.text:
        raise Refusal(f"Line {line}: it has no query.")
    if " " in query.key or query.key.startswith("#"):
        raise Refusal(f"Line {line}: an id cannot have a space, or begin with #.")
    for field, value in asdict(query).items():
        if len(value) > (most := getattr(Topic, field).field.max_length):
            raise Refusal(f"Line {line}: the {field.replace('key', 'id')} may have at most {most:,} characters.")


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
