"""Starting an audit, and assigning each of its rounds as a batch."""

import random

from active_learning.audits.state import MOST_PAGES, AuditState
from active_learning.models import Audit
from annotations.batches.actions import neutral_batch_name, start_batch
from annotations.batches.planning import BatchRequest
from annotations.core.locking import locked
from annotations.models import BatchSource
from annotations.queue.draws import ChosenItem
from api_base.refusals import Conflict, Refusal
from measures.audit_plans import Goal, allocate, pages_needed, plan_rounds
from measures.shares import ALPHA

AUDIT = "audit"


def planned_rounds(state: AuditState, goal: Goal, rounds: int) -> list[list[int]]:
    """The rounds that fit within an audit's limit of pages. There are none if the goal itself needs more."""
    pages = pages_needed(state.planned_strata, state.known, goal, ALPHA / rounds)
    if pages is None or pages > MOST_PAGES:
        return []
    plan = plan_rounds(state.planned_strata, state.known, goal, rounds)
    kept = [counts for counts in plan if sum(counts) <= MOST_PAGES]
    if not kept or sum(kept[-1]) < pages:
        kept.append(allocate(state.planned_strata, pages, goal.aim))
    return kept


def start_audit(audit: Audit, goal: Goal, rounds: int, people: list[int]) -> None:
    state = AuditState(audit)
    if state.pages_gone:
        raise Conflict("Pages have left the project since this audit was prepared. Prepare it afresh.")
    plan = planned_rounds(state, goal, rounds)
    if not plan:
        raise Refusal(f"That goal cannot be met within an audit's limit of {MOST_PAGES:,} pages. Choose a looser one.")
    with locked(audit.project):
        unstarted = Audit.objects.filter(pk=audit.pk, rounds_started=0)
        if not unstarted.update(aim=goal.aim, figure=goal.figure, rounds=plan):
            raise Conflict("This audit has started, or another has been prepared in its place.")
        continue_audit(audit, people)


def discard_audit(audit: Audit) -> None:
    with locked(audit.project):
        deleted, _ = Audit.objects.filter(pk=audit.pk, rounds_started=0).delete()
        if not deleted:
            raise Conflict("An audit that has started is kept, whatever it shows.")


def continue_audit(audit: Audit, people: list[int]) -> None:
    """Assign the next round, or the rest of this one if its batch was closed."""
    with locked(audit.project) as project:
        audit.refresh_from_db()
        state = AuditState(audit)
        index = state.rounds_done
        if not state.same_question:
            raise Conflict("The positive labels have changed since this audit was prepared. Prepare a new one.")
        if not audit.rounds:
            raise Conflict("Start the audit first.")
        if index == len(audit.rounds):
            raise Conflict("The audit has no round left.")
        if index < audit.rounds_started and state.open_batch:
            raise Conflict("This round's batch is still open.")
        if pages := state.unanswered(index):
            random.Random(audit.pk).shuffle(pages)  # so that their order says nothing of their scores
            chosen = [
                ChosenItem(AUDIT, page, model_version=audit.model_number, probability=len(sample) / size)
                for size, sample in zip(state.sizes, state.pages_of(audit.rounds[index]), strict=True)
                for page in sample
            ]
            request = BatchRequest(neutral_batch_name(project), BatchSource.LIST, people, page_ids=pages)
            audit.batches.add(start_batch(project, request, chosen))
        audit.rounds_started = max(audit.rounds_started, index + 1)
        audit.save(update_fields=["rounds_started"])
