"""Changes to a draft. Each names only what it touches, so that one browser cannot overwrite another's work.

The browser applies changes by the same rules, in `frontend/src/workbench/draft.ts`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from annotations.core import fast_queries
from annotations.models import ANSWERED, Task, distinct

Place = tuple[int, int, int]  # start, end and label, which identify a span on its page
SpanFields = dict[str, Any]

_REMEMBERED_CHANGES = 20


@dataclass(frozen=True)
class DraftChange:
    id: UUID  # made by the client, so that a retry is applied once
    spans: list[SpanFields] = field(default_factory=list)  # added, or with a changed `note` or `unsure`
    removed: list[SpanFields] = field(default_factory=list)
    rejected: list[SpanFields] = field(default_factory=list)  # suggestions
    unrejected: list[SpanFields] = field(default_factory=list)
    comment: str | None = None
    comment_before: str = ""


@dataclass
class _Content:
    spans: dict[Place, SpanFields]
    comment: str
    rejected: dict[Place, SpanFields]


def _by_place(spans: Iterable[SpanFields], label_ids: Mapping[int, int]) -> dict[Place, SpanFields]:
    relabelled = (span | {"label": label_ids.get(span["label"], span["label"])} for span in spans)
    return {(span["start"], span["end"], span["label"]): span for span in relabelled}


def _without(spans: dict[Place, SpanFields], places: Mapping[Place, SpanFields]) -> dict[Place, SpanFields]:
    return {place: span for place, span in spans.items() if place not in places}


def _saved_content(task: Task) -> _Content:
    if not task.latest:
        return _Content({}, "", {})
    spans = [
        {"start": span.start, "end": span.end, "label": span.label_id, "note": span.note, "unsure": span.unsure}
        for span in distinct(fast_queries.spans_of(task.latest))
    ]
    return _Content(_by_place(spans, {}), task.latest.comment, {})


def _content(task: Task, label_ids: Mapping[int, int]) -> _Content:
    if task.draft is None:
        return _saved_content(task)
    return _Content(_by_place(task.draft, label_ids), draft_comment(task), _by_place(task.draft_rejected, label_ids))


def draft_comment(task: Task) -> str:
    """Until the draft has a comment of its own, it has the saved answer's."""
    if task.draft_comment is not None:
        return task.draft_comment
    return task.latest.comment if task.latest else ""


def _merged_comment(current: str, before: str, after: str) -> str:
    """If another browser has changed the comment meanwhile, both texts are kept."""
    if current == before or current in after:
        return after
    return current if after in current else f"{current}\n{after}"


def apply_changes(task: Task, changes: Iterable[DraftChange], label_ids: Mapping[int, int]) -> None:
    """`label_ids` maps merged labels to their current ids. The caller must then call `store_draft`."""
    for change in changes:
        if str(change.id) in task.draft_change_ids:
            continue
        content = _content(task, label_ids)
        spans = _without(content.spans, _by_place(change.removed, label_ids)) | _by_place(change.spans, label_ids)
        rejected = _without(content.rejected, _by_place(change.unrejected, label_ids))
        task.draft = list(spans.values())
        task.draft_rejected = list((rejected | _by_place(change.rejected, label_ids)).values())
        task.draft_comment = content.comment
        if change.comment is not None:
            task.draft_comment = _merged_comment(content.comment, change.comment_before, change.comment)
        task.draft_change_ids = [*task.draft_change_ids, str(change.id)][-_REMEMBERED_CHANGES:]


def says_more_than_answer(task: Task, label_ids: Mapping[int, int]) -> bool:
    """Whether the draft differs from the saved answer. Rejected suggestions count only until the item is answered."""
    content = _content(task, label_ids)
    saved = _saved_content(task)
    if content.rejected and task.state not in ANSWERED:
        return True
    return content.spans != saved.spans or content.comment.strip() != saved.comment


def clear_draft(task: Task) -> None:
    task.draft = None
    task.draft_comment = None
    task.draft_rejected = []


def store_draft(task: Task) -> None:
    task.draft_version += 1
    fast_queries.save(task, "draft", "draft_comment", "draft_rejected", "draft_change_ids", "draft_version")
