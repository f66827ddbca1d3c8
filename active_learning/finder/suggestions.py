"""The roles that are suggested on a page. No model runs here: they were stored when the book's poems were found."""

from annotations.answers.suggestions import Suggestion, served_suggestions
from annotations.models import HELD, LABELLED_WORK, SuggestionSource, Task
from poems.corrections.page_roles import current_roles
from poems.job_kinds import STARTER
from poems.models import Finding
from poems.role_spans import filled_lines


def suggested_roles(task: Task) -> list[Suggestion]:
    """One for each line that is not empty, or none at all. They are never a person's roles."""
    if task.is_practice or task.state not in HELD:
        return []
    lines = filled_lines(task.draw.page.text)
    labels = _first_suggested(task, len(lines)) or _finders_labels(task, [line.number for line in lines])
    if not labels:
        return []
    return [
        Suggestion(line.start, line.end, label, SuggestionSource.MODEL)
        for line, label in zip(lines, labels, strict=True)
    ]


def _first_suggested(task: Task, line_count: int) -> list[int]:
    """The labels that the page's first annotator was shown. A later finder may have learned that person's answer."""
    for earlier in task.draw.tasks.order_by("pk").only("suggestions_served", "draw"):
        served = served_suggestions(earlier, {})
        if len(served) == line_count:
            return [suggestion.label for suggestion in served]
    return []


def _finders_labels(task: Task, line_numbers: list[int]) -> list[int]:
    draw = task.draw
    is_answered = draw.gold_id or draw.tasks.filter(LABELLED_WORK).exists()
    if is_answered and not Finding.objects.filter(book=draw.book_id, model=STARTER).exists():
        return []
    roles = current_roles([draw.page_id], finders_only=True).get(draw.page_id)
    if not roles:
        return []
    label_ids = dict(task.project.labels.values_list("name", "pk"))
    return [label_ids[roles[number]] for number in line_numbers]
