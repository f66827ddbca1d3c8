"""Leaving a random share of pages without suggestions, so that their effect can be measured."""

from collections.abc import Sequence

from active_learning.models import SuggestionArm, SuggestionPlan
from annotations.answers.suggestions import Suggestion
from annotations.core.parts import parts_of
from annotations.models import Project, Task
from annotations.queue.draws import HASH_RANGE, page_hash
from formats.annotated.parts import text_of_part


def unless_withheld(project: Project, task: Task, suggestions: list[Suggestion]) -> list[Suggestion]:
    """For a task that may have suggestions. They are recorded alike, whether it is shown them or not."""
    arm = SuggestionArm.objects.filter(task=task).first() or _assign_arm(project, task)
    if not arm:
        return suggestions
    if suggestions and not task.latest_id:
        _record(arm, suggestions, task.draw.page.text_version)
    return [] if arm.withheld else suggestions


def _assign_arm(project: Project, task: Task) -> SuggestionArm | None:
    """A task that has had suggestions or an answer already is no part of the experiment."""
    share = SuggestionPlan.of(project).withheld_share
    if not share or task.suggestions_served or task.latest_id:
        return None
    page = task.draw.page
    part = parts_of(project, [page]).get(page.pk)
    text = page.text if part is None else text_of_part(page.text, part)
    # By page, so that all who answer it work under the same conditions.
    withheld = page_hash(project.seed, f"withheld/{task.draw.rank}") < share * HASH_RANGE
    assigned = {"withheld": withheld, "share": share, "words": len(text.split())}
    return SuggestionArm.objects.get_or_create(task=task, defaults=assigned)[0]


def _record(arm: SuggestionArm, suggestions: Sequence[Suggestion], text_version: int) -> None:
    """It keeps the latest spans, but the first label for the whole page, since no other replaces that on screen."""
    if arm.suggested and suggestions[0].is_of_page:
        return
    places = [list(each.place) for each in suggestions]
    if (places, text_version) != (arm.suggested, arm.text_version):
        SuggestionArm.objects.filter(pk=arm.pk).update(suggested=places, text_version=text_version)
