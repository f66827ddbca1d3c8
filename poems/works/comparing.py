"""Storing which poems are alike enough to be one work, after a comparison of reprints."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from django.db import transaction
from django.db.models import Q
from more_itertools import constrained_batches

from poems.models import Poem
from poems.works.grouping import Printing, group_printings
from poems.works.regrouping import lock_works, regroup

_POEMS_AT_ONCE = 500  # so that no transaction keeps a person's save waiting


def group_into_works(reprints: Mapping[int, int], last_compared: int, report: Callable[[float], None]) -> None:
    """`reprints` gives each reprinted poem's cluster. Poems whose id is above `last_compared` came too late for it."""
    by_cluster = defaultdict(list)
    for pk, reprint in sorted(reprints.items()):
        by_cluster[reprint].append(pk)
    grouped = Poem.objects.filter(Q(text_group__isnull=False) | Q(excerpt=True), pk__lte=last_compared)
    alone = [[pk] for pk in grouped.values_list("pk", flat=True) if pk not in reprints]
    batches = list(constrained_batches([*alone, *by_cluster.values()], _POEMS_AT_ONCE, strict=False))
    for done, clusters in enumerate(batches):
        report(done / len(batches))
        poems = Poem.objects.in_bulk([pk for cluster in clusters for pk in cluster])
        changed = []
        for cluster in clusters:
            changed += _compare([poems[pk] for pk in cluster if pk in poems])
        with transaction.atomic():
            lock_works()
            Poem.objects.bulk_update(changed, ["text_group", "run_together"], 200)
            regroup(poem.pk for poem in changed)


def _compare(cluster: list[Poem]) -> list[Poem]:
    """Set the fields that the texts decide, and return the poems in which they changed."""
    printings = [
        Printing(poem.text, poem.book_id, poem.title, embedded=poem.embedded, checked=bool(poem.checked_at))
        for poem in cluster
    ]
    changed = []
    for poem, grouped in zip(cluster, group_printings(printings), strict=True):
        text_group = cluster[grouped.first].pk if len(cluster) > 1 else None
        if (poem.text_group, poem.run_together) != (text_group, grouped.run_together):
            poem.text_group = text_group
            poem.run_together = grouped.run_together
            changed.append(poem)
    return changed
