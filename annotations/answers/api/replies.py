"""Tasks and their answers as the API shows them."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotations.answers.draft_changes import draft_comment
from annotations.core.replies import AnnotationInfo, ItemInfo, SpanInfo, annotation_info, item_infos
from annotations.models import Project, Task


@dataclass
class RejectedSuggestion:
    start: int
    end: int
    label: int


@dataclass
class TaskWork:
    """A task's answer, and its draft, which is shown to its author only."""

    id: int
    latest: AnnotationInfo | None
    draft: list[SpanInfo] | None  # None if there is no draft
    draft_comment: str
    draft_rejected: list[RejectedSuggestion]
    draft_version: int  # grows with each change of the draft


@dataclass
class TaskInfo(TaskWork, ItemInfo):
    batch: int | None
    practice: bool  # once it is answered, its practice result can be asked for
    sent_back: str  # an adjudicator's comment; answer the page again to clear it


def task_work(project: Project, task: Task, own: bool = True) -> TaskWork:
    latest = annotation_info(project, task.latest) if task.latest else None
    if not own or task.draft is None:
        version = task.draft_version if own else 0
        return TaskWork(task.pk, latest, draft=None, draft_comment="", draft_rejected=[], draft_version=version)
    return TaskWork(
        id=task.pk,
        latest=latest,
        draft=[SpanInfo(**span) for span in task.draft],
        draft_comment=draft_comment(task),
        draft_rejected=[RejectedSuggestion(**each) for each in task.draft_rejected],
        draft_version=task.draft_version,
    )


def task_info(project: Project, task: Task, item: ItemInfo, own: bool = True) -> TaskInfo:
    return TaskInfo(
        **vars(item),
        **vars(task_work(project, task, own)),
        batch=task.batch_id,
        practice=task.is_practice,
        sent_back=task.sent_back.comment if task.sent_back else "",
    )


def task_infos(project: Project, tasks: Sequence[Task]) -> list[TaskInfo]:
    """The tasks as their own annotator sees them, with their drafts."""
    items = item_infos(task.draw for task in tasks)
    return [task_info(project, task, items[task.draw_id]) for task in tasks]
