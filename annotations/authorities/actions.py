"""Making, editing, sharing and deleting entities."""

import re
import secrets
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from more_itertools import chunked

from annotations.authorities.descriptions import Description, other_names
from annotations.authorities.keys import id_key
from annotations.authorities.sameness import same_entity
from annotations.authorities.steps import add_entities, change_entities, switch_on_links
from annotations.authorities.uses import LINKS_AT_ONCE, used_links
from annotations.core.locking import locked
from annotations.models import LONGEST_LINK, Entity, OwnDescription, Project
from api_base.refusals import Conflict, Refusal
from formats.messages import counted
from operations.models import Operation
from operations.recording import record

_NEW_LINK = re.compile(r"e[0-9a-f]{14}")


def new_link() -> str:
    """It says nothing of the entity, so someone who gets it cannot tell whether another person had it first."""
    return f"e{secrets.token_hex(7)}"


def make_entity(project: Project, user: User, description: Description, homonym: bool = False) -> Entity:
    """Make an entity while labelling. If the project has the same one, the user silently gets that."""
    description = _checked(description, homonym)
    with locked(project) as project:
        standing = project.entities.standing()
        own = OwnDescription.objects.filter(user=user, entity__in=standing.filter(shared=False))
        if shared := same_entity(standing.filter(shared=True), description, homonym):
            return shared
        if made_before := same_entity(own, description, homonym):
            _add_outside_ids(made_before, description)
            _add_outside_ids(made_before.entity, description)
            return made_before.entity
        entity = _made_by_another(project, user, description, homonym)
        if entity is None:
            entity = project.entities.create(link=new_link(), shared=False, created_by=user, **asdict(description))
        elif not entity.shared:
            _add_outside_ids(entity, description)
        entity.own_descriptions.get_or_create(user=user, defaults=asdict(description))
        return entity


def _made_by_another(project: Project, user: User, description: Description, homonym: bool) -> Entity | None:
    """The user's own entities are left out. To get one of them for other words would show that someone used those."""
    own = OwnDescription.objects.filter(user=user).values("entity")
    unseen = project.entities.standing().filter(shared=False).exclude(pk__in=own)
    # An imported link, such as Q90, would show what an imported answer has, unless the user has given that id.
    given_ids = set(map(id_key, description.outside_ids))

    def says_nothing(entity: Entity) -> bool:
        return bool(_NEW_LINK.fullmatch(entity.link)) or id_key(entity.link) in given_ids

    if entity := same_entity(unseen, description, homonym, says_nothing):
        return entity
    others = OwnDescription.objects.filter(entity__in=unseen).select_related("entity")
    other = same_entity(others, description, homonym, lambda row: says_nothing(row.entity))
    return other.entity if other else None


def _add_outside_ids(row: Entity | OwnDescription, description: Description) -> None:
    outside_ids = row.description.completed_by(description).outside_ids
    if outside_ids != row.outside_ids:
        row.outside_ids = outside_ids
        row.save()


def _checked(description: Description, homonym: bool) -> Description:
    description = description.tidied()
    if not description.name:
        raise Refusal("Give the entity a name.")
    if homonym and not (description.note or description.outside_ids):
        raise Refusal(f"Give a note or an outside id, so that this {description.name} can be told from the other.")
    return description


def add_shared_entity(project: Project, by: User, description: Description, homonym: bool = False) -> Entity:
    """Add an entity for everyone. An unshared one that is the same is shared instead, in the admin's words."""
    description = _checked(description, homonym)
    with locked(project) as project:
        entity = same_entity(project.entities.standing(), description, homonym)
        if entity and entity.shared:
            return entity
        operation = record(project.job_subject, "add_entity", f"Added the entity {description.name}.", by)
        switch_on_links(project, operation)
        if entity:
            change_entities(project, [(entity, shared_as(entity, description))], operation)
        else:
            entity = Entity(project=project, link=new_link(), created_by=by, **asdict(description))
            add_entities(project, [entity], operation)
        return entity


def shared_as(entity: Entity, description: Description) -> dict[str, Any]:
    """The fields that share an unshared entity without showing the names that its makers gave it."""
    outside_ids = description.completed_by(entity.description).outside_ids
    theirs = [entity.name, *entity.aliases, *entity.unshared_aliases]
    unshared_aliases = other_names(theirs, than=[description.name, *description.aliases])
    return asdict(replace(description, outside_ids=outside_ids)) | {
        "shared": True,
        "unshared_aliases": unshared_aliases,
    }


def standing_entity(project: Project, entity_id: int) -> Entity:
    entity = get_object_or_404(project.entities.all(), pk=entity_id)
    if entity.merged_into_id or entity.deleted:
        raise Conflict(f"{entity.name} has been merged or deleted meanwhile.")
    return entity


