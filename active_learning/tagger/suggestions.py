"""The spans that are suggested on a page. No model runs here: workers have stored their predictions."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from active_learning.models import NO_MODEL, EntityModel, EntityPlan
from active_learning.tagger.known_names import known_names
from active_learning.tagger.labels import current_labels, ready_labels
from active_learning.tagger.reserved_books import is_reserved
from annotations.answers.suggestions import Suggestion
from annotations.core.parts import parts_of
from annotations.models import (
    HELD,
    WORK,
    BatchSource,
    Label,
    Project,
    SuggestionSource,
    Task,
    TaskState,
)
from corpus.models import Page
from corpus.text_versions.pinning import present_version
from formats.annotated.parts import is_inside


@dataclass(frozen=True)
class Tagger:
    source: SuggestionSource
    version: str
    labels: dict[str, Label]  # the project's labels, by the tagger's names for them
    model: EntityModel | None = None

    def predictions(self, project: Project) -> QuerySet:
        """One that was made before its page was corrected counts as none, so the page is read again."""
        return project.predictions.filter(
            source=self.source, version=self.version, text_version=present_version("page")
        )


def own_tagger(plan: EntityPlan) -> Tagger | None:
    model = EntityModel.current(plan.project) if plan.recipe != NO_MODEL else None
    return Tagger(SuggestionSource.MODEL, str(model.number), current_labels(model), model) if model else None


def taggers(plan: EntityPlan) -> list[Tagger]:
    """The most trusted comes first."""
    found = []
    if own := own_tagger(plan):
        found.append(own)
    labels = ready_labels(plan.project, plan.ready_labels) if plan.ready_labels else None
    if labels:
        found.append(Tagger(SuggestionSource.READY, plan.ready_tagger, labels))
    return found


def tasks_with_suggestions(plan: EntityPlan) -> QuerySet[Task]:
    """The held tasks on which suggestions may be shown."""
    tasks = plan.project.tasks.filter(Q(trial=WORK) | ~Q(batch__source=BatchSource.PRACTICE), state__in=HELD)
    if not plan.suggest:
        return tasks.none()
    return tasks if plan.suggest_on_overlap else tasks.filter(~Q(trial=WORK) | Q(draw__wanted=1))


def taggers_for(task: Task, plan: EntityPlan, available: list[Tagger]) -> list[Tagger]:
    """The project's own model is left out if it is tested on the book, or may have learned an answer to the page."""
    answered = task.trial != WORK or task.draw.tasks.filter(state=TaskState.LABELLED).exists()
    if answered or is_reserved(plan, task.draw.book.identifier):
        return [tagger for tagger in available if not tagger.model]
    return available


def unread_pages(plan: EntityPlan, tagger: Tagger) -> QuerySet:
    """The ids of held pages that the tagger has not predicted. Those on a screen come before preloaded ones."""
    unread = tasks_with_suggestions(plan).exclude(draw__page__in=tagger.predictions(plan.project).values("page"))
    return unread.order_by("state", "position").values_list("draw__page", flat=True)


def suggestions_for(project: Project, page: Page, available: list[Tagger]) -> list[Suggestion]:
    """The project's model is trusted most, then known names, then a ready tagger. Each fills only the gaps so far."""
    names = known_names(project, page)
    from_model: list[Suggestion] = []
    from_ready_tagger: list[Suggestion] = []
    regions: list[Suggestion] = []
    for tagger in available:
        entities = from_model if tagger.model else from_ready_tagger
        of_page = tagger.predictions(project).filter(page=page, text_version=page.text_version)
        predicted = of_page.values_list("spans", flat=True).first()
        for start, end, name in predicted or ():
            if label := tagger.labels.get(name):
                group = regions if label.region else entities
                group.append(Suggestion(start, end, label.pk, tagger.source))

    chosen: list[Suggestion] = []
    for offered in (_corrected(from_model, names), names, _corrected(from_ready_tagger, names)):
        taken = {offset for each in chosen for offset in range(each.start, each.end)}
        chosen += [each for each in offered if taken.isdisjoint(range(each.start, each.end))]
    part = parts_of(project, [page]).get(page.pk)
    inside = (each for each in (*chosen, *regions) if is_inside(part, each.start, each.end))
    distinct = {(each.start, each.end, each.label): each for each in inside}
    return sorted(distinct.values(), key=lambda each: (each.start, -each.end, each.label))


def _corrected(predicted: list[Suggestion], names: list[Suggestion]) -> list[Suggestion]:
    """Where people have given the same words another label, theirs replaces the tagger's."""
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
