"""A generalization set (Foley §3.3.2.4): pages of new books, which no model learns from."""

import random

from annotations.batches.actions import neutral_batch_name, start_batch
from annotations.batches.planning import BatchRequest
from annotations.core.locking import locked
from annotations.models import Batch, BatchSource, BookSplit, DrawState, Project
from annotations.queue.draws import ChosenItem, withdraw_queued_draws
from api_base.refusals import Refusal
from corpus.texts import page_ids_of
from measures.splits import TEST
from poems.models import PoemPart
from poems.starter import starter_books

HELD_OUT = "held-out"


def hold_out_books(project: Project, books: int, pages_per_book: int, people: list[int]) -> Batch:
    """Of each book's pages in the batch, up to half are among those where poems were found, so that both kinds come."""
    with locked(project) as project:
        served = project.draws.filter(state=DrawState.SERVED).values_list("book__identifier", flat=True).distinct()
        seen = {*served, *project.split_by_book(), *starter_books(project)}
        by_name = dict(project.books.order_by("-pk").values_list("identifier", "pk"))
        free = sorted(by_name.keys() - seen)
        if len(free) < books:
            raise Refusal(f"Books that no person and no model has seen a page of: only {len(free):,}. Add more books.")
        if books >= len(by_name.keys() - project.held_out_books()):
            raise Refusal("One book must be left to learn from.")
        chance = random.Random(f"{project.seed}/{len(free)}")
        chance.shuffle(free)
        chosen = {name: by_name[name] for name in free[:books]}
        pages = []
        for book in chosen.values():
            own = list(project.pool.filter(page__in=page_ids_of(book)).order_by("rank").values_list("page", flat=True))
            found = set(PoemPart.objects.filter(poem__book=book).values_list("page", flat=True))
            likely = [page for page in own if page in found][: pages_per_book // 2]
            pages += list(dict.fromkeys(likely + own))[:pages_per_book]
        chance.shuffle(pages)
        splits = (BookSplit(project=project, book=name, split=TEST, random_only=True) for name in chosen)
        BookSplit.objects.bulk_create(splits)
        withdraw_queued_draws(project, book__identifier__in=list(chosen))
        request = BatchRequest(neutral_batch_name(project), BatchSource.LIST, people, page_ids=pages)
        return start_batch(project, request, [ChosenItem(HELD_OUT, page) for page in pages])
