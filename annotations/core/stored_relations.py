"""Relations as the API, drafts and the tables of spans hold them: with the span that they start from."""

from collections.abc import Iterable, Mapping
from typing import TypedDict

Place = tuple[int, int, int]  # start, end and label's id, which identify a span on its page


class RelationTarget(TypedDict):
    start: int
    end: int
    label: int


class StoredRelation(TypedDict):
    label: str
    to: RelationTarget


def stored_relation(label: str, target: Place) -> StoredRelation:
    start, end, target_label = target
    return {"label": label, "to": {"start": start, "end": end, "label": target_label}}


def target_of(relation: StoredRelation) -> Place:
    return relation["to"]["start"], relation["to"]["end"], relation["to"]["label"]


def retargeted(relations: Iterable[StoredRelation], new_places: Mapping[Place, Place]) -> list[StoredRelation]:
    """Sorted, with none twice. A relation whose target has no new place is dropped."""
    kept = {(each["label"], new_places[target_of(each)]) for each in relations if target_of(each) in new_places}
    return [stored_relation(label, target) for label, target in sorted(kept)]


class Targets:
    """The spans of one answer, as places that relations may go to.

    Merging labels does not rewrite relations. So a missing target is the span on the same words, if there is one.
    """

    def __init__(self, places: Iterable[Place]) -> None:
        self._places = set(places)
        self._by_extent = {place[:2]: place for place in sorted(self._places)}

    def resolve(self, source: Place, relations: list[StoredRelation]) -> list[StoredRelation]:
        """The relations that still join the source to another span."""
        new_places = {}
        for target in map(target_of, relations):
            place = target if target in self._places else self._by_extent.get(target[:2])
            if place and place != source:
                new_places[target] = place
        return retargeted(relations, new_places)
