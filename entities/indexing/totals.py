"""Counting mentions, and storing each name's totals."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, Q

from annotations.authorities.keys import words_key
from entities.indexing.authority import Authority
from entities.indexing.identities import Identity, wording_key
from entities.models import IndexedMention, Name, Total
from entities.models.index import MentionSource, PlacedBy, Sources
from jobs.pacing import let_others_write

DISTINCT = {"poems": "work", "printings": "poem", "books": "indexed"}  # the field whose different values each counts
# The one definition of each count, for the stored totals and for those that are worked out on request.
COUNTS = {
    "mentions": Count("pk"),
    **{measure: Count(field, distinct=True) for measure, field in DISTINCT.items()},
    **{f"from_{source}": Count("pk", filter=Q(source=source)) for source in MentionSource.values},
    "linked": Count("pk", filter=Q(placed_by=PlacedBy.LINK)),
}
_SEARCHED_WORDINGS = 200


def store_totals(names: Sequence[Name], authority: Authority) -> None:
    """A name that has no mentions left is deleted."""
    mentions = IndexedMention.objects.filter(name__in=names)
    wordings: dict[int, Counter[str]] = defaultdict(Counter)
    labels: dict[int, Counter[int]] = defaultdict(Counter)
    sources = set()
    rows = mentions.values_list("name", "words", "label", "source").annotate(Count("pk")).order_by("words", "label")
    for pk, words, label, source, count in rows:
        wordings[pk][words] += count
        labels[pk][label] += count
        sources.add(source)
    mentioned = [name for name in names if name.pk in wordings]
    changed = [name for name in mentioned if _describe(name, wordings[name.pk], labels[name.pk], authority)]
    totals = list(_totals({name.pk: name for name in mentioned}, sources))

    began = time.monotonic()
    with transaction.atomic():
        Total.objects.filter(name__in=names).delete()
        Total.objects.bulk_create(totals)
        for name in changed:
            name.save(update_fields=["name", "label", "known_as", "search_keys"])
        Name.objects.filter(pk__in=wordings).update(is_stale=False)
        Name.objects.filter(pk__in=[name.pk for name in names if name.pk not in wordings]).delete()
    let_others_write(began)


def known_as(authority: Authority, entity_id: int | None) -> list[str]:
    """An entity's name and then its aliases. Empty if there is no such entity."""
    entity = authority.standing.get(entity_id or 0)
    return [entity.name, *entity.aliases] if entity else []


def _describe(name: Name, wordings: Counter[str], labels: Counter[int], authority: Authority) -> bool:
    """Set the fields that follow from its mentions. Returns whether any changed."""
    before = (name.name, name.label_id, name.known_as, name.search_keys)
    key = Identity.from_text(name.identity).key
    best = max(wordings, key=lambda words: (wording_key(words) == key, not words.isupper(), wordings[words]))
    called = known_as(authority, name.entity_id) or [best]
    name.name = called[0]
    name.known_as = "\n".join(called)
    name.label_id = labels.most_common(1)[0][0]
    searched = [*called, *(words for words, _ in wordings.most_common(_SEARCHED_WORDINGS))]
    name.search_keys = "\n".join(sorted(set(map(words_key, searched))))
    return before != (name.name, name.label_id, name.known_as, name.search_keys)


def _totals(names: dict[int, Name], present_sources: set[str]) -> Iterator[Total]:
    counted: dict[frozenset[str], list[Any]] = {frozenset(): []}
    for sources in Sources:
        members = frozenset(present_sources.intersection(sources.members))
        if members not in counted:
            mentions = IndexedMention.objects.filter(name__in=names, source__in=members)
            overall = mentions.values("name_id").annotate(**COUNTS)
            by_decade = mentions.values("name_id", "decade").annotate(**COUNTS)
            counted[members] = [*overall, *by_decade]
        for row in counted[members]:
            name = names[row["name_id"]]
            yield Total(
                project_id=name.project_id, sources=sources, label_id=name.label_id, is_phrase=name.is_phrase, **row
            )
