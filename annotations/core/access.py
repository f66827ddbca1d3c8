"""Who may do what in a project. A site admin is an admin of every project."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from annotations.core import fast_queries
from annotations.models import Membership, Project, Role
from api_base.refusals import Refusal
from api_base.views import signed_in
from corpus.models import Collection

ANYONE = tuple(Role)
MANAGERS = (Role.ADMIN,)
LABELLERS = (Role.ADMIN, Role.ANNOTATOR)
READERS = (Role.ADMIN, Role.RESEARCHER)  # who may see other people's answers, and how items were drawn


class WorkSetAside(Refusal):
    status_code = 403  # a browser keeps an answer that is refused with this, and sends it again later


def refuse_if_set_aside(member: Membership) -> None:
    """Work that is set aside must not change, so that it can be brought back as it was."""
    if member.set_aside_at:
        name = member.user.username
        raise WorkSetAside(f"The work of {name} in this project is set aside. An admin can bring it back.")


def projects_for(user: User) -> QuerySet[Project]:
    everything = Project.objects.all()
    return everything if user.is_superuser else everything.filter(memberships__user=user, memberships__active=True)


def collections_edited_by(user: User) -> QuerySet[Collection]:
    """The collections whose text, poems and works the user may correct."""
    if user.is_superuser:
        return Collection.objects.all()
    projects = Project.objects.filter(memberships__user=user, memberships__active=True, memberships__role__in=READERS)
    return Collection.objects.filter(pk__in=projects.values("collections"))


def role_and_project(user: User, project_id: int) -> tuple[Role, Project]:
    """An outsider gets the same 404 as for a project that does not exist."""
    if user.is_superuser:
        if project := fast_queries.project_by_id.first(project_id):
            return Role.ADMIN, project
    elif member := fast_queries.active_member_with_project.first(project_id, user.pk):
        return Role(member.role), member.project
    raise Http404


def project_for(request: Request, project_id: int, roles: Sequence[Role]) -> Project:
    role, project = role_and_project(signed_in(request), project_id)
    if role not in roles:
        raise PermissionDenied(f"This is for the project's {' and '.join(f'{role}s' for role in roles)}.")
    return project


def project_of_kinds(kinds: Sequence[str], request: Request, project_id: int, roles: Sequence[Role]) -> Project:
    """Like `project_for`, for a route that suits only the task kinds with these names."""
    project = project_for(request, project_id, roles)
    if project.kind not in kinds:
        raise Refusal(f"This is only for {' and '.join(kinds)} projects.")
    return project


def membership(project: Project, user: User) -> Membership:
    """The user's membership, made now for a site admin who never joined. Needs the project's lock."""
    member = fast_queries.member.first(project.pk, user.pk)
    # Not active, so that their rights here end with their being a site admin.
    return member or project.memberships.create(user=user, role=Role.ADMIN, active=False)
