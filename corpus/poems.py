"""Keeping the poems that a finder has found."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from django.db import transaction

from corpus.models import Book, Finding, Page, Poem, PoemPart
from formats.lines import PageLines, lines_of
from poetry_model.finder.features import PAGES_BETWEEN_HEADS
from poetry_model.finder.poems import FoundPoem

_UNREAD = PageLines([], np.zeros((0, 4)))


def book_lines(book_id: int, only_near: Collection[int] | None = None) -> dict[int, PageLines]:
    """By page, in the book's order. With `only_near`, just those pages are sure to be described as in the whole."""
    pages = Page.objects.filter(book=book_id).order_by("index")
    ids = list(pages.values_list("pk", flat=True))
    if only_near is not None:
        places, reach = np.flatnonzero(np.isin(ids, list(only_near))), PAGES_BETWEEN_HEADS
        pages = pages.filter(index__in=np.unique(places[:, None] + np.arange(-reach, reach + 1)).tolist())
    return dict.fromkeys(ids, _UNREAD) | {page.pk: lines_of(page.with_layout()) for page in pages}


@transaction.atomic
def store_poems(book_id: int, page_ids: Sequence[int], found: Sequence[FoundPoem], model: str) -> None:
    """In place of those that it had."""
    if not Book.objects.select_for_update().filter(pk=book_id).exists():
        return
    Poem.objects.filter(book=book_id).delete()
    poems = Poem.objects.bulk_create(
        Poem(book_id=book_id, number=number, title=each.title, text=each.text, score=each.score, embedded=each.embedded)
        for number, each in enumerate(found, start=1)
    )
    PoemPart.objects.bulk_create(
        PoemPart(poem=poem, page_id=page_ids[part.page], lines=part.lines, title_lines=part.title_lines)
        for poem, each in zip(poems, found, strict=True)
        for part in each.parts
    )
    Finding.objects.update_or_create(book_id=book_id, defaults={"model": model, "clustered": not poems})


@transaction.atomic
def store_reprints(reprints: Mapping[int, int], last_compared: int) -> None:
    """By poem. A poem that is left out has none."""
    before = dict(Poem.objects.filter(reprint__isnull=False).values_list("pk", "reprint"))
    changed = [pk for pk in before.keys() | reprints.keys() if before.get(pk) != reprints.get(pk)]
    Poem.objects.bulk_update([Poem(pk=pk, reprint=reprints.get(pk)) for pk in changed], ["reprint"], 200)
    later = Poem.objects.filter(pk__gt=last_compared).values("book")
    Finding.objects.filter(clustered=False).exclude(book__in=later).update(clustered=True)