def edit_entity(
    project: Project, entity_id: int, by: User, fields: Mapping[str, Any]
) -> tuple[Entity, Operation | None]:
    """The operation is None if nothing changed."""
    with locked(project) as project:
        entity = standing_entity(project, entity_id)
        description = _checked(replace(entity.description, **fields), homonym=False)
        if description == entity.description:
            return entity, None
        _refuse_taken_ids(project, entity, description)
        operation = record(project.job_subject, "edit_entity", f"Edited the entity {description.name}.", by)
        unshared_aliases = other_names(entity.unshared_aliases, than=[description.name, *description.aliases])
        change_entities(project, [(entity, asdict(description) | {"unshared_aliases": unshared_aliases})], operation)
        return entity, operation


def _refuse_taken_ids(project: Project, entity: Entity, description: Description) -> None:
    others = project.entities.standing().filter(shared=True).exclude(pk=entity.pk)
    for outside_id in set(description.outside_ids) - set(entity.outside_ids):
        if other := same_entity(others, Description("", outside_ids=[outside_id])):
            raise Conflict(f"{other.name} has the outside id {outside_id} already. If they are one, merge them.")


def delete_entity(project: Project, entity_id: int, by: User) -> Operation:
    with locked(project) as project:
        entity = standing_entity(project, entity_id)
        if used_links(project, [entity.link]):
            raise Conflict(
                f"{entity.name} is linked in an answer or a draft, so it cannot be deleted. You can merge it instead."
            )
        operation = record(project.job_subject, "delete_entity", f"Deleted the entity {entity.name}.", by)
        change_entities(project, [(entity, {"deleted": True})], operation)
        return operation


def share_entities(project: Project, by: User, ids: Collection[int] | None = None) -> tuple[int, Operation | None]:
    """Offer these entities, or else all, to every annotator. Returns how many were not yet wholly shared."""
    waiting = waiting_to_be_shared(project)
    chosen = list((waiting if ids is None else waiting.filter(pk__in=ids)).values_list("pk", flat=True))
    if not chosen:
        return 0, None
    operation = record(project.job_subject, "share_entities", f"Shared {counted(len(chosen), 'entity')}.", by)
    for some in chunked(chosen, LINKS_AT_ONCE):
        with locked(project):
            change_entities(project, [(each, _wholly_shared(each)) for each in waiting.filter(pk__in=some)], operation)
    return len(chosen), operation


def waiting_to_be_shared(project: Project) -> QuerySet[Entity]:
    return project.entities.standing().exclude(shared=True, unshared_aliases=[])


def _wholly_shared(entity: Entity) -> dict[str, Any]:
    aliases = other_names([*entity.aliases, *entity.unshared_aliases], than=[entity.name])
    return {"shared": True, "aliases": aliases, "unshared_aliases": []}


def add_imported_entities(
    project: Project, described: Mapping[str, Description], operation: Operation, by: User | None
) -> dict[str, str]:
    """Make an unshared entity for each link of some imported answers that the project lacks.

    Call it before the answers are saved. Returns the link to save in place of each, as `standing_links` does.
    Where the file does not describe an entity, give `Description(name=the words of a mention)`.
    """
    if too_long := [link for link in described if len(link) > LONGEST_LINK]:
        raise Refusal(f"The link {too_long[0][:40]}… is longer than the limit of {LONGEST_LINK} characters.")
    links = standing_links(project, described)
    for some in chunked(set(links.values()), LINKS_AT_ONCE):
        with locked(project):
            switch_on_links(project, operation)
            present = set(project.entities.filter(link__in=some, deleted=False).values_list("link", flat=True))
            missing = [link for link in some if link not in present]
            new = [_imported(project, link, described.get(link, Description(link)), by) for link in missing]
            add_entities(project, new, operation)
    return links


def _imported(project: Project, link: str, description: Description, by: User | None) -> Entity:
    outside_ids = [link, *description.outside_ids] if is_outside_id(link) else description.outside_ids
    description = replace(description, name=description.name.strip() or link, outside_ids=outside_ids).tidied()
    return Entity(project=project, link=link, shared=False, only_imported=True, created_by=by, **asdict(description))


def is_outside_id(text: str) -> bool:
    return bool(re.match(r"https?://|urn:", text)) or id_key(text) != text.rstrip("/")


def standing_links(project: Project, links: Iterable[str]) -> dict[str, str]:
    """Map each link to that of the entity that it was merged into, or whose outside id it is, or else to itself."""
    found = {link: link for link in links}
    unknown = set(found)
    for some in chunked(found, LINKS_AT_ONCE):
        known = project.entities.filter(link__in=some, deleted=False)
        for link, merged_into in known.values_list("link", "merged_into__link"):
            found[link] = merged_into or link
            unknown.remove(link)
    if outside_ids := list(filter(is_outside_id, unknown)):
        with_ids = project.entities.standing().exclude(outside_ids=[]).order_by("shared", "-created_at")
        by_key = {key: link for link, keys in with_ids.values_list("link", "id_keys") for key in keys.split("\n")}
        for link in outside_ids:
            found[link] = by_key.get(id_key(link), link)
    return found
