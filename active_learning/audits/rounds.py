"""Starting an audit, and each of its looks, as batches."""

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


def planned_looks(state: AuditState, goal: Goal, looks: int) -> list[list[int]]:
    """Without those that pass the limit; and none if the price itself does."""
    pages = pages_needed(state.prospects, state.known, goal, ALPHA / looks)
    if pages is None or pages > MOST_PAGES:
        return []
    plan = plan_rounds(state.prospects, state.known, goal, looks)
    kept = [counts for counts in plan if sum(counts) <= MOST_PAGES]
    return kept if kept and sum(kept[-1]) >= pages else [*kept, allocate(state.prospects, pages, goal.aim)]


def start_audit(audit: Audit, goal: Goal, looks: int, people: list[int]) -> None:
    state = AuditState(audit)
    if state.pages_gone:
        raise Conflict("Pages have left the project since this audit was prepared. Prepare it afresh.")
    if not (plan := planned_looks(state, goal, looks)):
        raise Refusal(f"That goal cannot be met within an audit's limit of {MOST_PAGES:,} pages. Choose a looser one.")
    with locked(audit.project):
        if not Audit.objects.filter(pk=audit.pk, looks_started=0).update(aim=goal.aim, figure=goal.figure, looks=plan):
            raise Conflict("This audit has started, or another has been prepared in its place.")
        continue_audit(audit, people)


def discard_audit(audit: Audit) -> None:
    with locked(audit.project):
        if not Audit.objects.filter(pk=audit.pk, looks_started=0).delete()[0]:
            raise Conflict("An audit that has started is kept, whatever it shows.")


def continue_audit(audit: Audit, people: list[int]) -> None:
    """With the next look; or with what is left of this one, if its batch was closed."""
    with locked(audit.project) as project:
        audit.refresh_from_db()
        state = AuditState(audit)
        if not state.same_question:
            raise Conflict("The positive labels have changed since this audit was prepared. Prepare a new one.")
        if (look := state.looks_done) == len(audit.looks):
            raise Conflict("The audit has no look left." if look else "Start the audit first.")
        if look < audit.looks_started and state.open_batch:
            raise Conflict("This look's batch is still open.")
        if pages := state.unanswered(look):
            random.Random(audit.pk).shuffle(pages)  # so that their order tells nothing of their scores
            choices = [
                ChosenItem(AUDIT, page, model_version=audit.model_number, probability=len(own) / size)
                for size, own in zip(state.sizes, state.pages_of(audit.looks[look]), strict=True)
                for page in own
            ]
            name = neutral_batch_name(project)
            audit.batches.add(
                start_batch(project, BatchRequest(name, BatchSource.LIST, people, page_ids=pages), choices)
            )
        audit.looks_started = max(audit.looks_started, look + 1)
        audit.save(update_fields=["looks_started"])
