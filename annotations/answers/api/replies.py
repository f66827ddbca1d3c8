"""Tasks and their answers as the API shows them."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotations.answers.draft_changes import draft_comment, draft_spans
from annotations.answers.text_versions import note_text_served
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
    text_version: int  # of the page's text that these offsets refer to


@dataclass
class TaskInfo(TaskWork, ItemInfo):
    batch: int | None
    practice: bool  # once it is answered, its practice result can be asked for
    sent_back: str  # an adjudicator's comment; answer the page again to clear it


def task_work(project: Project, task: Task, own: bool = True) -> TaskWork:
    page = task.draw.page
    latest = annotation_info(project, task.latest, page) if task.latest else None
    if not own or task.draft is None:
        return TaskWork(
            id=task.pk,
            latest=latest,
            draft=None,
            draft_comment="",
            draft_rejected=[],
            draft_version=task.draft_version if own else 0,
            text_version=page.text_version,
        )
    spans = draft_spans(task)  # this carries the rejected suggestions too
    return TaskWork(
        id=task.pk,
        latest=latest,
        draft=[SpanInfo(**span) for span in spans],
        draft_comment=draft_comment(task),
        draft_rejected=[RejectedSuggestion(**each) for each in task.draft_rejected],
        draft_version=task.draft_version,
        text_version=page.text_version,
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
    note_text_served(tasks)
    items = item_infos(project, (task.draw for task in tasks))
    return [task_info(project, task, items[task.draw_id]) for task in tasks]
