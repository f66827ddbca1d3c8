"""Finding entities by words that OCR may have damaged."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache

from rapidfuzz import fuzz, process

from annotations.models import Entity, Project

_LEAST_LIKENESS = 70  # of 100
_MOST_WORDS = 8
_MOST_SPELLINGS = 20


class WordIndex:
    def __init__(self, rows: Iterable[tuple[int, str]]) -> None:
        """Each row is an entity's id and its `name_keys`."""
        self._entities: dict[str, list[int]] = defaultdict(list)
        self._lengths: dict[int, int] = {}
        for entity, keys in rows:
            self._lengths[entity] = len(keys)
            for word in set(keys.split()):
                self._entities[word].append(entity)
        self._words = sorted(self._entities)

    def closest(self, key: str, limit: int) -> list[int]:
        """The entities that have most of these words, or words like them. Shorter names come first."""
        scores: Counter[int] = Counter()
        for word in key.split()[:_MOST_WORDS]:
            alike = process.extract(
                word, self._words, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS, limit=_MOST_SPELLINGS
            )
            best = {entity: round(score) for each, score, _ in reversed(alike) for entity in self._entities[each]}
            scores.update(best)
        return heapq.nlargest(limit, scores, key=lambda entity: (scores[entity], -self._lengths[entity], entity))


def index_of_entities(project: Project, shared: bool) -> WordIndex:
    """It is kept in memory until one of these entities changes."""
    changes = project.entities.filter(shared__in=[shared]).order_by("-changed_at")
    return _index(project.pk, shared, changes.values_list("changed_at", flat=True).first())


@lru_cache(maxsize=8)
def _index(project_id: int, shared: bool, _last_change: datetime | None) -> WordIndex:
    entities = Entity.objects.standing().filter(project=project_id, shared=shared)
    return WordIndex(entities.values_list("pk", "name_keys"))
