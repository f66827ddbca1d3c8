"""Keeping what a queued release will read as it was when the release was asked for."""

from django.db.models import QuerySet

from annotations.models import Project, Release
from api_base.refusals import Conflict


def releases_under_way(project: Project) -> QuerySet[Release]:
    """The earliest first."""
    return project.releases.filter(sha256="", job__isnull=False, job__finished_at=None).order_by("pk")


def refuse_while_releasing(project: Project) -> None:
    """For an action that rewrites or deletes rows, which no moment can hide. Needs the project's lock."""
    if release := releases_under_way(project).first():
        raise Conflict(
            f"The release {release} is still being written, and this would change it. "
            "Try again when it is finished, or cancel it under Releases."
        )
