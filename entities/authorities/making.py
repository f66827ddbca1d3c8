"""Making an entity while labelling, so that it agrees with imported answers that name the same one."""

from django.contrib.auth.models import User

from annotations.authorities.actions import make_entity
from annotations.authorities.descriptions import Description
from annotations.authorities.keys import words_key
from annotations.authorities.sameness import could_be_one
from annotations.core.locking import locked, releases_under_way
from annotations.models import Entity, Project
from entities.authorities.merging import merge_entity


def make_while_labelling(project: Project, user: User, description: Description, homonym: bool) -> Entity:
    """An imported link, such as Q90, would show what an imported answer has. So those answers take the new link."""
    with locked(project) as project:
        entity, is_new = make_entity(project, user, description, homonym)
        imported = _imported_namesake(project, entity, homonym) if is_new else None
        if imported is None or releases_under_way(project).exists():
            return entity
        project.entities.filter(pk=entity.pk).update(only_imported=True)  # so that others cannot try the old link
        entity, operation = merge_entity(project, imported.pk, entity.pk, user)
        # Admins who label read this under Activity, so it names no entity.
        operation.summarise("Merged an entity of imported answers into a new one that has the same name.")
        return entity


def _imported_namesake(project: Project, entity: Entity, homonym: bool) -> Entity | None:
    """None if several fit, or if someone has been shown its link: a change of that would tell them of this entity."""
    named = project.entities.standing().filter(only_imported=True, name_key=entity.name_key)
    fitting = [each for each in named if could_be_one(each.description, entity.description)]
    if homonym:
        fitting = [each for each in fitting if entity.note and words_key(each.note) == words_key(entity.note)]
    if len(fitting) != 1 or fitting[0].own_descriptions.exists():
        return None
    return fitting[0]
