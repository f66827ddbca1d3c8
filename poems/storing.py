"""Storing the poems that a finder has found."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence

from django.db import transaction
from django.db.models import F, Max

from corpus.models import Book
from poems.models import Finding, FormerPoem, Poem, PoemPart
from poetry_model.finder.poems import FoundPoem


@transaction.atomic
def store_poems(book_id: int, page_ids: Sequence[int], found: Sequence[FoundPoem], model: str) -> None:
    """Replace the book's poems. One that is found exactly as before keeps its id, and so stays in the search index."""
    if not Book.objects.select_for_update().filter(pk=book_id).exists():
        return
    stored = Poem.objects.filter(book=book_id)
    before = {_content(poem, poem.parts.all()): poem for poem in stored.prefetch_related("parts")}
    kept: list[Poem] = []
    added: list[tuple[Poem, list[PoemPart]]] = []
    for number, each in enumerate(found, start=1):
        poem = Poem(
            book_id=book_id, number=number, title=each.title, text=each.text, score=each.score, embedded=each.embedded
        )
        parts = [
            PoemPart(poem=poem, page_id=page_ids[part.page], lines=part.lines, title_lines=part.title_lines)
            for part in each.parts
        ]
        if same := before.pop(_content(poem, parts), None):
            poem.pk = same.pk
            kept.append(poem)
        else:
            added.append((poem, parts))

    # The old numbers move out of the way, since no two poems may share one even for a moment.
    last_number = stored.aggregate(last=Max("number", default=0))["last"]
    stored.update(number=F("number") + len(found) + last_number)
    Poem.objects.bulk_update(kept, ["number", "score", "embedded"], 200)
    Poem.objects.bulk_create(poem for poem, _ in added)
    PoemPart.objects.bulk_create(part for _, parts in added for part in parts)
    _make_former(book_id, list(before.values()))

    was_clustered = Finding.objects.filter(book=book_id, clustered=True).exists()
    clustered = not found or (was_clustered and not added)
    Finding.objects.update_or_create(book_id=book_id, defaults={"model": model, "clustered": clustered})


def _content(poem: Poem, parts: Iterable[PoemPart]) -> Hashable:
    return poem.title, poem.text, tuple((part.page_id, tuple(part.lines), tuple(part.title_lines)) for part in parts)


def _make_former(book_id: int, poems: list[Poem]) -> None:
    """Turn the poems into former poems. Their parts must have been prefetched."""
    if not poems:
        return
    ids = [poem.pk for poem in poems]
    remaining = PoemPart.objects.filter(poem__book=book_id).exclude(poem__in=ids)
    poem_at = {(part.page_id, line): part.poem_id for part in remaining for line in part.lines}
    earlier = FormerPoem.objects.filter(page__book=book_id)
    by_place = {(each.page_id, each.lines[0], each.line_count): each.pk for each in earlier.defer("text")}
    for poem in poems:
        parts = list(poem.parts.all())
        lines = [(part.page_id, line) for part in parts for line in part.lines]
        shared = Counter(poem_at[line] for line in lines if line in poem_at)
        successor = max(shared, key=shared.__getitem__, default=None)
        # One former poem is enough for the same lines, however often finders go back and forth.
        if duplicate := by_place.get((*lines[0], len(lines))):
            earlier.filter(pk=duplicate).delete()
        earlier.filter(successor=poem).update(successor=successor)
        FormerPoem.objects.create(
            id=poem.pk,
            page_id=parts[0].page_id,
            lines=parts[0].lines,
            line_count=len(lines),
            title=poem.title,
            text=poem.text,
            successor_id=successor,
        )
    Poem.objects.filter(pk__in=ids).delete()


@transaction.atomic
def store_reprints(reprints: Mapping[int, int], last_compared: int) -> None:
    """`reprints` gives each reprinted poem's cluster. Poems whose id is above `last_compared` came too late for it."""
    before = dict(Poem.objects.filter(reprint__isnull=False).values_list("pk", "reprint"))
    changed = [pk for pk in before.keys() | reprints.keys() if before.get(pk) != reprints.get(pk)]
    Poem.objects.bulk_update([Poem(pk=pk, reprint=reprints.get(pk)) for pk in changed], ["reprint"], 200)
    later = Poem.objects.filter(pk__gt=last_compared).values("book")
    Finding.objects.filter(clustered=False).exclude(book__in=later).update(clustered=True)
