"""Leaving a random share of pages without suggestions, so that their effect can be measured."""

from collections.abc import Collection, Sequence

from active_learning.models import SuggestionArm, SuggestionPlan
from annotations.answers.suggestions import Suggestion
from annotations.core.parts import parts_of
from annotations.models import Project, Task
from annotations.queue.draws import HASH_RANGE, page_hash
from formats.annotated.parts import text_of_part


def unless_withheld(
    project: Project, task: Task, suggestions: list[Suggestion], sources: Collection[str]
) -> list[Suggestion]:
    """For a task that may have suggestions. They and their sources are recorded, whether it is shown them or not."""
    arm = SuggestionArm.objects.filter(task=task).first() or _assign_arm(project, task)
    _record(arm, task, suggestions, sources)
    return [] if arm.withheld else suggestions


def _assign_arm(project: Project, task: Task) -> SuggestionArm:
    """A task that has had suggestions or an answer already is no part of the experiment."""
    share = 0 if task.suggestions_served or task.latest_id else SuggestionPlan.of(project).withheld_share
    page = task.draw.page
    part = parts_of(project, [page]).get(page.pk)
    text = page.text if part is None else text_of_part(page.text, part)
    # By page, so that all who answer it work under the same conditions.
    withheld = page_hash(project.seed, f"withheld/{task.draw.rank}") < share * HASH_RANGE
    assigned = {"withheld": withheld, "share": share, "words": len(text.split())}
    return SuggestionArm.objects.get_or_create(task=task, defaults=assigned)[0]


def _record(arm: SuggestionArm, task: Task, suggestions: Sequence[Suggestion], sources: Collection[str]) -> None:
    """It keeps the latest spans, but the first label for the whole page, since no other replaces that on screen."""
    fields: dict[str, object] = {"sources": sorted({*arm.sources, *sources})}
    if arm.share and suggestions and not task.latest_id and not (arm.suggested and suggestions[0].is_of_page):
        fields["suggested"] = [list(each.place) for each in suggestions]
        fields["text_version"] = task.draw.page.text_version
    if any(getattr(arm, name) != value for name, value in fields.items()):
        SuggestionArm.objects.filter(pk=arm.pk).update(**fields)
