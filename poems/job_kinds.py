"""The jobs that find the poems in books, and group their reprints."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q

from annotations.models import Project
from annotations.queue.pool import follow_parts
from api_base.paging import in_id_order
from corpus.job_kinds import import_books
from corpus.models import Page
from jobs.actions import enqueue, waiting_job
from jobs.kinds import job_kind
from jobs.models import Job, JobState, Queue
from jobs.progress import Run
from poems.corrections.finder_roles import found_rows, store_found_roles
from poems.lines import page_lines
from poems.models import Poem
from poems.reprints import cluster_reprints
from poems.storing import store_reprints
from poems.works.comparing import group_into_works
from poetry_model.finder.network import Finder, starter
from poetry_model.finder.role_prediction import predict_roles

STARTER = "the starter model"
_POEMS_AT_ONCE = 2000
_POEMS_PER_SECOND_OF_PAUSE = 1000  # the pause is about six times as long as comparing the poems takes
_PAUSE_BEFORE_FOLLOWING = timedelta(seconds=10)  # so that a run of corrections starts only one job


def request_finding(book_id: int, model: str = STARTER, file: str = "") -> None:
    """If the book has a job waiting already, that job takes this finder."""
    arguments = {"book": book_id, "model": model, "file": file}
    with transaction.atomic():
        waiting = enqueue(find_poems, f"book:{book_id}", arguments)
        Job.objects.filter(pk=waiting.pk, state=JobState.QUEUED).update(arguments=arguments)


def request_finding_in_books(book_ids: Iterable[int], model: str = STARTER, file: str = "") -> None:
    """Replace the books' poems with those that the finder in the stored `file` finds."""
    enqueue(find_poems_in_books, "poems", {"books": list(book_ids), "model": model, "file": file})


def request_reprints() -> None:
    """Queue the grouping of reprints. While more poems are on their way it waits, so as not to run for every book."""
    if waiting_job(find_reprints, "poems"):  # checked first, to avoid counting all poems after every book
        return
    busy = Job.objects.filter(
        Q(kind=import_books.name, finished_at=None) | Q(kind=find_poems.name, state=JobState.QUEUED)
    )
    pause = Poem.objects.count() / _POEMS_PER_SECOND_OF_PAUSE if busy.exists() else 0
    enqueue(find_reprints, "poems", {}, delay=timedelta(seconds=1 + pause))


def request_following(project: Project) -> None:
    enqueue(follow_poems, project.job_subject, {"project": project.pk}, delay=_PAUSE_BEFORE_FOLLOWING)


@job_kind("follow_poems", Queue.IMPORTS, routine=True)
def follow_poems(run: Run) -> str:
    """Brings the pool of a `project` up to date with the poems of all its books."""
    project = Project.objects.get(pk=run.job.arguments["project"])
    books = list(project.books.order_by("pk"))
    for done, book in enumerate(books):
        run.report(done / len(books), "Looking for poems that have come or gone")
        follow_parts(project, book)
    return f"Books looked through: {len(books):,}."


@job_kind("search_books", Queue.IMPORTS)
def find_poems_in_books(run: Run) -> str:
    """Queues a job for each book, so that workers can share a collection. Arguments: `books`, `model` and `file`."""
    arguments = run.job.arguments
    books = arguments["books"]
    for done, book in enumerate(books):
        run.report(done / len(books), "Sharing out the books")
        request_finding(book, arguments["model"], arguments["file"])
    return f"Books to search: {len(books):,}."


@job_kind("find_poems", Queue.IMPORTS, routine=True)
def find_poems(run: Run) -> str:
    """Arguments: `book`, the name of the `model`, and its `file`, which is empty for the starter."""
    arguments = run.job.arguments
    finder = _load_finder(arguments["file"])
    book = arguments["book"]
    pages = list(Page.objects.filter(book=book).order_by("index"))
    roles = predict_roles([page_lines(page) for page in pages], finder)
    store_found_roles(book, found_rows(pages, roles), arguments["model"], arguments["file"])
    request_reprints()
    return f"Poems found: {Poem.objects.filter(book=book).count():,}."


def _load_finder(stored_name: str) -> Finder:
    if not stored_name:
        return starter()
    with default_storage.open(stored_name) as file:
        return Finder.from_bytes(file.read())


@job_kind("find_reprints", Queue.IMPORTS, routine=True)
def find_reprints(run: Run) -> str:
    """Compares all the poems of the site, since a project may use several collections."""
    ids: list[int] = []
    total = Poem.objects.count()

    def texts() -> Iterator[str]:
        for some in in_id_order(Poem.objects.values_list("pk", "text"), _POEMS_AT_ONCE):
            run.report(min(1, len(ids) / (total + 1)) / 2, "Comparing poems")
            ids.extend(pk for pk, _ in some)
            yield from (text for _, text in some)

    firsts = cluster_reprints(texts()).tolist()
    sizes = Counter(firsts)
    reprints = {pk: ids[first] for pk, first in zip(ids, firsts, strict=True) if sizes[first] > 1}
    last_compared = max(ids, default=0)
    group_into_works(reprints, last_compared, lambda share: run.report((1 + share) / 2, "Grouping poems into works"))
    store_reprints(reprints, last_compared)
    return f"Poems with reprints: {sum(size > 1 for size in sizes.values()):,}."
