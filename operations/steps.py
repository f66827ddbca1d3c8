"""How each kind of step is undone. A package lists its own in a module named `step_kinds`."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from operations.models import Operation, OperationState


@dataclass
class Undone:
    """Counts by singular noun, such as answer or book."""

    taken_back: Counter[str] = field(default_factory=Counter)
    kept: Counter[str] = field(default_factory=Counter)  # since later work depends on it


def taken_back(noun: str, count: int = 1) -> Undone:
    return Undone(taken_back=Counter({noun: count}))


def kept(noun: str, count: int = 1) -> Undone:
    return Undone(kept=Counter({noun: count}))


# Each function takes a step's details, and runs in a transaction. It must allow for rows that have gone, and for being
# called again if it kept something. The names and details are stored, so they can change only through a migration.
STEP_KINDS: dict[str, Callable[..., Undone]] = {}


@transaction.atomic
def undo_last_step(operation_id: int, by: User | None) -> bool:
    """Undo the latest step that has not been tried. Returns whether any are left to try."""
    operation = Operation.objects.select_for_update().get(pk=operation_id)
    untried = operation.steps.filter(kept__isnull=True)
    step = untried.order_by("pk").last()
    if not step:
        return False
    undone = STEP_KINDS[step.kind](**step.details)
    if undone.kept.total():
        step.kept = {noun: count for noun, count in undone.kept.items() if count > 0}
        step.save(update_fields=["kept"])
    else:
        step.delete()
    more = untried.exists()
    operation.taken_back = dict(Counter(operation.taken_back) + undone.taken_back)
    operation.state = OperationState.UNDOING if more else OperationState.UNDONE
    operation.undone_by = by
    operation.undone_at = timezone.now()
    operation.save()
    return more
