"""Runs, and the pool that their best results make."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict

from django.db.models.functions import Length
from more_itertools import chunked

from annotations.actions.judging import pool_candidates
from annotations.actions.locking import locked
from annotations.models import Candidate, Passage, Project, RankerRun, RunResults
from api_base.refusals import Conflict, Refusal
from corpus.models import Page, Poem
from corpus.naming import find_named, is_taken
from formats.names import some
from formats.trec import Ranking
from jobs.running import Listener
from retrieval.export import boxes_on
from retrieval.models import StoredIndex, Unit
from retrieval.search.documents import IDS_AT_ONCE, ids_named, names_of
from retrieval.search.job_kinds import want_source
from retrieval.search.searching import Method, Searcher

RESULTS_KEPT = 1000  # for each query
MOST_RUNS, DEEPEST = 100, 100
_TAG = re.compile(r"\w[\w.+-]{0,99}")


def unit_of(project: Project) -> Unit:
    return Unit.PAGES if project.whole_pages else Unit.POEMS


def add_runs(project: Project, methods: Iterable[Method], depth: int) -> None:
    """A worker then searches. One that is there already can only be pooled deeper."""
    with locked(project):
        for method in methods:
            if not (run := find_named(project.runs.all(), method.tag)):
                _create_run(project, name=method.tag, method=asdict(method), depth=depth)
            elif not run.method:
                raise Conflict(f"An uploaded run is named {run.name}.")
            else:
                project.runs.filter(pk=run.pk, depth__lt=depth).update(depth=depth)


def _create_run(project: Project, **fields: object) -> RankerRun:
    if project.runs.count() >= MOST_RUNS:
        raise Refusal(f"A project may have at most {MOST_RUNS} runs.")
    return project.runs.create(**fields)


def _keep_results(run: RankerRun, found: Mapping[int, Iterable[str | None]]) -> None:
    """By topic. One that has been deleted meanwhile is passed over, as is a run."""
    with locked(run.project) as project:
        topics = set(project.topics.filter(project__runs=run).values_list("pk", flat=True)) & found.keys()
        lists = {topic: [*dict.fromkeys(filter(None, found[topic]))] for topic in topics}
        RunResults.objects.bulk_create(RunResults(run=run, topic_id=t, names=n, count=len(n)) for t, n in lists.items())


def add_uploaded_runs(project: Project, runs: dict[str, Ranking], depth: int) -> list[str]:
    """Returns notes on what was changed. A name that the project lacks refuses them all."""
    topics = dict(project.topics.values_list("key", "pk"))
    if strays := sorted({key for run in runs.values() for key in run} - topics.keys()):
        raise Refusal(f"The project has no query with the id {some(strays)}. Export its queries to see their ids.")
    named = {name for run in runs.values() for names in run.values() for name in names[:RESULTS_KEPT]}
    chiefs = {name: name for name in project.passages.values_list("name", flat=True)}
    ids = ids_named(unit_of(project), project.collections.get().pk, named - chiefs.keys())
    if strays := sorted(named - ids.keys() - chiefs.keys()):
        raise Refusal(f"The collection has no document {some(strays)}. Export its documents to see their ids.")
    by_id = _chief_names(project, ids.values())
    chiefs |= {name: by_id[each] for name, each in ids.items()}
    with locked(project):
        for tag, run in runs.items():
            if not _TAG.fullmatch(tag):
                raise Refusal(f"A run's tag has up to 100 letters, digits and . + - _, unlike {tag[:40]!r}.")
            if is_taken(project.runs.all(), tag):
                raise Conflict(f"A run is already named {tag}. Give this one another tag, or remove that one.")
            found = {topics[key]: map(chiefs.get, names[:RESULTS_KEPT]) for key, names in run.items()}
            _keep_results(_create_run(project, name=tag, depth=depth), found)
    folded = sum(chiefs[name] != name for name in named)
    cut = any(len(names) > RESULTS_KEPT for run in runs.values() for names in run.values())
    notes = [f"Reprints that now stand as their poem's fullest printing: {folded:,}."] * bool(folded)
    partial = [tag for tag, run in runs.items() if len(run) < len(topics)]
    notes += [f"With no results for some queries, which score 0: {some(partial)}."] * bool(partial)
    return notes + [f"Only the first {RESULTS_KEPT:,} results of a query are kept."] * cut


def _chief_names(project: Project, ids: Collection[int]) -> dict[int, str]:
    """Every run must name a poem by the same printing: the one that the project has already, or else the longest."""
    names = names_of(unit := unit_of(project), ids)
    if unit == Unit.PAGES:
        return names
    ranked = RunResults.objects.filter(run__project=project).values_list("names", flat=True)
    pooled = set(project.passages.values_list("name", flat=True)).union(*ranked.iterator(100))
    reprinted = Poem.objects.filter(book__collection__projects=project, reprint__isnull=False)
    for group in chunked(ids, IDS_AT_ONCE):
        clusters = dict(reprinted.filter(pk__in=group).values_list("pk", "reprint"))
        printings = reprinted.filter(reprint__in=set(clusters.values())).order_by(Length("text"), "-pk")
        rows = list(printings.values_list("pk", "reprint"))
        called = names_of(unit, [poem for poem, _ in rows])
        chiefs = {reprint: called[poem] for poem, reprint in sorted(rows, key=lambda row: called[row[0]] in pooled)}
        names |= {poem: chiefs[reprint] for poem, reprint in clusters.items()}
    return names


def fill_pool(project: Project, stored: StoredIndex, on_progress: Listener) -> int:
    """Search for each query that a run lacks, and pool every run to its depth. Returns how many candidates are new."""
    runs, refused = list(project.runs.filter(method__isnull=False)), []
    for done, run in enumerate(runs):
        lacking, found = project.topics.exclude(pk__in=run.results.values("topic")), {}
        if not lacking:
            continue
        try:
            searcher = Searcher(stored)
            method = searcher.settled(Method(**run.method))
            want_source(searcher, method)
            for number, topic in enumerate(lacking):
                on_progress((done + number / len(lacking)) / len(runs), f"Searching with {run.name}")
                found[topic.pk] = searcher.search(topic.text, method, RESULTS_KEPT).ids
        except Refusal as refusal:
            refused.append(f"{run.name}: {refusal}")
        if found:
            names = _chief_names(project, {each for ids in found.values() for each in ids})
            _keep_results(run, {topic: map(names.get, ids) for topic, ids in found.items()})
    added = _pool(project)
    if refused:
        raise Refusal(f"The other runs are pooled, but not {' '.join(refused)}")
    return added


def _pool(project: Project) -> int:
    """All at once, or the first to be judged would be one ranker's."""
    results = RunResults.objects.filter(run__project=project).values_list("topic", "names", "run__depth")
    wanted = {(topic, name) for topic, names, depth in results.iterator(100) for name in names[:depth]}
    unknown = {name for _, name in wanted} - set(project.passages.values_list("name", flat=True))
    ids = ids_named(unit_of(project), project.collections.get().pk, unknown)
    copy = _page_passage if project.whole_pages else _poem_passage
    Passage.objects.bulk_create([copy(Passage(project=project, name=name), each) for name, each in ids.items()], 200)
    with locked(project) as project:
        topics = project.topics.in_bulk()
        passages = {passage.name: passage for passage in project.passages.only("name", "page", "project")}
        known = sorted((key, name) for key, name in wanted if key in topics and name in passages)
        candidates = [Candidate(project=project, topic=topics[key], passage=passages[name]) for key, name in known]
        return pool_candidates(project, candidates)


def _page_passage(passage: Passage, page_id: int) -> Passage:
    passage.page_id, passage.text = Page.objects.values_list("pk", "text").get(pk=page_id)
    return passage


def _poem_passage(passage: Passage, poem_id: int) -> Passage:
    poem = Poem.objects.get(pk=poem_id)
    part = poem.parts.select_related("page")[0]
    sizes, (boxes,) = (part.page.width, part.page.height) * 2, boxes_on(part.page, part.lines)
    passage.page_id, passage.title, passage.text, passage.lines = part.page_id, poem.title, poem.text, part.lines
    passage.boxes = [[round(edge / size, 4) for edge, size in zip(box, sizes, strict=True)] for box in boxes]
    return passage
