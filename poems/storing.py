"""Storing a book's poems."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import datetime

from django.db import transaction
from django.db.models import F, Max

from corpus.models import Book
from poems.models import AuthorSource, Finding, FormerPoem, Poem, PoemPart
from poems.works.keeping import keeping_works
from poetry_model.finder.poems import FoundPoem, Part

PartsByPoem = Mapping[int, list[PoemPart]]


@dataclass
class Description:
    """The fields of a poem that its lines alone do not settle."""

    title: str
    author: str
    author_source: str
    ocr_quality: float | None = None
    checked_by_id: int | None = None
    checked_at: datetime | None = None
    changed_since_check: bool = False

    @classmethod
    def of(cls, found: FoundPoem) -> "Description":
        return cls(found.title, found.author, found.author_source)


# These may change while a poem keeps its id.
_UPDATED = ["score", "embedded", *(field.name for field in fields(Description))]


@transaction.atomic
def store_poems(
    book_id: int,
    page_ids: Sequence[int],
    found: Sequence[FoundPoem],
    model: str,
    descriptions: Sequence[Description] | None = None,
) -> bool:
    """Replace the book's poems, and return whether any came or went.

    One that is found exactly as before keeps its id, and so stays in the search index.
    """
    if not Book.objects.select_for_update(no_key=True).filter(pk=book_id).exists():
        return False
    stored_parts = defaultdict(list)
    for part in PoemPart.objects.filter(poem__book=book_id):
        stored_parts[part.poem_id].append(part)
    before = {_content(poem, stored_parts[poem.pk]): poem for poem in Poem.objects.filter(book=book_id)}
    updated: list[Poem] = []
    moved: dict[int, list[int]] = defaultdict(list)  # by how much their numbers change, the poems' ids
    added: list[tuple[Poem, list[PoemPart]]] = []
    described = zip(found, descriptions or map(Description.of, found), strict=True)
    for number, (each, description) in enumerate(described, start=1):
        poem = Poem(
            book_id=book_id,
            number=number,
            text=each.text,
            score=each.score,
            embedded=each.embedded,
            **vars(description),
        )
        parts = [_part_row(poem, page_ids[part.page], part) for part in each.parts]
        same = before.pop(_content(poem, parts), None)
        if not same:
            added.append((poem, parts))
            continue
        poem.pk = same.pk
        if same.number != number:
            moved[number - same.number].append(poem.pk)
        if any(getattr(poem, name) != getattr(same, name) for name in _UPDATED):
            updated.append(poem)

    gone = list(before.values())
    with keeping_works(book_id):
        _renumber(book_id, moved, gone, len(found))
        Poem.objects.bulk_update(updated, _UPDATED, 200)
        _inherit_reprints(added, gone, stored_parts)
        Poem.objects.bulk_create(poem for poem, _ in added)
        PoemPart.objects.bulk_create(part for _, parts in added for part in parts)
        _make_former(book_id, gone, stored_parts)

    was_clustered = Finding.objects.filter(book=book_id, clustered=True).exists()
    clustered = not found or (was_clustered and not added)
    Finding.objects.update_or_create(book_id=book_id, defaults={"model": model, "clustered": clustered})
    return bool(added or gone)


def _part_row(poem: Poem, page_id: int, part: Part) -> PoemPart:
    return PoemPart(
        poem=poem, page_id=page_id, lines=part.lines, title_lines=part.title_lines, author_lines=part.author_lines
    )


def _content(poem: Poem, parts: Iterable[PoemPart]) -> Hashable:
    searched_author = "" if poem.author_source == AuthorSource.BOOK else poem.author
    lines = tuple(
        (part.page_id, tuple(part.lines), tuple(part.title_lines), tuple(part.author_lines)) for part in parts
    )
    return poem.title, searched_author, poem.text, lines


def _renumber(book_id: int, moved: Mapping[int, list[int]], gone: list[Poem], poem_count: int) -> None:
    """The old numbers move out of the way first, since no two poems may share one even for a moment."""
    stored = Poem.objects.filter(book=book_id)
    clearance = poem_count + stored.aggregate(last=Max("number", default=0))["last"]
    for ids in [*moved.values(), [poem.pk for poem in gone]]:
        stored.filter(pk__in=ids).update(number=F("number") + clearance)
    for change, ids in moved.items():
        stored.filter(pk__in=ids).update(number=F("number") - clearance + change)


def _inherit_reprints(added: list[tuple[Poem, list[PoemPart]]], gone: list[Poem], stored_parts: PartsByPoem) -> None:
    """A corrected poem stays with its other printings until they are compared again."""
    gone_at = {(part.page_id, line): poem for poem in gone for part in stored_parts[poem.pk] for line in part.lines}
    for poem, parts in added:
        middle = parts[len(parts) // 2]
        if earlier := gone_at.get((middle.page_id, middle.lines[len(middle.lines) // 2])):
            poem.reprint = earlier.reprint


def _make_former(book_id: int, poems: list[Poem], stored_parts: PartsByPoem) -> None:
    if not poems:
        return
    ids = [poem.pk for poem in poems]
    remaining = PoemPart.objects.filter(page__in={part.page_id for pk in ids for part in stored_parts[pk]}).exclude(
        poem__in=ids
    )
    poem_at = {(part.page_id, line): part.poem_id for part in remaining for line in part.lines}
    earlier = FormerPoem.objects.filter(page__book=book_id)
    formers = []
    for poem in poems:
        parts = stored_parts[poem.pk]
        lines = [(part.page_id, line) for part in parts for line in part.lines]
        shared = Counter(poem_at[line] for line in lines if line in poem_at)
        former = FormerPoem(
            id=poem.pk,
            page_id=parts[0].page_id,
            lines=parts[0].lines,
            line_count=len(lines),
            title=poem.title,
            text=poem.text,
            successor_id=max(shared, key=shared.__getitem__, default=None),
        )
        formers.append(former)

    # One former poem is enough for the same lines, however often finders go back and forth.
    places = {_place_of(former) for former in formers}
    earlier.filter(pk__in=[each.pk for each in earlier.defer("text") if _place_of(each) in places]).delete()
    successors = {former.pk: former.successor_id for former in formers}
    for replaced in set(earlier.filter(successor__in=ids).values_list("successor", flat=True)):
        earlier.filter(successor=replaced).update(successor=successors[replaced])
    FormerPoem.objects.bulk_create(formers, 200)
    Poem.objects.filter(pk__in=ids).delete()


def _place_of(former: FormerPoem) -> tuple[int, int, int]:
    return former.page_id, former.lines[0], former.line_count


@transaction.atomic
def store_reprints(reprints: Mapping[int, int], last_compared: int) -> None:
    """`reprints` gives each reprinted poem's cluster. Poems whose id is above `last_compared` came too late for it."""
    before = dict(Poem.objects.filter(reprint__isnull=False).values_list("pk", "reprint"))
    changed = [pk for pk in before.keys() | reprints.keys() if before.get(pk) != reprints.get(pk)]
    Poem.objects.bulk_update([Poem(pk=pk, reprint=reprints.get(pk)) for pk in changed], ["reprint"], 200)
    later = Poem.objects.filter(pk__gt=last_compared).values("book")
    Finding.objects.filter(clustered=False).exclude(book__in=later).update(clustered=True)
