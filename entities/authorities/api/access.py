"""Who may use a project's authority list, and how much of it they see."""

from collections.abc import Sequence

from rest_framework.request import Request

from active_learning.access import tagger_project
from annotations.authorities.visibility import EntityList
from annotations.core.access import READERS, role_and_project
from annotations.models import Project, Role
from api_base.views import signed_in


def authority_project(request: Request, project_id: int, roles: Sequence[Role]) -> Project:
    """The projects that have names to link are those that train a tagger."""
    return tagger_project(request, project_id, roles)


def reads_answers(request: Request, project: Project) -> bool:
    role, _ = role_and_project(signed_in(request), project.pk)
    return role in READERS


def list_for(request: Request, project: Project, blind: bool) -> EntityList:
    return EntityList(project, signed_in(request), whole=not blind and reads_answers(request, project))
