"""Operations as the API shows them."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet

from jobs.replies import JobInfo, job_infos
from operations.models import Operation, OperationState, Step


@dataclass
class OperationInfo:
    id: int
    kind: str
    summary: str
    done_by: str  # empty for a command
    done_at: datetime
    under_way: bool
    state: OperationState
    undone_by: str  # empty if an import that was stopped undid itself
    undone_at: datetime | None
    undo_job: JobInfo | None
    taken_back: dict[str, int]  # by noun, such as answer
    kept: dict[str, int]  # what was not taken back, since later work depends on it


def listed_operations() -> QuerySet[Operation]:
    """The operations that changed something, newest first."""
    has_steps = Exists(Step.objects.filter(operation=OuterRef("pk")))
    listed = Operation.objects.filter(has_steps | ~Q(state=OperationState.DONE))
    return listed.select_related("job", "undo_job", "done_by", "undone_by").order_by("-pk")


def operation_infos(operations: list[Operation]) -> list[OperationInfo]:
    kept: dict[int, Counter[str]] = defaultdict(Counter)
    tried = Step.objects.filter(operation__in=operations, kept__isnull=False)
    for operation_id, counts in tried.values_list("operation", "kept"):
        kept[operation_id].update(counts)
    jobs = {job.id: job for job in job_infos(each.undo_job for each in operations if each.undo_job)}
    return [
        OperationInfo(
            id=each.pk,
            kind=each.kind,
            summary=each.summary,
            done_by=each.done_by.username if each.done_by else "",
            done_at=each.done_at,
            under_way=each.job is not None and each.job.finished_at is None,
            state=OperationState(each.state),
            undone_by=each.undone_by.username if each.undone_by else "",
            undone_at=each.undone_at,
            undo_job=jobs.get(each.undo_job_id or 0),
            taken_back=each.taken_back,
            kept=dict(kept[each.pk]),
        )
        for each in operations
    ]
