"""A generalization set (Foley §3.3.2.4): pages of new books, which no model learns from."""

import random

from annotations.actions.batches import free_batch_name, start_batch
from annotations.actions.draws import Choice
from annotations.actions.locking import locked
from annotations.batching.planning import BatchRequest
from annotations.models import Batch, BatchSource, DrawState, Project
from api_base.refusals import Refusal
from corpus.models import PoemPart

HELD_OUT = "held-out"


def hold_out_books(project: Project, books: int, pages_per_book: int, people: list[int]) -> Batch:
    """Of each book's pages in the batch, up to half are among those where poems were found, so that both kinds come."""
    with locked(project) as project:
        unseen = project.books.exclude(pk__in=project.draws.filter(state=DrawState.SERVED).values("book"))
        unseen = unseen.exclude(pk__in=project.held_out.all()).exclude(identifier__in=project.splits.values("book"))
        free = list(unseen.order_by("pk").values_list("pk", flat=True))
        if len(free) < books or books + project.held_out.count() >= project.books.count():
            raise Refusal(f"Books that nobody has seen a page of: {len(free):,}. One book must be left to learn from.")
        chance, pages = random.Random(f"{project.seed}/{len(free)}"), []
        for book in (chosen := chance.sample(free, books)):
            own = list(project.pool.filter(page__book=book).order_by("rank").values_list("page", flat=True))
            found = set(PoemPart.objects.filter(poem__book=book).values_list("page", flat=True))
            likely = [page for page in own if page in found][: pages_per_book // 2]
            pages += list(dict.fromkeys(likely + own))[:pages_per_book]
        chance.shuffle(pages)
        project.held_out.add(*chosen)
        request = BatchRequest(free_batch_name(project, "New books"), BatchSource.LIST, people, page_ids=pages)
        return start_batch(project, request, [Choice(HELD_OUT, page) for page in pages])
