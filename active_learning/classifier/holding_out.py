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
    """Put that many unseen books in the test split, and start a batch of some of their pages."""
    with locked(project) as project:
        served = project.draws.filter(state=DrawState.SERVED).values_list("book__identifier", flat=True).distinct()
        seen = {*served, *project.split_by_book(), *starter_books(project)}
        ids = dict(project.books.order_by("-pk").values_list("identifier", "pk"))
        unseen = sorted(ids.keys() - seen)
        if len(unseen) < books:
            raise Refusal(
                f"Books that no person and no model has seen a page of: only {len(unseen):,}. Add more books."
            )
        if books >= len(ids.keys() - project.held_out_books()):
            raise Refusal("One book must be left to learn from.")
        generator = random.Random(f"{project.seed}/{len(unseen)}")
        generator.shuffle(unseen)
        chosen = unseen[:books]
        pages = [page for name in chosen for page in _test_pages(project, ids[name], pages_per_book)]
        generator.shuffle(pages)
        BookSplit.objects.bulk_create(
            BookSplit(project=project, book=name, split=TEST, random_only=True) for name in chosen
        )
        withdraw_queued_draws(project, book__identifier__in=chosen)
        request = BatchRequest(neutral_batch_name(project), BatchSource.LIST, people, page_ids=pages)
        return start_batch(project, request, [ChosenItem(HELD_OUT, page) for page in pages])


def _test_pages(project: Project, book_id: int, count: int) -> list[int]:
    """Up to half are pages on which poems were found, so that the test has both positive and negative pages."""
    in_random_order = project.pool.filter(page__in=page_ids_of(book_id)).order_by("rank")
    pages = list(in_random_order.values_list("page", flat=True))
    with_poems = set(PoemPart.objects.filter(poem__book=book_id).values_list("page", flat=True))
    likely = [page for page in pages if page in with_poems][: count // 2]
    return list(dict.fromkeys(likely + pages))[:count]
