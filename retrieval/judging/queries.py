"""Adding a relevance project's queries, removing them, and undoing an import of them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from annotations.candidates.pool import remove_topic
from annotations.core.locking import locked, refuse_while_releasing
from annotations.models import Annotation, Project, Topic
from annotations.projects.removal import tasks_with_work
from api_base.refusals import Conflict, Refusal
from corpus.naming import name_key
from formats.messages import first_few
from formats.trec import Query
from operations.recording import record
from operations.steps import Undone, kept, taken_back
from retrieval.models import RemovedQuery, RunResults

MOST_TOPICS = 1000
_LONGEST_COUNTED_KEY = 9  # digits


@dataclass
class QueryImport:
    added: list[Topic] = field(default_factory=list)
    changed: dict[int, dict[str, Any]] = field(default_factory=dict)  # by topic: its details before and after
    notes: list[str] = field(default_factory=list)


def add_queries(project: Project, queries: Sequence[tuple[int, Query]], by: User, dry_run: bool) -> QueryImport:
    """Each query comes with its line number. A known query takes the new description and category."""
    with locked(project):
        done = _add(project, queries)
        if done.changed:
            refuse_while_releasing(project)
        if dry_run:
            transaction.set_rollback(True)
        elif done.added or done.changed:
            _record(project, done, by)
    return done


def _add(project: Project, queries: Sequence[tuple[int, Query]]) -> QueryImport:
    topics = {name_key(topic.text): topic for topic in project.topics.all()}
    keys = {topic.key for topic in topics.values()}
    removed = dict(project.removed_queries.order_by("pk").values_list("key", "text"))
    free_keys = _free_keys(keys | removed.keys(), {query.key for _, query in queries})
    done = QueryImport()
    for line, query in queries:
        _check(query, line)
        if known := topics.get(name_key(query.text)):
            before = _details(known)
            _reword(known, query, line)
            if _details(known) != before and known not in done.added:
                change = done.changed.setdefault(known.pk, {"before": before})
                change["after"] = _details(known)
        elif query.key in keys:
            raise Conflict(f"Line {line}: another query has the id {query.key}.")
        elif len(topics) == MOST_TOPICS:
            raise Refusal(f"A project may have at most {MOST_TOPICS:,} queries.")
        else:
            with_key = replace(query, key=query.key or next(free_keys))
            topic = project.topics.create(**asdict(with_key))
            keys.add(topic.key)
            topics[name_key(topic.text)] = topic
            done.added.append(topic)

    if len(done.added) < len(queries):
        done.notes.append(f"There already: {len(queries) - len(done.added):,}.")
    if done.changed:
        done.notes.append(f"With a new description or category: {len(done.changed):,}.")
    reused = [
        each.key for each in done.added if each.key in removed and name_key(removed[each.key]) != name_key(each.text)
    ]
    if reused:
        done.notes.append(f"Ids that a removed query had, so that older runs may mean that one: {first_few(reused)}.")
    return done


def _free_keys(used: set[str], given: set[str]) -> Iterator[str]:
    numbers = [int(key) for key in used if key.isdecimal() and len(key) <= _LONGEST_COUNTED_KEY]
    first = 1 + max([len(used), *numbers])
    return (key for key in map(str, count(first)) if key not in given and key not in used)


def _check(query: Query, line: int) -> None:
    if not query.text:
        raise Refusal(f"Line {line}: it has no query.")
    if " " in query.key or query.key.startswith("#"):
        raise Refusal(f"Line {line}: an id cannot have a space, or begin with #.")
    for name, value in asdict(query).items():
        most = getattr(Topic, name).field.max_length
        if len(value) > most:
            raise Refusal(f"Line {line}: the {name.replace('key', 'id')} may have at most {most:,} characters.")


def _reword(topic: Topic, query: Query, line: int) -> None:
    if query.key not in ("", topic.key):
        raise Conflict(f"Line {line}: the query {query.text!r} has the id {topic.key} already.")
    if query.description not in ("", topic.description) and _is_judged(topic):
        raise Conflict(f"Line {line}: {query.text!r} has judgments, so its description cannot change.")
    topic.description = query.description or topic.description
    topic.category = query.category or topic.category
    topic.save()


def _details(topic: Topic) -> dict[str, str]:
    return {"description": topic.description, "category": topic.category}


def _is_judged(topic: Topic) -> bool:
    return Annotation.objects.filter(task__draw__candidate__topic=topic).exists()


def _record(project: Project, done: QueryImport, by: User) -> None:
    texts = project.topics.filter(pk__in=[*done.changed, *(topic.pk for topic in done.added)])
    summary = f"Imported queries: {first_few([f'“{topic.text}”' for topic in texts])}."
    operation = record(project.job_subject, "import_queries", summary, by)
    for topic_id, change in done.changed.items():
        operation.add_step("query_reworded", topic_id=topic_id, **change)
    for topic in done.added:
        operation.add_step("query_added", topic_id=topic.pk, wording=_details(topic))


def remove_query(topic: Topic) -> None:
    with locked(topic.project) as project:
        refuse_while_releasing(project)
        remove_topic(topic)
        RemovedQuery.objects.create(project=project, key=topic.key, text=topic.text)


def remove_added_query(topic_id: int, wording: dict[str, str]) -> Undone:
    """Undo the import of a query, unless it has a judgment or a draft, was reworded, or is in an uploaded run."""
    with _locked_topic(topic_id) as topic:
        if not topic:
            return Undone()
        uploaded = RunResults.objects.filter(topic=topic, run__method__isnull=True)
        worked_on = tasks_with_work().filter(draw__candidate__topic=topic)
        if worked_on.exists() or _details(topic) != wording or uploaded.exists():
            return kept("query")
        remove_query(topic)
        return taken_back("query")


def restore_wording(topic_id: int, before: dict[str, str], after: dict[str, str]) -> Undone:
    """Undo a change to a query's description and category, unless people have judged by the new description."""
    with _locked_topic(topic_id) as topic:
        if not topic:
            return Undone()
        if _details(topic) != after or (before["description"] != after["description"] and _is_judged(topic)):
            return kept("description")
        refuse_while_releasing(topic.project)
        Topic.objects.filter(pk=topic_id).update(**before)
        return taken_back("description")


@contextmanager
def _locked_topic(topic_id: int) -> Iterator[Topic | None]:
    project = Project.objects.filter(topics=topic_id).first()
    if not project:
        yield None
        return
    with locked(project):
        yield project.topics.filter(pk=topic_id).first()
