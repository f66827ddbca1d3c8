"""What is offered on a page. No model runs here: workers have left their predictions."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from more_itertools import chunked

from active_learning.models import NO_MODEL, EntityModel, EntityPlan
from active_learning.tagger.options import labels_now, ready_labels
from active_learning.tagger.reserved_books import may_be_a_test
from annotations.answers.suggestions import Suggestion
from annotations.models import (
    HELD,
    WORK,
    BatchSource,
    Gold,
    GoldSpan,
    Label,
    Project,
    Span,
    SuggestionSource,
    Task,
    TaskState,
)
from corpus.models import Page
from formats.mentions import name_in
from formats.tokens import tokenize

_NAME_TOKENS = 8
_NAMES_AT_ONCE = 5000
_VOTES = 5000  # the latest spans that are counted for one page


@dataclass(frozen=True)
class Tagger:
    source: SuggestionSource
    version: str
    labels: dict[str, Label]  # by its own names
    model: EntityModel | None = None

    def predictions(self, project: Project) -> QuerySet:
        return project.predictions.filter(source=self.source, version=self.version)


def own_tagger(plan: EntityPlan) -> Tagger | None:
    model = plan.recipe != NO_MODEL and EntityModel.current(plan.project)
    return Tagger(SuggestionSource.MODEL, str(model.number), labels_now(model), model) if model else None


def taggers(plan: EntityPlan) -> list[Tagger]:
    """The most trusted first."""
    labels = ready_labels(plan.project, plan.ready_labels) if plan.ready_labels else None
    ready = Tagger(SuggestionSource.READY, plan.ready_tagger, labels) if labels else None
    return list(filter(None, [own_tagger(plan), ready]))


def helped_tasks(plan: EntityPlan) -> QuerySet[Task]:
    """The pages in hand that may have suggestions."""
    tasks = plan.project.tasks.filter(Q(trial=WORK) | ~Q(batch__source=BatchSource.PRACTICE), state__in=HELD)
    if not plan.suggest:
        return tasks.none()
    return tasks if plan.suggest_on_overlap else tasks.filter(~Q(trial=WORK) | Q(draw__wanted=1))


def taggers_for(task: Task, plan: EntityPlan, working: list[Tagger]) -> list[Tagger]:
    """Not the project's model, if it is tested on the book or may have learned somebody's answer to the page."""
    answered = task.trial != WORK or task.draw.tasks.filter(state=TaskState.LABELLED).exists()
    barred = answered or may_be_a_test(plan, task.draw.book.identifier)
    return [tagger for tagger in working if not (barred and tagger.model)]


def unread_pages(plan: EntityPlan, tagger: Tagger) -> QuerySet:
    """Ids. Those on a screen come before those that are preloaded."""
    unread = helped_tasks(plan).exclude(draw__page__in=tagger.predictions(plan.project).values("page"))
    return unread.order_by("state", "position").values_list("draw__page", flat=True)


def suggestions_for(project: Project, page: Page, working: list[Tagger]) -> list[Suggestion]:
    """A later source adds only what the earlier ones leave untouched. People's label for a name outranks a tagger's."""
    names = known_names(project, page)
    settled: dict[tuple[int, int], list[Suggestion]] = defaultdict(list)
    for each in names:
        settled[each.start, each.end].append(each)
    sources: list[list[Suggestion]] = []
    regions: list[Suggestion] = []
    for tagger in working:
        sources.append([])
        for start, end, name in (
            tagger.predictions(project).filter(page=page).values_list("spans", flat=True).first() or ()
        ):
            if (label := tagger.labels.get(name)) and label.region:
                regions.append(Suggestion(start, end, label.pk, tagger.source))
            elif label:
                own, theirs = Suggestion(start, end, label.pk, tagger.source), settled.get((start, end), [])
                sources[-1] += [own] if not theirs or label.pk in (each.label for each in theirs) else theirs
    sources.insert(sum(tagger.source == SuggestionSource.MODEL for tagger in working), names)
    chosen: list[Suggestion] = []
    for offered in sources:
        taken = {at for each in chosen for at in range(each.start, each.end)}
        chosen += [each for each in offered if taken.isdisjoint(range(each.start, each.end))]
    distinct = {(each.start, each.end, each.label): each for each in (*chosen, *regions)}
    return sorted(distinct.values(), key=lambda each: (each.start, -each.end, each.label))


def known_names(project: Project, page: Page) -> list[Suggestion]:
    """The longest that other pages have, each labelled as it most often is. Gold replaces the answers under it."""
    tokens, places = page.own_tokens or tokenize(page.text), defaultdict(list)
    for first, (start, _) in enumerate(tokens):
        for _, end in tokens[first : first + _NAME_TOKENS]:
            if name := name_in(page.text[start:end]):
                places[name].append((start, end))
    labels = _labels_of(project, page, list(places))
    chosen, taken = list[Suggestion](), set[int]()
    found = sorted((start - end, start, end, name) for name in labels for start, end in places[name])
    for _, start, end, name in found:
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            chosen += [Suggestion(start, end, label, SuggestionSource.NAMES) for label in labels[name]]
    return chosen


def _labels_of(project: Project, page: Page, names: list[str]) -> dict[str, tuple[int, ...]]:
    usable = list(project.labels.filter(archived=False, region=False).values_list("pk", flat=True))
    answers = Span.objects.filter(
        ~Exists(Gold.objects.filter(draw=OuterRef("annotation__task__draw"))),
        annotation__task__latest=F("annotation"),
        annotation__task__state=TaskState.LABELLED,
        annotation__task__trial=WORK,
        unsure=False,
    ).exclude(annotation__task__draw__page=page)
    golds = GoldSpan.objects.filter(gold__draw__gold=F("gold")).exclude(gold__draw__page=page)
    votes: dict[str, Counter[tuple[int, ...]]] = defaultdict(Counter)
    for some in chunked(names, _NAMES_AT_ONCE):
        for spans, answer in ((golds, "gold"), (answers, "annotation")):
            matching = spans.filter(name__in=some, label__in=usable)
            stacks = defaultdict(list)
            for name, *place, label in matching.order_by("-pk").values_list("name", answer, "start", "label")[:_VOTES]:
                stacks[name, *place].append(label)
            for (name, *_), labels in stacks.items():
                votes[name][tuple(sorted(labels))] += 1
    return {name: counts.most_common(1)[0][0] for name, counts in votes.items()}
