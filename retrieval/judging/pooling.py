"""Searching for a project's queries with its runs, and pooling their best results."""

from django.db.models import CharField, QuerySet, Value
from django.db.models.functions import Concat

from annotations.candidates.pool import pool_candidates
from annotations.core.locking import locked
from annotations.models import Candidate, Passage, Project, Topic
from api_base.refusals import Refusal
from jobs.models import Job
from jobs.progress import ProgressCallback
from poems.job_kinds import find_poems, find_poems_in_books, find_reprints
from retrieval.indexes.documents import names_of
from retrieval.indexes.loading import is_ready
from retrieval.indexes.updating import is_behind
from retrieval.judging.passages import copy_passages
from retrieval.judging.printings import Printings, renamed
from retrieval.judging.runs import RESULTS_KEPT, Results, store_results, unit_of, wanted_in_pool
from retrieval.models import RankerRun, StoredIndex, Unit
from retrieval.ranking import RANKERS, Need
from retrieval.search.searching import Method, Searcher, ensure_source_index


def must_wait(project: Project, stored: StoredIndex) -> bool:
    """Whether workers are still reading the collection. A run's results never change, so it must not search early."""
    searching = [run for run in project.runs.filter(method__isnull=False) if _topics_without_results(run).exists()]
    if not searching:
        return False
    if stored.unit == Unit.POEMS and _poems_are_coming(stored):
        return True
    if not Job.objects.filter(subject=stored.job_subject, finished_at=None).exists():
        return False
    by_meaning = any(RANKERS[run.method["ranker"]].needs == Need.ENCODER for run in searching)
    return by_meaning or not is_ready(stored) or is_behind(stored)


def _poems_are_coming(stored: StoredIndex) -> bool:
    books = stored.collection.books
    unfinished = Job.objects.filter(finished_at=None)
    subjects = books.annotate(job_subject=Concat(Value("book:"), "pk", output_field=CharField())).values("job_subject")
    if unfinished.filter(kind=find_poems.name, subject__in=subjects).exists():
        return True
    if unfinished.filter(kind=find_poems_in_books.name).exists():  # it soon becomes a job for each book
        return True
    return unfinished.filter(kind=find_reprints.name).exists() and books.filter(finding__clustered=False).exists()


def _topics_without_results(run: RankerRun) -> QuerySet[Topic]:
    return run.project.topics.exclude(pk__in=run.results.values("topic"))


def fill_pool(project: Project, stored: StoredIndex, on_progress: ProgressCallback) -> int:
    """Search for each query that a run lacks, and pool every run to its depth. Returns how many candidates are new."""
    runs = list(project.runs.filter(method__isnull=False))
    refused = []
    for done, run in enumerate(runs):
        topics = list(_topics_without_results(run))
        if not topics:
            continue
        found: dict[Topic, list[int]] = {}
        try:
            searcher = Searcher(stored)
            method = searcher.resolve(Method(**run.method))
            ensure_source_index(searcher, method)
            for number, topic in enumerate(topics):
                on_progress((done + number / len(topics)) / len(runs), f"Searching with {run.name}")
                found[topic] = searcher.search(topic.text, method, RESULTS_KEPT).ids
        except Refusal as refusal:
            refused.append(f"{run.name}: {refusal}")
        if found:
            store_results(run, _named(project, found))
    added = _pool(project)
    if refused:
        raise Refusal(f"The other runs are pooled, but not {' '.join(refused)}")
    return added


def _named(project: Project, found: dict[Topic, list[int]]) -> Results:
    """Turn documents' ids into names, with one name for all the printings of a poem."""
    ids = {each for ranked in found.values() for each in ranked}
    names = names_of(unit_of(project), ids)
    printings = Printings(project, [] if project.whole_pages else ids)
    results = {}
    for topic, ranked in found.items():
        own_names = [names[each] for each in ranked if each in names]
        results[topic.pk] = renamed(own_names, printings.substitutes(topic, own_names))
    return results


def _pool(project: Project) -> int:
    """Pool all the runs together. Otherwise the first results to be judged would all be one ranker's."""
    runs = list(project.runs.all())
    wanted = wanted_in_pool(runs)
    copied = set(project.passages.values_list("name", flat=True))
    copies = copy_passages(project, {name for _, name in wanted} - copied)
    with locked(project) as project:
        if list(project.runs.all()) != runs:  # an upload may have been undone meanwhile
            wanted = wanted_in_pool(project.runs.all())
        topics = project.topics.in_bulk()
        wanted = {(topic, name) for topic, name in wanted if topic in topics}
        names = {name for _, name in wanted}
        Passage.objects.bulk_create([each for each in copies if each.name in names], 200)
        passages = {passage.name: passage for passage in project.passages.only("name", "page", "project")}
        candidates = [
            Candidate(project=project, topic=topics[topic], passage=passages[name])
            for topic, name in sorted(wanted)
            if name in passages
        ]
        return pool_candidates(project, candidates)
