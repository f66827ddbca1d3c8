"""Recording which suggestions were on screen, and which of them an answer kept."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from more_itertools import first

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
    suggester: int | None = None  # the id of the one that made it, unless its source is built in

    @classmethod
    def of_page(cls, label: int, source: SuggestionSource, suggester: int | None) -> Self:
        """A label for the page as a whole is recorded as an empty span at its start."""
        return cls(0, 0, label, source, suggester=suggester)

    @property
    def is_of_page(self) -> bool:
        return self.end == 0

    @property
    def place(self) -> tuple[int, int, int]:
        return self.start, self.end, self.label


def note_served(project: Project, task: Task, suggestions: Iterable[Suggestion]) -> None:
    """Record that the server gave these suggestions. The task's answers then count as made with them on screen."""
    served = set(map(_as_stored, suggestions))
    carry_draft(task)
    if served <= set(map(tuple, task.suggestions_served)):
        return
    with locked(project):
        task.refresh_from_db(fields=CARRIED_FIELDS)
        carry_draft(task)
        task.suggestions_served = sorted(served | set(map(tuple, task.suggestions_served)))
        task.save(update_fields=CARRIED_FIELDS)


def _as_stored(suggestion: Suggestion) -> tuple[object, ...]:
    made_by = [suggestion.suggester] if suggestion.suggester else []
    return *suggestion.place, suggestion.source, *made_by


def served_suggestions(task: Task, label_ids: Mapping[int, int]) -> list[Suggestion]:
    return [
        Suggestion(start, end, label_ids.get(label, label), SuggestionSource(source), suggester=first(made_by, None))
        for start, end, label, source, *made_by in task.suggestions_served
    ]


def shown_suggestions(
    task: Task, claimed: Iterable[Suggestion], version: int, label_ids: Mapping[int, int]
) -> set[Suggestion]:
    """Those that were served, and any others that a client says it showed, on that version of the text."""
    served = set(served_suggestions(task, label_ids))
    known = {(each.place, each.source) for each in served}
    carried = carried_fields(task, [vars(each) for each in claimed], version)
    others = (Suggestion(each["start"], each["end"], each["label"], each["source"]) for each in carried)
    return served | {each for each in others if (each.place, each.source) not in known}


def tally_suggestions(
    task: Task, suggested: set[Suggestion], spans: Iterable[NewSpan], label: int | None, version: int
) -> None:
    """The suggestions are in the present text, and the answer's spans in that version."""
    carried = carried_fields(task, [vars(span) for span in spans], version)
    marked = {(span["start"], span["end"], span["label"]) for span in carried} | {(0, 0, label)}
    shown = Counter((each.source, each.suggester) for each in suggested)
    kept = Counter((each.source, each.suggester) for each in suggested if each.place in marked)
    task.suggestion_tallies.all().delete()
    SuggestionTally.objects.bulk_create(
        SuggestionTally(task=task, source=source, suggester=suggester or 0, shown=count, kept=kept[source, suggester])
        for (source, suggester), count in shown.items()
    )
