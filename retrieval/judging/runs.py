"""Adding a relevance project's runs, removing them, and undoing an upload."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict
from itertools import chain

from django.contrib.auth.models import User
from django.db.models import Exists, Max, OuterRef

from annotations.candidates.pool import remove_candidates
from annotations.core.locking import locked, refuse_while_releasing
from annotations.models import Project
from annotations.projects.removal import tasks_with_work
from api_base.refusals import Conflict, Refusal
from corpus.naming import find_named, name_key
from formats.messages import first_few
from formats.trec import Ranking
from operations.recording import record
from operations.steps import Undone
from retrieval.indexes.documents import former_poems_named, ids_named
from retrieval.judging.printings import Printings, renamed
from retrieval.models import RankerRun, RunResults, Unit
from retrieval.search.searching import Method

RESULTS_KEPT = 1000  # for each query
MOST_RUNS = 100
DEEPEST = 100
_TAG = re.compile(r"\w[\w.+-]{0,99}")

Results = dict[int, list[str]]  # by topic, the documents' names


def unit_of(project: Project) -> Unit:
    return Unit.PAGES if project.whole_pages else Unit.POEMS


def add_runs(project: Project, methods: Iterable[Method], depth: int) -> None:
    """Add a run for each method, for a worker to fill. A run that exists already can only be made deeper."""
    with locked(project):
        for method in methods:
            run = find_named(project.runs.all(), method.tag)
            if not run:
                _check_room(project, 1)
                project.runs.create(name=method.tag, method=asdict(method), depth=depth)
            elif not run.method:
                raise Conflict(f"An uploaded run is named {run.name}.")
            else:
                project.runs.filter(pk=run.pk, depth__lt=depth).update(depth=depth)


def _check_room(project: Project, new_runs: int) -> None:
    if project.runs.count() + new_runs > MOST_RUNS:
        raise Refusal(f"A project may have at most {MOST_RUNS} runs.")


def store_results(run: RankerRun, results: Results) -> None:
    """Results are dropped if their topic or their run has been deleted meanwhile."""
    with locked(run.project) as project:
        topics = project.topics.filter(project__runs=run, pk__in=results).values_list("pk", flat=True)
        RunResults.objects.bulk_create(
            RunResults(run=run, topic_id=topic, names=results[topic], count=len(results[topic])) for topic in topics
        )


def wanted_in_pool(runs: Iterable[RankerRun]) -> set[tuple[int, str]]:
    """Pairs of a topic's id and a document's name, down to each run's depth."""
    results = RunResults.objects.filter(run__in=runs).values_list("topic", "names", "run__depth")
    return {(topic, name) for topic, names, depth in results.iterator(100) for name in names[:depth]}


def add_uploaded_runs(project: Project, runs: Mapping[str, Ranking], depth: int, by: User, dry_run: bool) -> list[str]:
    """Returns notes for the uploader. If any query or document is unknown, all the runs are refused."""
    _check_tags(project, runs)
    topics = {topic.key: topic for topic in project.topics.all()}
    if unknown := sorted({key for run in runs.values() for key in run} - topics.keys()):
        raise Refusal(
            f"The project has no query with the id {first_few(unknown)}. Export its queries to see their ids."
        )
    kept = {tag: {key: names[:RESULTS_KEPT] for key, names in run.items()} for tag, run in runs.items()}
    printings = _printings_named(project, {name for run in kept.values() for names in run.values() for name in names})

    results: dict[str, Results] = {tag: {} for tag in kept}
    reprints: set[str] = set()
    for key, topic in topics.items():
        lists = {tag: run[key] for tag, run in kept.items() if key in run}
        substitutes = printings.substitutes(topic, dict.fromkeys(chain.from_iterable(lists.values())))
        reprints.update(substitutes)
        for tag, names in lists.items():
            results[tag][topic.pk] = renamed(names, substitutes)

    notes = _notes(runs, len(topics), len(reprints))
    if dry_run:
        return [*_preview(project, results, depth), *notes]
    with locked(project):
        _check_tags(project, runs)
        operation = record(project.job_subject, "import_runs", f"Uploaded runs: {first_few(list(runs))}.", by)
        last_candidate = project.candidates.aggregate(last=Max("pk", default=0))["last"]
        for tag, by_topic in results.items():
            run = project.runs.create(name=tag, depth=depth)
            store_results(run, by_topic)
            operation.add_step("run_uploaded", run_id=run.pk, last_candidate=last_candidate)
    return notes


