"""Importing an authority list. A row that describes an entity which the project has updates that entity."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from django.contrib.auth.models import User
from django.utils.text import slugify
from more_itertools import chunked

from annotations.authorities.actions import is_outside_id, shared_as
from annotations.authorities.descriptions import Description
from annotations.authorities.keys import id_key, ids_conflict, words_key
from annotations.authorities.steps import add_entities, change_entities, switch_on_links
from annotations.core.locking import locked
from annotations.models import Entity, Project
from entities.authorities.table import Row, Table
from formats.errors import FormatError
from formats.messages import counted, first_few
from jobs.pacing import let_others_write
from operations.models import Operation
from operations.recording import record

_ENTITIES_PER_TRANSACTION = 500


@dataclass
class Plan:
    added: list[Row] = field(default_factory=list)  # each with its link
    updated: list[tuple[Entity, dict[str, Any]]] = field(default_factory=list)  # with the fields that change
    unchanged: int = 0
    notes: list[str] = field(default_factory=list)


def plan_import(project: Project, table: Table) -> Plan:
    rows = _one_for_each_entity(table.rows)
    plan = Plan(notes=list(table.notes))
    if repeated := len(table.rows) - len(rows):
        plan.notes.append(f"{counted(repeated, 'row')} joined with an earlier row for the same entity.")
    known = _KnownEntities(project.entities.filter(deleted=False).order_by("-shared", "created_at"))
    merged = []
    for row, entity in zip(rows, known.match(rows), strict=True):
        if entity is None:
            plan.added.append(replace(row, link=row.link or known.free_link(row.description)))
        elif entity.merged_into_id:
            merged.append(entity.name)
        elif changes := _changes(entity, row, table.fields):
            plan.updated.append((entity, changes))
        else:
            plan.unchanged += 1
    if merged:
        plan.notes.append(f"Left out, as they have been merged into others: {first_few(merged)}.")
    return plan


def _one_for_each_entity(rows: list[Row]) -> list[Row]:
    """Some tables have a row for each alias."""
    found: list[Row] = []
    places: dict[tuple[str, ...], int] = {}
    for row in rows:
        identities = _identities(row)
        place = next((places[each] for each in identities if each in places), len(found))
        if place == len(found):
            found.append(row)
        else:
            found[place] = _joined(found[place], row)
        places.update(dict.fromkeys(identities, place))
    return found


def _identities(row: Row) -> list[tuple[str, ...]]:
    said = row.description
    if row.link:
        return [("link", row.link)]
    return [("id", id_key(each)) for each in said.outside_ids] or [(words_key(said.name), said.type, said.note)]


def _joined(first: Row, later: Row) -> Row:
    if words_key(first.description.name) != words_key(later.description.name):
        what = "link" if later.link else "outside id"
        cause = f"{later.description.name} has the same {what} as {first.description.name} on line {first.line}"
        raise FormatError(f"{cause}; if they are one entity, give one name as an alias", line=later.line)
    return replace(first, description=first.description.completed_by(later.description))


class _KnownEntities:
    def __init__(self, entities: Iterable[Entity]) -> None:
        self._by_link: dict[str, Entity] = {}
        self._by_id: dict[str, list[Entity]] = defaultdict(list)
        self._by_name: dict[str, list[Entity]] = defaultdict(list)
        for entity in entities:
            self._by_link[entity.link] = entity
            self._by_name[entity.name_key].append(entity)
            for key in filter(None, entity.id_keys.split("\n")):
                self._by_id[key].append(entity)
        self._taken_links = set(self._by_link)

    def match(self, rows: list[Row]) -> list[Entity | None]:
        """No entity goes to two rows. The surest evidence is tried for all rows before the next is for any."""
        matches: list[Entity | None] = [None] * len(rows)
        taken: set[int] = set()
        for find in (self._with_link, self._with_id, self._with_name_and_note, self._with_name):
            for place, row in enumerate(rows):
                free = [] if matches[place] else [entity for entity in find(row) if entity.pk not in taken]
                if free:
                    matches[place] = free[0]
                    taken.add(free[0].pk)
        self._taken_links.update(row.link for row in rows)
        return matches

    def _with_link(self, row: Row) -> list[Entity]:
        entity = self._by_link.get(row.link or _usual_link(row.description))
        return [entity] if entity else []

    def _with_id(self, row: Row) -> list[Entity]:
        return [entity for each in row.description.outside_ids for entity in self._by_id.get(id_key(each), ())]

    def _with_name_and_note(self, row: Row) -> list[Entity]:
        return [entity for entity in self._with_name(row) if entity.note == row.description.note]

    def _with_name(self, row: Row) -> list[Entity]:
        """A row with a link of its own is that entity alone, since answers with that link may follow."""
        said = row.description
        return [
            entity
            for entity in ([] if row.link else self._by_name.get(words_key(said.name), ()))
            if words_key(said.type) == words_key(entity.type) or not (said.type and entity.type)
            if not ids_conflict(said.outside_ids, entity.outside_ids)
        ]

    def free_link(self, description: Description) -> str:
        link = _usual_link(description)
        while link in self._taken_links:
            link = _named_link(replace(description, note=link))
        self._taken_links.add(link)
        return link


def _usual_link(description: Description) -> str:
    """It follows from the row alone, so that two imports of one file at the same moment add each entity once."""
    return next(filter(is_outside_id, description.outside_ids), "") or _named_link(description)


def _named_link(description: Description) -> str:
    said = (description.name, description.type, description.note, description.outside_ids)
    digest = hashlib.sha256(repr(said).encode()).hexdigest()[:10]
    return f"{slugify(description.name)[:40] or 'entity'}-{digest}"


def _changes(entity: Entity, row: Row, columns: set[str]) -> dict[str, Any]:
    """A row with the entity's link, as in an export, replaces what it has columns for. Any other only adds to it."""
    said = row.description
    if row.link == entity.link:
        given = {name: value for name, value in vars(said).items() if value or name in columns}
        said = replace(entity.description, **given).tidied()
    elif entity.shared or not row.shared:
        said = said.completed_by(entity.description)
        if set(said.aliases) == set(entity.aliases) and set(said.outside_ids) == set(entity.outside_ids):
            said = replace(said, aliases=entity.aliases, outside_ids=entity.outside_ids)
    fields = shared_as(entity, said) if row.shared and not entity.shared else vars(said)
    return {name: value for name, value in fields.items() if getattr(entity, name) != value}


