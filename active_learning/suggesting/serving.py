"""What is suggested on a task. No model runs here, and no server is called: workers have stored the predictions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from active_learning.evidence.withholding import unless_withheld
from active_learning.models import SuggestionPlan
from active_learning.suggesting.eligibility import own_model_may_suggest, tasks_with_suggestions
from active_learning.suggesting.job_kinds import request_run, run_suggester
from active_learning.suggesting.runs import KnownNamesRun, OwnTaggerRun, SourceRun, SuggesterRun, runs_of
from active_learning.suggesting.waiting import unread_held_pages
from active_learning.tagger.job_kinds import request_suggesting, suggest
from active_learning.tagger.suggestions import unread_pages
from annotations.answers.suggestions import Suggestion, served_suggestions
from annotations.core.limits import MOST_SPANS
from annotations.core.parts import parts_of
from annotations.core.task_kind import kind_of
from annotations.labels.current_ids import current_label_ids
from annotations.models import Project, SuggestionSource, Task
from formats.annotated.parts import is_inside
from jobs.workers import queues_with_workers


@dataclass
class Offer:
    suggestions: list[Suggestion] = field(default_factory=list)
    pending: bool = False  # a worker will soon have more
    project_suggests: bool = True


def offer_for(project: Project, task: Task) -> Offer:
    """This alone decides what a task is shown. It also sets workers on the other pages that people hold."""
    runs = [run for run in runs_of(project) if run.enabled]
    if not (runs and SuggestionPlan.of(project).suggest):
        return Offer(project_suggests=False)
    # This comes before predictions are read, or one that was stored between the two would be missed.
    awaited = {run.key: _read_ahead(project, run) for run in runs}
    if not tasks_with_suggestions(project).contains(task):
        return Offer()
    runs = [run for run in runs if _may_suggest(run, project, task)]
    pending = any(task.draw.page_id in awaited[run.key] for run in runs)
    if kind_of(project).answers.takes_label:
        label = _page_label(project, task, runs)
        offer = Offer(label, pending and not label)
    else:
        offer = Offer(_spans(project, task, runs), pending)
    if runs:  # `pending` stays as it is, so that a page that is left without is asked about just as often
        have_read = [run.key for run in runs if run.pages_read().filter(page=task.draw.page_id).exists()]
        offer.suggestions = unless_withheld(project, task, offer.suggestions, have_read)
    return offer


def _read_ahead(project: Project, run: SourceRun) -> Sequence[int]:
    """Returns the held pages that it is about to read."""
    if isinstance(run, OwnTaggerRun):
        pages = unread_pages(project, run.tagger)
        return pages if pages and request_suggesting(project) and suggest.queue in queues_with_workers() else []
    if not (run.suggester and run.can_read and (pages := unread_held_pages(run.suggester))):
        return []
    request_run(run.suggester)
    return pages if not run.suggester.failures and run_suggester.queue in queues_with_workers() else []


def _may_suggest(run: SourceRun, project: Project, task: Task) -> bool:
    """A source that knows a person's answer to the page would pass it on."""
    if run.is_own_model:
        return own_model_may_suggest(project, task)
    return task.draw.page_id not in run.seen().pages


def _origin(run: SourceRun) -> tuple[SuggestionSource, int | None]:
    if isinstance(run, SuggesterRun):
        return run.source.shown_as, run.suggester.pk
    return SuggestionSource(run.key), None


def _page_label(project: Project, task: Task, runs: list[SourceRun]) -> list[Suggestion]:
    """That of the most trusted source that has one. Once a label has been shown, no other takes its place."""
    page = task.draw.page
    if task.suggestions_served:
        shown = served_suggestions(task, current_label_ids(project, ()))[0]
        is_offered = project.labels.filter(pk=shown.label, archived=False).exists()
        return [shown] if is_offered and any(_origin(run)[1] == shown.suggester for run in runs) else []
    for run in runs:
        predicted = run.predictions([page]).get(page.pk)
        if predicted and predicted.label:
            return [Suggestion.of_page(predicted.label, *_origin(run))]
    return []


def _spans(project: Project, task: Task, runs: list[SourceRun]) -> list[Suggestion]:
    """Each source fills only the gaps that more trusted ones have left. Regions compete only with regions."""
    page = task.draw.page
    part = parts_of(project, [page]).get(page.pk)
    offered = {}
    for run in runs:
        source, suggester = _origin(run)
        predicted = run.predictions([page]).get(page.pk)
        offered[run.key] = [
            Suggestion(span.start, span.end, span.label, source, suggester=suggester)
            for span in (predicted.spans if predicted else ())
            if is_inside(part, span.start, span.end)
        ]
    names = offered.get(KnownNamesRun.key, [])
    regions = set(project.labels.filter(region=True).values_list("pk", flat=True))
    chosen_regions: list[Suggestion] = []
    chosen: list[Suggestion] = []
    for suggestions in offered.values():
        chosen_regions += _in_gaps([each for each in suggestions if each.label in regions], chosen_regions)
        chosen += _in_gaps(_corrected([each for each in suggestions if each.label not in regions], names), chosen)
    distinct = {(each.start, each.end, each.label): each for each in (*chosen, *chosen_regions)}
    return sorted(distinct.values(), key=lambda each: (each.start, -each.end, each.label))[:MOST_SPANS]


def _in_gaps(offered: list[Suggestion], chosen: list[Suggestion]) -> list[Suggestion]:
    taken = {offset for each in chosen for offset in range(each.start, each.end)}
    return [each for each in offered if taken.isdisjoint(range(each.start, each.end))]


def _corrected(predicted: list[Suggestion], names: list[Suggestion]) -> list[Suggestion]:
    """Where people have given the same words another label, theirs replaces the machine's."""
    names_at = defaultdict(list)
    for name in names:
        names_at[name.start, name.end].append(name)
    corrected = []
    for suggestion in predicted:
        known = names_at[suggestion.start, suggestion.end]
        if known and all(name.label != suggestion.label for name in known):
            corrected += known
        else:
            corrected.append(suggestion)
    return corrected
