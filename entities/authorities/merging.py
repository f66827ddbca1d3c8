"""Merging one entity into another, and undoing that."""

from dataclasses import asdict, replace
from typing import Any

from django.contrib.auth.models import User

from annotations.authorities.actions import standing_entity
from annotations.authorities.descriptions import other_names
from annotations.authorities.steps import Change, apply_change, revert_change, save_entities
from annotations.core.locking import locked, refuse_while_releasing
from annotations.models import Entity, OwnDescription, Project
from api_base.refusals import Conflict, Refusal
from entities.authorities.moving import Moved, move_mentions, relink
from operations.models import Operation
from operations.recording import record
from operations.steps import Undone


def merge_entity(project: Project, entity_id: int, into_id: int, by: User) -> tuple[Entity, Operation]:
    """Give the other entity all its mentions and names. Its row stays, for answers that are not yet saved."""
    with locked(project) as project:
        refuse_while_releasing(project)
        if entity_id == into_id:
            raise Refusal("Choose another entity to merge it into.")
        entity = standing_entity(project, entity_id)
        into = standing_entity(project, into_id)
        moved = move_mentions(project, entity, into)
        merged_earlier = list(project.entities.filter(merged_into=entity).values_list("pk", flat=True))
        project.entities.filter(pk__in=[entity.pk, *merged_earlier]).update(merged_into=into)
        change = apply_change(into, _merged_fields(entity, into))
        save_entities(project, [into])
        operation = record(project.job_subject, "merge_entities", f"Merged {entity.name} into {into.name}.", by)
        operation.add_step(
            "entity_merged",
            entity_id=entity.pk,
            into_id=into.pk,
            moved=moved,
            merged_earlier=merged_earlier,
            descriptions=_hand_over_descriptions(entity, into),
            change=change,
        )
        return into, operation


def _merged_fields(entity: Entity, into: Entity) -> dict[str, Any]:
    """If either is shared, so is the result. But the names from an unshared one would show what its makers linked."""
    description = into.description.completed_by(entity.description)
    unshared = [*into.unshared_aliases, *entity.unshared_aliases]
    if entity.shared != into.shared:
        shared = entity if entity.shared else into
        unshared += [description.name, *description.aliases]
        description = replace(description, name=shared.name, aliases=shared.aliases, note=shared.note).tidied()
    return asdict(description) | {
        "shared": entity.shared or into.shared,
        "unshared_aliases": other_names(unshared, than=[description.name, *description.aliases]),
    }


def _hand_over_descriptions(entity: Entity, into: Entity) -> list[int]:
    """Its makers go on seeing it in their own words. Returns the ids of the new rows."""
    missing = entity.own_descriptions.exclude(user__in=into.own_descriptions.values("user"))
    return [into.own_descriptions.create(user_id=own.user_id, **asdict(own.description)).pk for own in missing]


def refuse_if_merged(entity: Entity) -> None:
    if entity.merged_into:
        raise Conflict(f"{entity.name} has since been merged into {entity.merged_into.name}. Undo that first.")


def unmerge_entity(
    entity_id: int,
    into_id: int,
    moved: Moved,
    merged_earlier: list[int],
    descriptions: list[int],
    change: Change | None,
) -> Undone:
    """Answers saved since the merge keep the link that their authors saw."""
    with locked(Entity.objects.get(pk=entity_id).project) as project:
        refuse_while_releasing(project)
        entity = project.entities.get(pk=entity_id)
        into = project.entities.get(pk=into_id)
        refuse_if_merged(into)
        project.entities.filter(pk=entity.pk).update(merged_into=None)
        project.entities.filter(pk__in=merged_earlier).update(merged_into=entity)
        OwnDescription.objects.filter(pk__in=descriptions).delete()
        if change:
            revert_change(into, change)
            save_entities(project, [into])
        relink(project, moved, into, entity)
    return Undone()
