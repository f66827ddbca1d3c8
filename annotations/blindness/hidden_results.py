"""What a project's annotators are not shown of its collections, since it would sway their answers there."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from rest_framework.exceptions import PermissionDenied

from annotations.core.access import READERS
from annotations.core.kind_parts import MachineOutput
from annotations.core.task_kind import kind_of
from annotations.models import Membership, Project, Role, Topic
from corpus.models import Collection

_SCREENS = {MachineOutput.POEMS: ["Poems found", "Search"], MachineOutput.NAMES: ["the index of names"]}


def collections_with_results(user: User) -> QuerySet[Collection]:
    """The collections whose poems the user may browse and search."""
    return _collections_showing(MachineOutput.POEMS, user)


def collections_with_names(user: User) -> QuerySet[Collection]:
    """The collections in which the user may see the names that a model found."""
    return _collections_showing(MachineOutput.NAMES, user)


def refuse_if_part_is_hidden(project: Project, user: User) -> None:
    """The exports of a project on poems or on search results list where those are, as the hidden screens do."""
    if project.part:
        refuse_if_poems_are_hidden(project, user, "This project's exports")


def refuse_if_poems_are_hidden(project: Project, user: User, files: str) -> None:
    if project.collections.exclude(pk__in=collections_with_results(user)).exists():
        raise PermissionDenied(
            "You annotate these books in another project, which hides their poems and search from you. "
            f"{files} would show them."
        )


def queries_judged_by(user: User, collection_id: int) -> QuerySet[Topic]:
    """Return the queries that the user judges. Searching for one would show how the rankers order it."""
    judged = _hiding(MachineOutput.RANKINGS, _annotated_by(user).filter(collections=collection_id))
    return Topic.objects.filter(project__in=[project.source_project_id or project.pk for project in judged])


def hidden_from_annotators(project: Project) -> str:
    """Say in words what annotators cannot see, for invitations. Empty if nothing is hidden."""
    names = ", ".join(f"“{collection.name}”" for collection in project.collections.all())
    hidden = kind_of(project).hidden_results(project)
    if not (names and hidden):
        return ""
    sentences = []
    screens = [screen for result in _SCREENS if result in hidden for screen in _SCREENS[result]]
    if screens:
        listing = " or ".join(filter(None, [", ".join(screens[:-1]), screens[-1]]))
        sentences.append(f"Annotators here cannot see {listing} for {names}.")
    if MachineOutput.RANKINGS in hidden:
        sentences.append(f"Annotators here cannot search {names} for the words of this project's queries.")
    return " ".join(sentences)


def _collections_showing(result: MachineOutput, user: User) -> QuerySet[Collection]:
    if user.is_superuser:
        return Collection.objects.all()
    reading = Membership.objects.filter(user=user, active=True, role__in=READERS).values("project__collections")
    hidden = Collection.objects.filter(projects__in=_hiding(result, _annotated_by(user)))
    return Collection.objects.filter(pk__in=reading).exclude(pk__in=hidden)


def _annotated_by(user: User) -> QuerySet[Project]:
    """Return the projects in which the user is an annotator. A site admin never is."""
    if user.is_superuser:
        return Project.objects.none()
    return Project.objects.filter(memberships__user=user, memberships__active=True, memberships__role=Role.ANNOTATOR)


def _hiding(result: MachineOutput, projects: QuerySet[Project]) -> list[Project]:
    return [
        project for project in projects.prefetch_related("labels") if result in kind_of(project).hidden_results(project)
    ]
