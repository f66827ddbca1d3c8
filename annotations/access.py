"""Who may do what in a project. A site admin is an admin of every project."""

from collections.abc import Sequence
from functools import partial

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from annotations.hiding import projects_hiding_names, projects_hiding_poems
from annotations.models import Kind, Membership, Project, Role
from api_base.prepared import Prepared
from api_base.refusals import Refusal
from api_base.views import signed_in
from corpus.models import Collection

ANYONE = tuple(Role)
MANAGERS = (Role.ADMIN,)
LABELLERS = (Role.ADMIN, Role.ANNOTATOR)
READERS = (Role.ADMIN, Role.RESEARCHER)  # of other people's answers, and of how pages were drawn


def projects_for(user: User) -> QuerySet[Project]:
    everything = Project.objects.all()
    return everything if user.is_superuser else everything.filter(memberships__user=user, memberships__active=True)


def collections_with_results(user: User) -> QuerySet[Collection]:
    """Those whose poems they may browse and search."""
    return _collections_read(user, hiding=projects_hiding_poems(user))


def collections_with_names(user: User) -> QuerySet[Collection]:
    """Those in which they may see the names that a model found."""
    return _collections_read(user, hiding=projects_hiding_names(user))


def _collections_read(user: User, hiding: QuerySet[Project]) -> QuerySet[Collection]:
    if user.is_superuser:
        return Collection.objects.all()
    reading = Membership.objects.filter(user=user, active=True, role__in=READERS).values("project__collections")
    hidden = Collection.objects.filter(projects__in=hiding)
    return Collection.objects.filter(pk__in=reading).exclude(pk__in=hidden)


@Prepared
def _project(project: int) -> QuerySet[Project]:
    return Project.objects.filter(pk=project)


@Prepared
def _active_member(project: int, user: int) -> QuerySet[Membership]:
    return Membership.objects.filter(project=project, user=user, active=True).select_related("project")


def role_and_project(user: User, project_id: int) -> tuple[Role, Project]:
    """An outsider gets the same 404 as for a project that does not exist."""
    if user.is_superuser and (project := _project.first(project_id)):
        return Role.ADMIN, project
    if member := _active_member.first(project_id, user.pk):
        return Role(member.role), member.project
    raise Http404


def project_for(request: Request, project_id: int, roles: Sequence[Role]) -> Project:
    role, project = role_and_project(signed_in(request), project_id)
    if role not in roles:
        raise PermissionDenied(f"This is for the project's {' and '.join(f'{role}s' for role in roles)}.")
    return project


def project_of_kind(kind: Kind, request: Request, project_id: int, roles: Sequence[Role]) -> Project:
    project = project_for(request, project_id, roles)
    if project.kind != kind:
        raise Refusal(f"This is only for {kind} projects.")
    return project


span_project = partial(project_of_kind, Kind.SPAN)
relevance_project = partial(project_of_kind, Kind.RELEVANCE)
