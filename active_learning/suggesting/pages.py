"""The sets of pages that an admin can ask a suggester to read."""

from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.models import HELD, LABELLED_WORK, Draw, Project, Task

MOST_REQUESTED = 100_000


class Scope(models.TextChoices):
    ANSWERED = "answered"  # those that someone has labelled
    COMING = "coming"  # those that are held or queued, and then the undrawn ones in the random order


def answered_draws(project: Project) -> QuerySet[Draw]:
    """Those that someone has labelled, or that have gold."""
    labelled = Exists(Task.objects.filter(LABELLED_WORK, draw=OuterRef("pk")))
    return project.draws.filter(labelled | Q(gold__isnull=False))


def pages_in(project: Project, scope: Scope, count: int = MOST_REQUESTED) -> list[int]:
    if scope == Scope.ANSWERED:
        return list(answered_draws(project).order_by("pk").values_list("page", flat=True)[:count])
    wanted = Q(pk__in=project.openings.values("draw")) | Q(pk__in=project.tasks.filter(state__in=HELD).values("draw"))
    drawn = project.draws.filter(wanted).order_by("pk").values_list("page", flat=True)[:count]
    undrawn = project.pool.filter(drawn=False).order_by("rank").values_list("page", flat=True)[:count]
    return [*drawn, *undrawn][:count]