def _check_tags(project: Project, tags: Collection[str]) -> None:
    _check_room(project, len(tags))
    taken = set(map(name_key, project.runs.values_list("name", flat=True)))
    for tag in tags:
        if not _TAG.fullmatch(tag):
            raise Refusal(f"A run's tag has up to 100 letters, digits and . + - _, unlike {tag[:40]!r}.")
        if name_key(tag) in taken:
            raise Conflict(f"A run is already named {tag}. Give this one another tag, or remove that one.")
        taken.add(name_key(tag))


def _printings_named(project: Project, names: set[str]) -> Printings:
    """Refuses a name unless it is of a document that the collection has now, or once had."""
    collection_id = project.collections.get().pk
    ids = ids_named(unit_of(project), collection_id, names)
    unknown = names - ids.keys() - set(project.passages.values_list("name", flat=True))
    if not project.whole_pages:
        unknown -= former_poems_named(collection_id, unknown).keys()
    if unknown:
        raise Refusal(
            f"The collection has no document {first_few(sorted(unknown))}. Export its documents to see their ids."
        )
    return Printings(project, [] if project.whole_pages else ids.values())


def _notes(runs: Mapping[str, Ranking], topic_count: int, reprints: int) -> list[str]:
    notes = []
    if reprints:
        notes.append(f"Reprints that stand as an earlier result of their query: {reprints:,}.")
    if partial := [tag for tag, run in runs.items() if len(run) < topic_count]:
        notes.append(f"With no results for some queries, which score 0: {first_few(partial)}.")
    if any(len(names) > RESULTS_KEPT for run in runs.values() for names in run.values()):
        notes.append(f"Only the first {RESULTS_KEPT:,} results of a query are kept.")
    return notes


def _preview(project: Project, results: dict[str, Results], depth: int) -> list[str]:
    wanted = {(topic, name) for run in results.values() for topic, names in run.items() for name in names[:depth]}
    new = wanted - set(project.candidates.values_list("topic", "passage__name"))
    return [f"Tags: {first_few(list(results))}.", f"New results to judge: {len(new):,}."]


def remove_run(run: RankerRun) -> None:
    """The results that it brought to the pool stay there."""
    with locked(run.project) as project:
        refuse_while_releasing(project)
        run.delete()


def remove_uploaded_run(run_id: int, last_candidate: int) -> Undone:
    """Undo an upload: remove the run, and the candidates that it alone brought, unless someone has worked on them."""
    undone = Undone()
    run = RankerRun.objects.filter(pk=run_id).first()
    if not run:
        return undone
    with locked(run.project) as project:
        only_in_this_run = wanted_in_pool([run]) - wanted_in_pool(project.runs.exclude(pk=run_id))
        work = tasks_with_work().filter(draw__candidate=OuterRef("pk"))
        later = project.candidates.filter(pk__gt=last_candidate).annotate(has_work=Exists(work))
        unjudged = []
        for candidate_id, topic, name, has_work in later.values_list("pk", "topic", "passage__name", "has_work"):
            if (topic, name) in only_in_this_run and has_work:
                undone.kept["result"] += 1
            elif (topic, name) in only_in_this_run:
                unjudged.append(candidate_id)
        remove_run(run)
        remove_candidates(project, project.candidates.filter(pk__in=unjudged))
    undone.taken_back.update(run=1, result=len(unjudged))
    return undone
