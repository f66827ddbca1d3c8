"""Relations as the API, drafts and the tables of spans hold them: with the span that they start from."""

from collections.abc import Iterable, Mapping
from typing import TypedDict

from more_itertools import map_reduce

from annotations.models import Label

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

    Merging labels does not rewrite relations. So a missing target is looked for on the same words.
    """

    def __init__(self, places: Iterable[Place]) -> None:
        self._places = set(places)
        self._by_extent = map_reduce(self._places, lambda place: place[:2])

    def resolve(self, source: Place, relations: list[StoredRelation]) -> list[StoredRelation]:
        """The relations that still join the source to another span."""
        new_places = {}
        for target in map(target_of, relations):
            place = target if target in self._places else self._relabelled(target)
            if place and place != source:
                new_places[target] = place
        return retargeted(relations, new_places)

    def _relabelled(self, target: Place) -> Place | None:
        """Of several spans on its words, it is the one with the label that its own was merged into."""
        start, end, label = target
        on_its_words = self._by_extent.get((start, end), [])
        if len(on_its_words) > 1:
            merged_into = Label.with_deleted.filter(pk=label).values_list("merged_into", flat=True).first()
            on_its_words = [place for place in on_its_words if place[2] == merged_into]
        return on_its_words[0] if on_its_words else None
