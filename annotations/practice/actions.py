"""Adding people to batches, and starting and passing attempts at practice."""

from django.db.models import Max

from annotations.core.locking import locked
from annotations.models import HELD, Batch, BatchState, Feedback, Membership, Participant, Role, Task
from annotations.practice.reviewing import review_attempts
from annotations.queue.openings import release_tasks
from api_base.refusals import Refusal


def _next_trial(batch: Batch, user_id: int) -> int:
    participants = Participant.objects.filter(batch__project=batch.project_id, user=user_id)
    return int(participants.aggregate(last=Max("trial", default=0))["last"]) + 1


def add_participant(batch: Batch, user_id: int) -> Participant:
    """Does nothing to someone who is in the batch already. Needs the project's lock."""
    participant, created = batch.participants.get_or_create(
        user_id=user_id, defaults={"trial": _next_trial(batch, user_id)}
    )
    if created:
        # Release what they hold, so that this batch comes next. The page on their screen can still be answered.
        held = batch.project.tasks.filter(annotator=user_id, state__in=HELD)
        release_tasks(held if batch.is_practice else held.filter(batch=None))
        review_attempts([participant])
    return participant


def enrol_in_newcomer_practice(member: Membership) -> None:
    """For someone who has just joined, come back or been made an annotator. Needs the project's lock."""
    if member.active and member.role == Role.ANNOTATOR:
        for batch in member.project.batches.filter(for_newcomers=True).exclude(state=BatchState.CLOSED):
            add_participant(batch, member.user_id)


def note_practice_answer(task: Task) -> None:
    """Record the feedback, since they will now be shown the right answer. Needs the project's lock."""
    Feedback.objects.create(draw_id=task.draw_id, user_id=task.annotator_id)


def practise_again(participant: Participant) -> None:
    with locked(participant.batch.project):
        participant.refresh_from_db()
        review_attempts([participant])
        if participant.score is None or participant.batch.state == BatchState.CLOSED:
            raise Refusal("Only a practice that you have finished, and that is still open, can be taken again.")
        participant.trial = _next_trial(participant.batch, participant.user_id)
        participant.attempts += 1
        participant.score = None
        participant.save()
        if not review_attempts([participant])[participant].to_do:
            raise Refusal("This practice has no pages at present, since its known answers have changed.")


def admit(participant: Participant) -> None:
    """Let someone go on to other work, whatever their score."""
    with locked(participant.batch.project):
        Participant.objects.filter(pk=participant.pk).update(admitted=True)
