"""Giving poems their works: the groups of alike texts, then people's decisions, then ids that change the least."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping

from django.db import transaction
from more_itertools import chunked

from poems.models import Poem
from poems.reprints import letters_of
from poems.signals import works_regrouped
from poems.works.extent import Extent, find_excerpts
from poems.works.models import DecidedPrinting, DecisionKind, Work
from poems.works.overlap import Letters, shared_letters

_IDS_AT_ONCE = 5000
Poems = dict[int, Poem]
Groups = dict[int, Hashable]  # by a poem's id, a key that the poems of one work share


def lock_works() -> None:
    """A change to one work may reach any other, so they take turns. The oldest work's row stands for them all."""
    Work.objects.select_for_update(no_key=True).order_by("pk").first()


def regroup(poem_ids: Iterable[int], wanted_ids: Mapping[int, int] | None = None) -> None:
    """Bring up to date the works of these poems, and of all that are linked to them. Call it with the works locked.

    `wanted_ids` names, for a few poems, the id that their work should have.
    """
    poems, decided = _linked_to(poem_ids)
    groups: Groups = {pk: ("text", poem.text_group) if poem.text_group else pk for pk, poem in poems.items()}
    for _, printings in sorted(decided.items()):
        moved = [each.poem_id for each in printings if each.poem_id and each.moved]
        stayed = [each.poem_id for each in printings if each.poem_id and not each.moved]
        if printings[0].decision.kind == DecisionKind.JOIN:
            _join(groups, moved, stayed)
        else:
            _split(groups, set(moved) - set(stayed), set(stayed) - set(moved), poems)
    _store(poems, groups, _choose_ids(poems, groups, wanted_ids or {}))
    transaction.on_commit(lambda: works_regrouped.send(Work), robust=True)


def _linked_to(poem_ids: Iterable[int]) -> tuple[Poems, dict[int, list[DecidedPrinting]]]:
    """The poems that share a work, a group of texts or a decision with these, and the decisions' printings."""
    poems: Poems = {}
    decided: dict[int, list[DecidedPrinting]] = defaultdict(list)
    in_force = DecidedPrinting.objects.filter(decision__undone_at=None, poem__isnull=False)
    wanted = set(poem_ids)
    while wanted:
        new = list(_poems_with("pk", wanted))
        poems.update((poem.pk, poem) for poem in new)
        linked = {*_ids_with("work", {poem.work_id for poem in new})}
        linked.update(_ids_with("text_group", {poem.text_group for poem in new}))
        for some in chunked(wanted, _IDS_AT_ONCE):
            decisions = set(in_force.filter(poem__in=some).values_list("decision", flat=True)) - decided.keys()
            for printing in in_force.filter(decision__in=decisions).select_related("decision").defer("text"):
                assert printing.poem_id
                decided[printing.decision_id].append(printing)
                linked.add(printing.poem_id)
        wanted = linked - poems.keys() - wanted
    return dict(sorted(poems.items())), decided


def _poems_with(field: str, values: Collection[int]) -> Iterator[Poem]:
    for some in chunked(values, _IDS_AT_ONCE):
        yield from Poem.objects.filter(**{f"{field}__in": some})


def _ids_with(field: str, values: Collection[int | None]) -> Iterator[int]:
    for some in chunked(filter(None, values), _IDS_AT_ONCE):
        yield from Poem.objects.filter(**{f"{field}__in": some}).values_list("pk", flat=True)


def _join(groups: Groups, moved: list[int], stayed: list[int]) -> None:
    """Each side stands for the group that most of it is in, so that a stray printing cannot bring in a third work."""
    if not (moved and stayed):
        return
    source = _commonest(groups[pk] for pk in moved)
    target = _commonest(groups[pk] for pk in stayed)
    groups.update({pk: target for pk, group in groups.items() if group == source})


def _split(groups: Groups, moved: set[int], stayed: set[int], poems: Poems) -> None:
    """A printing that the person did not see goes with the side that it is most like."""
    divided = {groups[pk] for pk in stayed}
    left = {groups[pk] for pk in moved}
    members = [pk for pk, group in groups.items() if group in left]
    letters = {pk: Letters(poems[pk].text) for pk in {*members, *stayed}}

    def likeness(pk: int, side: set[int]) -> float:
        own = letters[pk]
        return max(shared_letters(own, letters[other]) / max(1, len(own), len(letters[other])) for other in side)

    new_group = object()
    for pk in members:
        if pk in stayed:
            continue
        if pk in moved or groups[pk] not in divided or likeness(pk, moved) > likeness(pk, stayed):
            groups[pk] = new_group


def _commonest(keys: Iterable[Hashable]) -> Hashable:
    return Counter(keys).most_common(1)[0][0]


def _choose_ids(poems: Poems, groups: Groups, wanted_ids: Mapping[int, int]) -> dict[Hashable, int]:
    """An id stays with most of the printings that had it. Of two such ids, a group keeps the commoner or the older."""
    counts = Counter((groups[pk], poem.work_id) for pk, poem in poems.items() if poem.work_id)
    claims = [(groups[pk], work) for pk, work in wanted_ids.items()]
    claims += sorted(counts, key=lambda claim: (-counts[claim], claim[1]))
    ids: dict[Hashable, int] = {}
    taken = set()
    for group, work in claims:
        if group not in ids and work not in taken:
            ids[group] = work
            taken.add(work)
    without = [group for group in dict.fromkeys(groups.values()) if group not in ids]
    created = Work.objects.bulk_create(Work() for _ in without)
    return ids | {group: work.pk for group, work in zip(without, created, strict=True)}


def _store(poems: Poems, groups: Groups, ids: Mapping[Hashable, int]) -> None:
    by_work: dict[int, list[Poem]] = defaultdict(list)
    for pk, poem in poems.items():
        by_work[ids[groups[pk]]].append(poem)
    changed = []
    emptied = {}
    for work, printings in by_work.items():
        for poem, excerpt in zip(printings, find_excerpts([_extent(each) for each in printings]), strict=True):
            if poem.work_id and poem.work_id not in by_work:
                emptied[poem.work_id] = Work(pk=poem.work_id, successor_id=work)
            if (poem.work_id, poem.excerpt) != (work, excerpt):
                changed.append(Poem(pk=poem.pk, work_id=work, excerpt=excerpt))
    Poem.objects.bulk_update(changed, ["work", "excerpt"], 200)
    Work.objects.bulk_update(emptied.values(), ["successor"], 200)
    for some in chunked(by_work, _IDS_AT_ONCE):
        Work.objects.filter(pk__in=some, successor__isnull=False).update(successor=None)


def _extent(poem: Poem) -> Extent:
    return Extent(
        letters=len(letters_of(poem.text)),
        book=poem.book_id,
        titled=bool(poem.title) and not poem.embedded,
        run_together=poem.run_together and not poem.checked_at,
        checked=bool(poem.checked_at),
    )
