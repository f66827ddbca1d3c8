"""Adding and changing entities as steps of an operation, and undoing those steps. All need the project's lock."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict

from django.utils import timezone

from annotations.authorities.uses import used_links
from annotations.core.locking import locked
from annotations.core.signals import entities_changed, notify
from annotations.models import Entity, Project
from operations.models import Operation
from operations.steps import Undone

_ENTITIES = "entity"


class Change(TypedDict):
    entity: int
    before: dict[str, Any]
    after: dict[str, Any]


def save_entities(project: Project, entities: Sequence[Entity]) -> None:
    """Insert or update whole rows. One statement does it, which is ten times as quick as `bulk_update`."""
    for entity in entities:
        entity.set_keys()
        entity.changed_at = timezone.now()
        entity.only_imported &= not entity.shared
    fields = [field.name for field in Entity._meta.concrete_fields if not field.primary_key]
    Entity.objects.bulk_create(entities, update_conflicts=True, unique_fields=["id"], update_fields=fields)
    notify(entities_changed, project)


def add_entities(project: Project, entities: Sequence[Entity], operation: Operation) -> None:
    """A new entity takes the row of a deleted one that had its link."""
    if not entities:
        return
    links = [entity.link for entity in entities]
    rows = dict(project.entities.filter(link__in=links, deleted=True).values_list("link", "pk"))
    for entity in entities:
        entity.pk = rows.get(entity.link, entity.pk)
    save_entities(project, entities)
    operation.add_step("entities_added", project_id=project.pk, ids=[entity.pk for entity in entities])


def remove_added_entities(project_id: int, ids: list[int]) -> Undone:
    """Those that have since been used or merged stay."""
    with locked(Project(pk=project_id)) as project:
        added = list(project.entities.filter(pk__in=ids, deleted=False))
        used = used_links(project, [entity.link for entity in added])
        merged_into = set(project.entities.filter(merged_into__in=ids).values_list("merged_into", flat=True))
        unused = [
            entity.pk
            for entity in added
            if not (entity.link in used or entity.merged_into_id or entity.pk in merged_into)
        ]
        project.entities.filter(pk__in=unused).update(deleted=True, changed_at=timezone.now())
    return Undone(Counter({_ENTITIES: len(unused)}), Counter({_ENTITIES: len(added) - len(unused)}))


def apply_change(entity: Entity, fields: Mapping[str, Any]) -> Change | None:
    """Set the fields that differ, in memory. None if none does."""
    after = {name: value for name, value in fields.items() if getattr(entity, name) != value}
    if not after:
        return None
    before = {name: getattr(entity, name) for name in after}
    _set(entity, after)
    return {"entity": entity.pk, "before": before, "after": after}


def change_entities(
    project: Project, changes: Iterable[tuple[Entity, Mapping[str, Any]]], operation: Operation
) -> None:
    applied = {entity: change for entity, fields in changes if (change := apply_change(entity, fields))}
    if applied:
        save_entities(project, list(applied))
        operation.add_step("entities_changed", project_id=project.pk, changes=list(applied.values()))


def revert_changes(project_id: int, changes: list[Change]) -> Undone:
    """A field that has been changed again keeps its newer value."""
    undone = Undone()
    with locked(Project(pk=project_id)) as project:
        entities = project.entities.in_bulk([change["entity"] for change in changes])
        for change in changes:
            counts = undone.taken_back if revert_change(entities[change["entity"]], change) else undone.kept
            counts["change"] += 1
        save_entities(project, list(entities.values()))
    return undone


def revert_change(entity: Entity, change: Change) -> bool:
    """In memory. Returns whether all of it was taken back."""
    reverted = {}
    for name, after in change["after"].items():
        before = change["before"][name]
        present = getattr(entity, name)
        if present in (after, before):
            reverted[name] = before
        elif isinstance(present, list):  # later additions stay
            removed = [each for each in before if each not in after and each not in present]
            reverted[name] = [each for each in present if each in before or each not in after] + removed
    _set(entity, reverted)
    return len(reverted) == len(change["after"])


def _set(entity: Entity, fields: Mapping[str, Any]) -> None:
    for name, value in fields.items():
        setattr(entity, name, value)


def switch_on_links(project: Project, operation: Operation) -> None:
    if Project.objects.filter(pk=project.pk, links_spans=False).update(links_spans=True):
        operation.add_step("links_switched_on", project_id=project.pk)


def switch_off_links(project_id: int) -> Undone:
    """Links stay on while the project has any entity."""
    with locked(Project(pk=project_id)) as project:
        if not project.entities.standing().exists():
            Project.objects.filter(pk=project_id).update(links_spans=False)
    return Undone()
