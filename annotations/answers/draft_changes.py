"""Changes to a draft. Each names only what it touches, so that one browser cannot overwrite another's work.

The browser applies changes by the same rules, in `frontend/src/workbench/draft.ts`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from uuid import UUID

from annotations.answers.text_versions import (
    CARRIED_FIELDS,
    carried_fields,
    carry_draft,
    place_of,
    version_meant,
)
from annotations.core import fast_queries
from annotations.core.current_details import SpanFields
from annotations.core.replies import spans_on
from annotations.core.stored_relations import Place, Targets
from annotations.models import ANSWERED, Task

_REMEMBERED_CHANGES = 20


@dataclass(frozen=True)
class DraftChange:
    id: UUID  # made by the client, so that a retry is applied once
    spans: list[SpanFields] = field(default_factory=list)  # added, or changed where they stand
    removed: list[SpanFields] = field(default_factory=list)
    rejected: list[SpanFields] = field(default_factory=list)  # suggestions
    unrejected: list[SpanFields] = field(default_factory=list)
    comment: str | None = None
    comment_before: str = ""
    text_version: int | None = None  # None for the version that was last sent to the annotator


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


def _after_removing(spans: dict[Place, SpanFields], removed: Mapping[Place, SpanFields]) -> dict[Place, SpanFields]:
    """A removed span whose words are gone is carried onto a neighbour. If that is a span too, it must stay."""
    neighbours = {
        place
        for place, span in spans.items()
        if place in removed and removed[place].get("text_changed") and not span["text_changed"]
    }
    return _without(spans, {place: span for place, span in removed.items() if place not in neighbours})


def _saved_content(task: Task) -> _Content:
    if not task.latest:
        return _Content({}, "", {})
    spans = [asdict(span) for span in spans_on(task.draw.page, task.latest)]
    return _Content(_by_place(spans, {}), task.latest.comment, {})


def _content(task: Task, label_ids: Mapping[int, int]) -> _Content:
    if task.draft is None:
        return _saved_content(task)
    spans = _by_place(draft_spans(task), label_ids)
    return _Content(spans, draft_comment(task), _by_place(task.draft_rejected, label_ids))


def draft_spans(task: Task) -> list[SpanFields]:
    """In the present text, with every field. A relation whose target another browser has removed is left out."""
    carry_draft(task)
    spans = [{"text_changed": False, "link": "", "attributes": {}, "relations": []} | span for span in task.draft or ()]
    by_place = _by_place(spans, {})
    targets = Targets(by_place)
    return [span | {"relations": targets.resolve(place, span["relations"])} for place, span in by_place.items()]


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
    carry_draft(task)
    for change in changes:
        if str(change.id) in task.draft_change_ids:
            continue
        content = _content(task, label_ids)
        version = version_meant(task, change.text_version)
        added, removed, rejected, unrejected = (
            _by_place(carried_fields(task, spans, version), label_ids)
            for spans in (change.spans, change.removed, change.rejected, change.unrejected)
        )
        task.draft = list((_after_removing(content.spans, removed) | added).values())
        task.draft_rejected = [place_of(span) for span in (_without(content.rejected, unrejected) | rejected).values()]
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
    return _unmarked(content.spans) != _unmarked(saved.spans) or content.comment.strip() != saved.comment


def _unmarked(spans: dict[Place, SpanFields]) -> dict[Place, SpanFields]:
    """A mark for a look is not work. An answer that clears it must leave no draft behind."""
    return {place: span | {"text_changed": False} for place, span in spans.items()}


def clear_draft(task: Task) -> None:
    task.draft = None
    task.draft_comment = None
    task.draft_rejected = []


def store_draft(task: Task) -> None:
    task.draft_version += 1
    fast_queries.save(task, *CARRIED_FIELDS, "draft_comment", "draft_change_ids", "draft_version")
