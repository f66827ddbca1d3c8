"""Recording which suggestions were on screen, and which of them an answer kept."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from annotations.answers.text_versions import CARRIED_FIELDS, carried_fields, carry_draft
from annotations.core.contents import NewSpan
from annotations.core.locking import locked
from annotations.models import Project, SuggestionSource, SuggestionTally, Task


@dataclass(frozen=True)
class Suggestion:
    start: int
    end: int
    label: int
    source: SuggestionSource
    link: str = ""  # only ever one that its annotator chose for the same words


def note_served(project: Project, task: Task, suggestions: Iterable[Suggestion]) -> None:
    """Record that the server gave these suggestions. The task's answers then count as made with them on screen."""
    served = {(each.start, each.end, each.label, each.source) for each in suggestions}
    carry_draft(task)
    if served <= set(map(tuple, task.suggestions_served)):
        return
    with locked(project):
        task.refresh_from_db(fields=CARRIED_FIELDS)
        carry_draft(task)
        task.suggestions_served = sorted(served | set(map(tuple, task.suggestions_served)))
        task.save(update_fields=CARRIED_FIELDS)


def served_suggestions(task: Task, label_ids: Mapping[int, int]) -> list[Suggestion]:
    return [
        Suggestion(start, end, label_ids.get(label, label), SuggestionSource(source))
        for start, end, label, source in task.suggestions_served
    ]


def carried_suggestions(task: Task, shown: Iterable[Suggestion], version: int) -> list[Suggestion]:
    carried = carried_fields(task, [vars(each) for each in shown], version)
    return [Suggestion(each["start"], each["end"], each["label"], each["source"]) for each in carried]


def tally_suggestions(task: Task, suggested: set[Suggestion], spans: Iterable[NewSpan], version: int) -> None:
    """The suggestions are in the present text, and the answer's spans in that version."""
    carried = carried_fields(task, [vars(span) for span in spans], version)
    marked = {(span["start"], span["end"], span["label"]) for span in carried}
    shown = Counter(each.source for each in suggested)
    kept = Counter(each.source for each in suggested if (each.start, each.end, each.label) in marked)
    task.suggestion_tallies.all().delete()
    SuggestionTally.objects.bulk_create(
        SuggestionTally(task=task, source=source, shown=count, kept=kept[source]) for source, count in shown.items()
    )
