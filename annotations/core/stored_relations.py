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


def among(relations: list[StoredRelation], places: Iterable[Place]) -> list[StoredRelation]:
    """The relations whose targets are at those places.

    Merging labels does not rewrite targets. So a target that is missing is the span on the same words, if there is one.
    """
    if not relations:
        return []
    present = sorted(places)
    by_extent = {place[:2]: place for place in present}
    relabelled = {target: by_extent[target[:2]] for target in map(target_of, relations) if target[:2] in by_extent}
    return retargeted(relations, relabelled | {place: place for place in present})
