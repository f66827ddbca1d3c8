"""Keeping works and people's decisions while a book's poems are found again, cut anew or corrected."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from django.db import transaction

from poems.models import Poem, PoemPart
from poems.works.models import DecidedPrinting, LostPrinting, RememberedPrinting, Work
from poems.works.overlap import Letters, share_of_shorter, shared_letters
from poems.works.regrouping import lock_works, regroup

_FOUND_AGAIN = 0.3  # the share of the shorter text; it is low because new OCR may read a page very differently


@dataclass(eq=False)
class _Passage:
    text: str
    pages: list[int]

    @cached_property
    def letters(self) -> Letters:
        return Letters(self.text)


@dataclass(eq=False)
class _Stored(_Passage):
    poem: Poem


@contextmanager
def keeping_works(book_id: int) -> Iterator[None]:
    """Wrap any change to a book's poems, inside its transaction. Afterwards every poem has a work."""
    lock_works()
    before = _stored_poems(book_id)
    yield
    after = _stored_poems(book_id)
    gone = [each for pk, each in before.items() if pk not in after]
    added = [each for pk, each in after.items() if pk not in before]
    changed = {pk for pk in before.keys() & after.keys() if _extent_changed(before[pk].poem, after[pk].poem)}
    if gone or added:
        _pass_on_works(book_id, gone, added)
        changed.update(each.poem.pk for each in added)
        changed.update(_find_decided_printings(book_id, list(after.values())))
        bereft = Poem.objects.filter(work__in={each.poem.work_id for each in gone})
        changed.update(bereft.values_list("pk", flat=True))
    regroup(changed)


def regroup_without(book_id: int) -> None:
    """Call it just before a book is deleted. What was an excerpt beside its printings may be whole without them."""
    works = Poem.objects.filter(book=book_id).values("work")
    others = list(Poem.objects.filter(work__in=works).exclude(book=book_id).values_list("pk", flat=True))

    @transaction.atomic
    def regroup_the_others() -> None:
        lock_works()
        regroup(others)

    if others:
        transaction.on_commit(regroup_the_others)


def _extent_changed(before: Poem, after: Poem) -> bool:
    return (before.embedded, before.checked_at) != (after.embedded, after.checked_at)


def _stored_poems(book_id: int) -> dict[int, _Stored]:
    pages = defaultdict(list)
    for poem, page in PoemPart.objects.filter(poem__book=book_id).values_list("poem", "page"):
        pages[poem].append(page)
    poems = Poem.objects.filter(book=book_id).order_by("number")
    return {poem.pk: _Stored(poem.text, pages[poem.pk], poem) for poem in poems}


def _remembered(printing: RememberedPrinting) -> _Passage:
    return _Passage(printing.text, printing.pages)


def _matches(earlier: Sequence[_Passage], poems: Sequence[_Stored]) -> list[tuple[int, _Stored]]:
    """Pair each earlier passage, by its place, with the poems that have its words on its pages. The best come first."""
    on_page = defaultdict(list)
    for poem in poems:
        for page in poem.pages:
            on_page[page].append(poem)
    scored = []
    for place, passage in enumerate(earlier):
        for poem in dict.fromkeys(poem for page in passage.pages for poem in on_page[page]):
            shared = shared_letters(passage.letters, poem.letters)
            if shared >= _FOUND_AGAIN * min(len(passage.letters), len(poem.letters)):
                scored.append((shared, place, poem))
    scored.sort(key=lambda match: -match[0])
    return [(place, poem) for _, place, poem in scored]


def _pass_on_works(book_id: int, gone: list[_Stored], added: list[_Stored]) -> None:
    """Each new poem takes the work of the poem that it replaces, or else of one that was lost earlier."""
    heirs = _heirs(gone, added)
    for place, heir in heirs.items():
        heir.poem.work_id = gone[place].poem.work_id
        heir.poem.text_group = gone[place].poem.text_group

    lost = list(LostPrinting.objects.filter(book=book_id).order_by("-pk"))
    returned = _heirs([_remembered(each) for each in lost], [each for each in added if not each.poem.work_id])
    for place, heir in returned.items():
        heir.poem.work_id = lost[place].work_id
        sibling = Poem.objects.filter(work=heir.poem.work_id, text_group__isnull=False).first()
        heir.poem.text_group = sibling.text_group if sibling else None
    LostPrinting.objects.filter(pk__in=[lost[place].pk for place in returned]).delete()

    Poem.objects.bulk_update([each.poem for each in added if each.poem.work_id], ["work", "text_group"], 200)
    _remember_lost(book_id, [each for place, each in enumerate(gone) if place not in heirs], list(heirs.values()))


def _heirs(earlier: Sequence[_Passage], poems: Sequence[_Stored]) -> dict[int, _Stored]:
    """Match passages and poems one to one."""
    heirs: dict[int, _Stored] = {}
    taken = set()
    for place, poem in _matches(earlier, poems):
        if place not in heirs and poem not in taken:
            heirs[place] = poem
            taken.add(poem)
    return heirs


def _remember_lost(book_id: int, lost: list[_Stored], heirs: list[_Stored]) -> None:
    """A work whose only printing was merged into another poem leads to that poem's work."""
    LostPrinting.objects.bulk_create(
        LostPrinting(book_id=book_id, work_id=each.poem.work_id, pages=each.pages, text=each.text)
        for each in lost
        if each.poem.work_id
    )
    for place, heir in reversed(_matches(lost, heirs)):
        if work := lost[place].poem.work_id:
            Work.objects.filter(pk=work, printings=None).update(successor=heir.poem.work_id)


def _find_decided_printings(book_id: int, poems: list[_Stored]) -> set[int]:
    """Point the book's decided printings at the poems that have their words. Return the poems that this concerns.

    Where two of them have become one poem, only the longer counts, or that poem would link their two works.
    """
    printings = list(DecidedPrinting.objects.filter(book=book_id))
    passages = [_remembered(each) for each in printings]
    found: dict[int, int] = {}
    main_passages: dict[_Stored, _Passage] = {}
    for place, poem in _matches(passages, poems):
        if place in found:
            continue
        main = main_passages.setdefault(poem, passages[place])
        if main is passages[place] or share_of_shorter(main.letters, passages[place].letters) >= _FOUND_AGAIN:
            found[place] = poem.poem.pk
    for place, printing in enumerate(printings):
        printing.poem_id = found.get(place)
    DecidedPrinting.objects.bulk_update(printings, ["poem"], 200)
    partners = DecidedPrinting.objects.filter(decision__printings__book=book_id, poem__isnull=False)
    return set(partners.values_list("poem", flat=True))
