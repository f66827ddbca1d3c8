"""Who may use a project's authority list, and how much of it they see."""

from collections.abc import Iterable

from rest_framework.request import Request

from annotations.authorities.uses import draws_linked_to
from annotations.authorities.visibility import EntityInfo, EntityList
from annotations.blindness.feedback import note_answers_seen
from annotations.core.access import READERS, role_and_project
from annotations.models import Project
from api_base.views import signed_in


def reads_answers(request: Request, project: Project) -> bool:
    role, _ = role_and_project(signed_in(request), project.pk)
    return role in READERS


def list_for(request: Request, project: Project, blind: bool) -> EntityList:
    return EntityList(project, signed_in(request), whole=not blind and reads_answers(request, project))


def note_entities_seen(entities: EntityList, shown: Iterable[EntityInfo]) -> None:
    """An unshared entity tells what somebody linked, so showing it is feedback on the pages that link to it."""
    unshared = [each.link for each in shown if each.unshared_aliases or not each.shared]
    if entities.whole and unshared:
        project = entities.project
        note_answers_seen(entities.user, project.draws.filter(pk__in=draws_linked_to(project, unshared)))
