"""Keeping an attempt at practice in step with its answers, and with the known answers, which can change under it."""

from annotations.models import HELD, Opening, Seat, TaskState
from annotations.practice.attempts import Attempt, open_attempts


def review_attempts(seats: list[Seat]) -> dict[Seat, Attempt]:
    """Deal what each has left to do, and grade those with nothing left. Needs the project's lock."""
    attempts = open_attempts(seats)
    for seat, attempt in attempts.items():
        _deal(seat, attempt.to_do)
        if (seat.score, seat.admitted) != (attempt.score, attempt.admitted):
            seat.score = attempt.score
            seat.admitted = attempt.admitted
            seat.save(update_fields=["score", "admitted"])
    return attempts


def _deal(seat: Seat, to_do: list[int]) -> None:
    batch = seat.batch
    held = batch.tasks.filter(annotator=seat.user_id, state__in=HELD)
    openings = batch.openings.filter(assignee=seat.user_id)
    dealt = {*held.values_list("draw", flat=True), *openings.values_list("draw", flat=True)}
    if unusable := dealt.difference(to_do):
        held.filter(draw__in=unusable).update(state=TaskState.RELEASED)
        openings.filter(draw__in=unusable).delete()
    Opening.objects.bulk_create(
        Opening(project_id=batch.project_id, draw_id=draw, batch=batch, assignee_id=seat.user_id, trial=seat.trial)
        for draw in to_do
        if draw not in dealt
    )
