"""The pages that someone could still answer without knowing what others made of them."""

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.models import (
    ANSWERED,
    CAN_LABEL,
    HELD,
    WORK,
    Annotation,
    BatchState,
    Draw,
    Gold,
    Opening,
    Participant,
    Project,
    Span,
    Status,
    Task,
    TaskState,
    has_had_feedback,
)


def with_unseen_answers(draws: QuerySet[Draw], user: User) -> QuerySet[Draw]:
    """Keep the draws with gold or another person's answer that the user has not seen.

    A skip with no spans gives nothing away, so it does not count.
    """
    says_something = Q(status=Status.LABELLED) | Exists(Span.objects.filter(annotation=OuterRef("pk")))
    answers = Annotation.objects.filter(says_something, task__draw=OuterRef("pk"), task__trial=WORK)
    answered = Exists(answers.exclude(task__annotator=user)) | Exists(Gold.objects.filter(draw=OuterRef("pk")))
    return draws.filter(answered, ~has_had_feedback(user.pk, draw="pk"))


def hidden_draws(project: Project, user: User) -> QuerySet[Draw]:
    """Return the draws that the user may still answer, and whose answers they have not seen.

    Someone who labels in the project may get any page in a batch. An admin who never labels can get a page unawares
    only from the open queue. If they are shown any other page, no batch gives it to them afterwards.
    """
    if not (user.is_superuser or project.memberships.filter(CAN_LABEL, user=user).exists()):
        return project.draws.none()
    tasks = Task.objects.filter(draw=OuterRef("pk"))
    draws = project.draws.filter(~Exists(tasks.filter(annotator=user, state=TaskState.LABELLED)))
    if not _labels_in(project, user):
        queued = Exists(Opening.objects.filter(draw=OuterRef("pk"), batch=None))
        may_lapse = Exists(tasks.filter(state__in=HELD, batch=None))
        draws = draws.filter(queued | may_lapse)
    return with_unseen_answers(draws, user)


def _labels_in(project: Project, user: User) -> bool:
    participants = Participant.objects.filter(batch__project=project, user=user).exclude(batch__state=BatchState.CLOSED)
    return project.tasks.filter(annotator=user, state__in=[*HELD, *ANSWERED]).exists() or participants.exists()
