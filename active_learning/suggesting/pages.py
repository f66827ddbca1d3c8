"""The sets of pages that an admin can ask a suggester to read."""

from django.db import models
from django.db.models import Q

from annotations.models import HELD, LABELLED_WORK, Project

MOST_REQUESTED = 100_000


class Scope(models.TextChoices):
    ANSWERED = "answered"  # those that someone has labelled
    COMING = "coming"  # those that are held or queued, and then the undrawn ones in the random order


def pages_in(project: Project, scope: Scope, count: int = MOST_REQUESTED) -> list[int]:
    labelled = Q(pk__in=project.tasks.filter(LABELLED_WORK).values("draw")) | Q(gold__isnull=False)
    if scope == Scope.ANSWERED:
        return list(project.draws.filter(labelled).order_by("pk").values_list("page", flat=True)[:count])
    wanted = Q(pk__in=project.openings.values("draw")) | Q(pk__in=project.tasks.filter(state__in=HELD).values("draw"))
    drawn = project.draws.filter(wanted).order_by("pk").values_list("page", flat=True)[:count]
    undrawn = project.pool.filter(drawn=False).order_by("rank").values_list("page", flat=True)[:count]
    return [*drawn, *undrawn][:count]
