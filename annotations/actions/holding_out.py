"""A generalization set (Foley §3.3.2.4): pages of new books, which no model learns from."""

import random

from annotations.actions.batches import plain_batch_name, start_batch
from annotations.actions.draws import Choice, withdraw_queued_draws
from annotations.actions.locking import locked
from annotations.batching.planning import BatchRequest
from annotations.models import Batch, BatchSource, DrawState, Project
from api_base.refusals import Refusal
from corpus.models import PoemPart
from corpus.texts import page_ids_of
from poetry_model.finder.network import starter

HELD_OUT = "held-out"


def hold_out_books(project: Project, books: int, pages_per_book: int, people: list[int]) -> Batch:
    """Of each book's pages in the batch, up to half are among those where poems were found, so that both kinds come."""
    with locked(project) as project:
        seen = {*project.draws.filter(state=DrawState.SERVED).values_list("book__identifier", flat=True).distinct()}
        seen |= {*project.held_out.values_list("identifier", flat=True), *project.splits.values_list("book", flat=True)}
        by_name = dict(project.books.order_by("-pk").values_list("identifier", "pk"))
        if len(free := sorted(by_name.keys() - seen)) < books:
            raise Refusal(f"Books that nobody has seen a page of: only {len(free):,}.")
        if books + project.held_out.count() >= len(by_name):
            raise Refusal("One book must be left to learn from.")
        chance, pages = random.Random(f"{project.seed}/{len(free)}"), []
        chance.shuffle(free)
        free.sort(key=set(starter().card["books"]).__contains__)  # those that the starter learned from come last
        for book in (chosen := [by_name[name] for name in free[:books]]):
            own = list(project.pool.filter(page__in=page_ids_of(book)).order_by("rank").values_list("page", flat=True))
            found = set(PoemPart.objects.filter(poem__book=book).values_list("page", flat=True))
            likely = [page for page in own if page in found][: pages_per_book // 2]
            pages += list(dict.fromkeys(likely + own))[:pages_per_book]
        chance.shuffle(pages)
        project.held_out.add(*chosen)
        withdraw_queued_draws(project, book__in=project.held_out_ids)
        request = BatchRequest(plain_batch_name(project), BatchSource.LIST, people, page_ids=pages)
        return start_batch(project, request, [Choice(HELD_OUT, page) for page in pages])
