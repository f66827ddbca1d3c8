from collections import Counter
from collections.abc import Iterator
from datetime import timedelta

from django.core.files.storage import default_storage

from corpus.models import Poem
from corpus.poems import book_lines, store_poems, store_reprints
from jobs.actions import enqueue
from jobs.kinds import job_kind
from jobs.models import Queue
from jobs.running import Run
from poetry_model.finder.features import describe_lines
from poetry_model.finder.network import Finder, starter
from poetry_model.finder.poems import group_poems
from retrieval.reprints import cluster_reprints

_POEMS_AT_ONCE = 2000


@job_kind("find_poems", Queue.IMPORTS, routine=True)
def find_poems(run: Run) -> str:
    """Of one book, so that any number of workers share a collection. Arguments: `book`, `model` and its `file`."""
    arguments, finder = run.job.arguments, starter()
    if arguments["file"]:
        with default_storage.open(arguments["file"]) as file:
            finder = Finder.from_bytes(file.read())
    pages = book_lines(arguments["book"])
    lines = list(pages.values())
    poems = group_poems(lines, finder.mark(describe_lines(lines))) if pages else []
    store_poems(arguments["book"], list(pages), poems, arguments["model"])
    enqueue(find_reprints, "poems", {}, delay=timedelta(seconds=1))
    return f"Poems found: {len(poems):,}."


@job_kind("find_reprints", Queue.IMPORTS, routine=True)
def find_reprints(run: Run) -> str:
    """Over the whole site, since a project may draw on several collections."""
    ids: list[int] = []
    total = Poem.objects.count()

    def texts() -> Iterator[str]:
        rows = Poem.objects.order_by("pk").values_list("pk", "text")
        while some := list(rows.filter(pk__gt=ids[-1] if ids else 0)[:_POEMS_AT_ONCE]):
            run.report(min(1, len(ids) / (total + 1)) / 2, "Comparing poems")
            ids.extend(pk for pk, _ in some)
            yield from (text for _, text in some)

    firsts = cluster_reprints(texts()).tolist()
    sizes = Counter(firsts)
    store_reprints({pk: ids[first] for pk, first in zip(ids, firsts, strict=True) if sizes[first] > 1})
    return f"Poems with reprints: {sum(size > 1 for size in sizes.values()):,}."
