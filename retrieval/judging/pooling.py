"""Runs, and the pool that their best results make."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict

from django.db.models.functions import Length

from annotations.actions.judging import pool_candidates
from annotations.actions.locking import locked
from annotations.models import Candidate, Passage, Project, RankerRun
from api_base.refusals import Conflict, Refusal
from corpus.models import Page, Poem
from formats.names import some
from formats.trec import Ranking
from retrieval.export import boxes_on
from retrieval.models import StoredIndex, Unit
from retrieval.search.documents import ids_named, in_groups, names_of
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
            if not (run := project.runs.filter(name__iexact=method.tag).first()):
                _create_run(project, name=method.tag, method=asdict(method), depth=depth)
            elif not run.method:
                raise Conflict(f"An uploaded run is named {run.name}.")
            else:
                project.runs.filter(pk=run.pk, depth__lt=depth).update(depth=depth)


def _create_run(project: Project, **fields: object) -> None:
    if project.runs.count() >= MOST_RUNS:
        raise Refusal(f"A project may have at most {MOST_RUNS} runs.")
    project.runs.create(**fields)


def add_uploaded_runs(project: Project, runs: dict[str, Ranking], depth: int) -> list[str]:
    """Returns notes on what was changed. A name that the project lacks refuses them all."""
    keys = set(project.topics.values_list("key", flat=True))
    if strays := sorted({key for run in runs.values() for key in run} - keys):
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
            if project.runs.filter(name__iexact=tag).exists():
                raise Conflict(f"A run is already named {tag}. Give this one another tag, or remove that one.")
            ranking = {key: [*dict.fromkeys(map(chiefs.get, names[:RESULTS_KEPT]))] for key, names in run.items()}
            _create_run(project, name=tag, depth=depth, ranking=ranking)
    folded = sum(chiefs[name] != name for name in named)
    cut = any(len(names) > RESULTS_KEPT for run in runs.values() for names in run.values())
    notes = [f"Reprints that now stand as their poem's fullest printing: {folded:,}."] * bool(folded)
    return notes + [f"Only the first {RESULTS_KEPT:,} results of a query are kept."] * cut


def _chief_names(project: Project, ids: Collection[int]) -> dict[int, str]:
    """Every run must name a poem by the same printing: the one that is pooled already, or else the longest."""
    names = names_of(unit := unit_of(project), ids)
    if unit == Unit.PAGES:
        return names
    pooled = set(project.passages.values_list("name", flat=True))
    reprinted = Poem.objects.filter(book__collection__projects=project, reprint__isnull=False)
    for group in in_groups(ids):
        clusters = dict(reprinted.filter(pk__in=group).values_list("pk", "reprint"))
        printings = reprinted.filter(reprint__in=set(clusters.values())).order_by(Length("text"), "-pk")
        rows = list(printings.values_list("pk", "reprint"))
        called = names_of(unit, [poem for poem, _ in rows])
        chiefs = {reprint: called[poem] for poem, reprint in sorted(rows, key=lambda row: called[row[0]] in pooled)}
        names |= {poem: chiefs[reprint] for poem, reprint in clusters.items()}
    return names


def fill_pool(project: Project, stored: StoredIndex, on_progress: Callable[[float, str], None]) -> int:
    """Search for each query that a run lacks, and pool every run to its depth. Returns how many candidates are new."""
    runs, topics = list(project.runs.all()), list(project.topics.all())
    for done, run in enumerate(runs):
        if run.method and (lacking := [topic for topic in topics if topic.key not in run.ranking]):
            searcher = Searcher(stored)
            method, found = searcher.settled(Method(**run.method)), {}
            for number, topic in enumerate(lacking):
                on_progress((done + number / len(lacking)) / len(runs), f"Searching with {run.name}")
                found[topic.key] = searcher.search(topic.text, method, RESULTS_KEPT).ids
            names = _chief_names(project, {each for ids in found.values() for each in ids})
            run.ranking |= {key: [*dict.fromkeys(filter(None, map(names.get, ids)))] for key, ids in found.items()}
            with locked(project):
                keys = set(project.topics.values_list("key", flat=True))
                project.runs.filter(pk=run.pk).update(ranking={k: v for k, v in run.ranking.items() if k in keys})
    return _pool(project, list(project.runs.all()))


def _pool(project: Project, runs: Sequence[RankerRun]) -> int:
    """All at once, or the first to be judged would be one ranker's."""
    wanted = {(key, name) for run in runs for key, names in run.ranking.items() for name in names[: run.depth]}
    unknown = {name for _, name in wanted} - set(project.passages.values_list("name", flat=True))
    ids = ids_named(unit_of(project), project.collections.get().pk, unknown)
    copy = _page_passage if project.whole_pages else _poem_passage
    Passage.objects.bulk_create([copy(Passage(project=project, name=name), each) for name, each in ids.items()], 200)
    with locked(project) as project:
        topics = {topic.key: topic for topic in project.topics.all()}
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