def carry_out(project: Project, plan: Plan, by: User) -> Operation | None:
    """None if there was nothing to change."""
    if not (plan.added or plan.updated or (plan.unchanged and not project.links_spans)):
        return None
    summary = f"Imported an authority list: {len(plan.added):,} added, {len(plan.updated):,} updated."
    operation = record(project.job_subject, "import_entities", summary, by)
    with locked(project):
        switch_on_links(project, operation)
    for rows in chunked(plan.added, _ENTITIES_PER_TRANSACTION):
        new = [
            Entity(project=project, link=row.link, shared=row.shared, created_by=by, **vars(row.description))
            for row in rows
        ]
        began = time.monotonic()
        with locked(project):
            meanwhile = project.entities.filter(link__in=[row.link for row in rows], deleted=False)
            present = set(meanwhile.values_list("link", flat=True))
            add_entities(project, [entity for entity in new if entity.link not in present], operation)
        let_others_write(began)
    for updates in chunked(plan.updated, _ENTITIES_PER_TRANSACTION):
        began = time.monotonic()
        with locked(project):
            fresh = project.entities.standing().in_bulk([entity.pk for entity, _ in updates])
            changes = [(fresh[entity.pk], fields) for entity, fields in updates if entity.pk in fresh]
            change_entities(project, changes, operation)
        let_others_write(began)
    return operation
