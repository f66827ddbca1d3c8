from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q

from api_base.paging import in_id_order
from corpus.job_kinds import import_books
from corpus.models import Book
from jobs.actions import enqueue, waiting_job
from jobs.kinds import job_kind
from jobs.models import Job, JobState, Queue
from jobs.progress import Run
from poems.lines import book_lines
from poems.models import Poem
from poems.reprints import cluster_reprints
from poems.signals import poems_changed
from poems.storing import store_poems, store_reprints
from poetry_model.finder.features import describe_lines
from poetry_model.finder.network import Finder, starter
from poetry_model.finder.poems import group_poems

STARTER = "the starter model"
_POEMS_AT_ONCE = 2000
_POEMS_PER_SECOND_OF_PAUSE = 1000  # about six times as long as comparing them takes


def request_search(book_id: int, model: str = STARTER, file: str = "") -> None:
    arguments = {"book": book_id, "model": model, "file": file}
    with transaction.atomic():
        waiting = enqueue(find_poems, f"book:{book_id}", arguments)
        Job.objects.filter(pk=waiting.pk, state=JobState.QUEUED).update(arguments=arguments)


def request_reprints() -> None:
    """Soon, unless more poems are on their way."""
    if waiting_job(find_reprints, "poems"):  # which spares counting the poems for each book
        return
    busy = Job.objects.filter(
        Q(kind=import_books.name, finished_at=None) | Q(kind=find_poems.name, state=JobState.QUEUED)
    )
    pause = timedelta(seconds=Poem.objects.count() / _POEMS_PER_SECOND_OF_PAUSE if busy.exists() else 0)
    enqueue(find_reprints, "poems", {}, delay=pause + timedelta(seconds=1))


@job_kind("search_books", Queue.IMPORTS)
def search_books(run: Run) -> str:
    """Makes a job for each of its `books`."""
    books, model, file = (run.job.arguments[name] for name in ("books", "model", "file"))
    for done, book in enumerate(books):
        run.report(done / len(books), "Sharing out the books")
        request_search(book, model, file)
    return f"Books to search: {len(books):,}."


@job_kind("find_poems", Queue.IMPORTS, routine=True)
def find_poems(run: Run) -> str:
    """Of one book, so that any number of workers share a collection. Arguments: `book`, `model` and its `file`."""
    arguments, finder = run.job.arguments, starter()
    if arguments["file"]:
        with default_storage.open(arguments["file"]) as file:
            finder = Finder.from_bytes(file.read())
    pages = book_lines(arguments["book"])
    lines = list(pages.values())
    poems = group_poems(lines, finder.predict(describe_lines(lines))) if pages else []
    store_poems(arguments["book"], list(pages), poems, arguments["model"])
    request_reprints()
    for collection in Book.objects.filter(pk=arguments["book"]).values_list("collection", flat=True):
        poems_changed.send(Poem, collection_id=collection)
    return f"Poems found: {len(poems):,}."


@job_kind("find_reprints", Queue.IMPORTS, routine=True)
def find_reprints(run: Run) -> str:
    """Over the whole site, since a project may draw on several collections."""
    ids: list[int] = []
    total = Poem.objects.count()

    def texts() -> Iterator[str]:
        for some in in_id_order(Poem.objects.values_list("pk", "text"), _POEMS_AT_ONCE):
            run.report(min(1, len(ids) / (total + 1)) / 2, "Comparing poems")
            ids.extend(pk for pk, _ in some)
            yield from (text for _, text in some)

    firsts = cluster_reprints(texts()).tolist()
    sizes = Counter(firsts)
    store_reprints(
        {pk: ids[first] for pk, first in zip(ids, firsts, strict=True) if sizes[first] > 1}, max(ids, default=0)
    )
    return f"Poems with reprints: {sum(size > 1 for size in sizes.values()):,}."


def request_poems(book_ids: Iterable[int], model: str = STARTER, file: str = "") -> None:
    """With the finder in that stored file. What it finds replaces what a book has."""
    enqueue(search_books, "poems", {"books": list(book_ids), "model": model, "file": file})
