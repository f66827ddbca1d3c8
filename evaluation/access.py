"""Who may see an evaluation: site admins, and its owner for as long as they may read every project in it."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from annotations.blindness.feedback import note_release_seen
from annotations.core.access import READERS
from annotations.models import Membership, Project, Release
from api_base.views import signed_in
from evaluation.models import Evaluation, Source


def projects_read_by(user: User) -> QuerySet[Project]:
    theirs = Membership.objects.filter(user=user, active=True, role__in=READERS).values("project")
    return Project.objects.all() if user.is_superuser else Project.objects.filter(pk__in=theirs)


def may_evaluate(user: User) -> bool:
    return user.is_superuser or projects_read_by(user).exists()


def evaluations_for(user: User) -> QuerySet[Evaluation]:
    if user.is_superuser:
        return Evaluation.objects.all()
    if not may_evaluate(user):
        return Evaluation.objects.none()
    unreadable = Source.objects.filter(projects__in=Project.objects.exclude(pk__in=projects_read_by(user)))
    return Evaluation.objects.filter(owner=user).exclude(pk__in=unreadable.values("evaluation"))


def evaluation_for(request: Request, evaluation_id: int) -> Evaluation:
    return get_object_or_404(evaluations_for(signed_in(request)), pk=evaluation_id)


def note_sources_seen(source_ids: Collection[int], user: User) -> None:
    """Cells and networks quote a release's gold, so whoever reads them cannot answer those pages blind."""
    for release in Release.objects.filter(pk__in=Source.objects.filter(pk__in=source_ids).values("release")):
        note_release_seen(release, user)
