"""Which tasks are shown suggestions."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from active_learning.audits.rounds import AUDIT
from active_learning.classifier.holding_out import HELD_OUT
from active_learning.models import SuggestionPlan
from active_learning.tagger.reserved_books import is_reserved
from annotations.core.task_kind import has_positive_pages
from annotations.models import HELD, RANDOM, WORK, BatchSource, Project, Task, TaskState
from annotations.queue.draws import HASH_RANGE

_OVERLAPPED = ~Q(draw__wanted=1)


@dataclass
class HeldPages:
    """The pages that people have been given to label now, and how many of them each rule leaves without suggestions."""

    total: int
    measuring: int  # in an audit, or drawn to test the classifier
    at_random: int
    overlapped: int


def tasks_with_suggestions(project: Project) -> QuerySet[Task]:
    """The held tasks on which suggestions may be shown. Workers read these pages ahead of people."""
    plan = SuggestionPlan.of(project)
    tasks = project.tasks.filter(Q(trial=WORK) | ~Q(batch__source=BatchSource.PRACTICE), state__in=HELD)
    if not plan.suggest:
        return tasks.none()
    without = Q(pk__in=[])
    if not plan.suggest_on_overlap:
        without |= _OVERLAPPED
    if has_positive_pages(project):
        without |= _measures_something(project)
        if not plan.suggest_on_random_sample:
            without |= _in_random_sample(project)
    # A check on a known answer is no data, and having no suggestions would give it away.
    return tasks.exclude(Q(trial=WORK) & without)


def held_pages(project: Project) -> HeldPages:
    """A page that several rules apply to is counted under the first."""
    plan = SuggestionPlan.of(project)
    tasks = project.tasks.filter(trial=WORK, state__in=HELD)

    def pages(rule: Q) -> set[int]:
        return set(tasks.filter(rule).values_list("draw", flat=True))

    is_estimated = has_positive_pages(project)
    measuring = pages(_measures_something(project)) if is_estimated else set()
    at_random = pages(_in_random_sample(project)) if is_estimated and not plan.suggest_on_random_sample else set()
    overlapped = set() if plan.suggest_on_overlap else pages(_OVERLAPPED)
    return HeldPages(
        total=len(pages(Q())),
        measuring=len(measuring),
        at_random=len(at_random - measuring),
        overlapped=len(overlapped - at_random - measuring),
    )


def _measures_something(project: Project) -> Q:
    """Estimates take these pages' labels for the truth. A suggestion would pull them towards a machine's errors."""
    audit_batches = project.audits.filter(batches__isnull=False).values("batches")
    return Q(draw__strategy__in=[AUDIT, HELD_OUT]) | Q(batch__isnull=False, batch__in=audit_batches)


def _in_random_sample(project: Project) -> Q:
    """Whatever chose it, a page joins the sample once those before it in the random order are answered."""
    next_rank = project.pool.filter(drawn=False).order_by("rank").values_list("rank", flat=True).first()
    return Q(draw__strategy=RANDOM) | Q(draw__rank__lte=HASH_RANGE - 1 if next_rank is None else next_rank)


def own_model_may_suggest(project: Project, task: Task) -> bool:
    """Not if it may have learned an answer to the page, or is tested on the page."""
    if task.trial != WORK or task.draw.gold_id or task.draw.tasks.filter(state=TaskState.LABELLED).exists():
        return False
    if has_positive_pages(project) and Task.objects.filter(_in_random_sample(project), pk=task.pk).exists():
        return False
    return not is_reserved(project, task.draw.book.identifier)
