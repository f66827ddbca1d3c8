"""Finding the answer that Undo takes back next. An undo is itself a revision, but is never the one to undo."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import F, OuterRef, Subquery
from django.db.models.functions import Coalesce

from annotations.answers.drafts import own_tasks
from annotations.models import ANSWERED, Annotation, BatchSource, Project, Task


@dataclass
class UndoableAnswer:
    task: Task
    before: Annotation | None  # what the task had until that answer was given


def last_step(project: Project, user: User) -> UndoableAnswer | None:
    """The user's most recent answer. One that an undo brought back counts from when it was first given."""
    answered = own_tasks(project, user).filter(state__in=ANSWERED).exclude(batch__source=BatchSource.PRACTICE)
    original = Annotation.objects.filter(task=OuterRef("pk"), revision=OuterRef("latest__restores"))
    given = Coalesce(Subquery(original.values("pk")), F("latest"))
    task = answered.order_by(given.desc()).first()
    if not task or not task.latest:
        return None
    revision = task.latest.restores or task.latest.revision
    return UndoableAnswer(task, task.annotations.filter(revision=revision - 1).first())
