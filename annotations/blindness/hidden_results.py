"""What a project's annotators are not shown of its collections, since it would sway their answers there."""

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from annotations.core.access import READERS
from annotations.models import Kind, Membership, Project, Role, Topic
from corpus.models import Collection


def _annotated_by(user: User) -> QuerySet[Project]:
    """A site admin is an annotator nowhere."""
    if user.is_superuser:
        return Project.objects.none()
    return Project.objects.filter(memberships__user=user, memberships__active=True, memberships__role=Role.ANNOTATOR)


def projects_hiding_poems(user: User) -> QuerySet[Project]:
    """The poems found say which pages and lines are verse, which is what these ask."""
    return _annotated_by(user).filter(Q(kind=Kind.PAGE) | Q(kind=Kind.SPAN, labels__region=True))


def projects_hiding_names(user: User) -> QuerySet[Project]:
    return _annotated_by(user).filter(kind=Kind.SPAN)


def queries_judged_by(user: User, collection_id: int) -> QuerySet[Topic]:
    """Searching for one would show how the rankers order its results."""
    judged = _annotated_by(user).filter(collections=collection_id)
    compared = judged.filter(kind=Kind.PREFERENCE).values("source_project")
    return Topic.objects.filter(Q(project__in=judged) | Q(project__in=compared))


def hidden_from_annotators(project: Project) -> str:
    """The rules above in words, for whoever gives or accepts the role. Empty if nothing is hidden."""
    names = ", ".join(f"“{collection.name}”" for collection in project.collections.all())
    if not names:
        return ""
    if project.is_judging:
        return f"Annotators here cannot search {names} for the words of this project's queries."
    if project.kind == Kind.PAGE:
        hidden = "Poems found or Search"
    elif any(label.region for label in project.labels.all()):
        hidden = "Poems found, Search or the index of names"
    else:
        hidden = "the index of names"
    return f"Annotators here cannot see {hidden} for {names}."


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
