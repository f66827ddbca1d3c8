"""Keeping an attempt at practice in step with its answers, and with the known answers, which can change under it."""

from annotations.models import HELD, Opening, Participant, TaskState
from annotations.practice.attempts import Attempt, open_attempts


def review_attempts(participants: list[Participant]) -> dict[Participant, Attempt]:
    """Assign what each has left to do, and score those with nothing left. Needs the project's lock."""
    attempts = open_attempts(participants)
    for participant, attempt in attempts.items():
        _update_openings(participant, attempt.to_do)
        if (participant.score, participant.admitted) != (attempt.score, attempt.admitted):
            participant.score = attempt.score
            participant.admitted = attempt.admitted
            participant.save(update_fields=["score", "admitted"])
    return attempts


def _update_openings(participant: Participant, to_do: list[int]) -> None:
    batch = participant.batch
    held = batch.tasks.filter(annotator=participant.user_id, state__in=HELD)
    openings = batch.openings.filter(assignee=participant.user_id)
    assigned = {*held.values_list("draw", flat=True), *openings.values_list("draw", flat=True)}
    if unusable := assigned.difference(to_do):
        held.filter(draw__in=unusable).update(state=TaskState.RELEASED)
        openings.filter(draw__in=unusable).delete()
    Opening.objects.bulk_create(
        Opening(
            project_id=batch.project_id,
            draw_id=draw,
            batch=batch,
            assignee_id=participant.user_id,
            trial=participant.trial,
        )
        for draw in to_do
        if draw not in assigned
    )
