"""The names that one person has marked in a book, round a span that they want to link. Nobody else's work is read."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from django.contrib.auth.models import User
from django.db.models import Count, F, Q

from annotations.answers.draft_changes import draft_spans
from annotations.answers.drafts import own_tasks
from annotations.authorities.uses import linked_spans
from annotations.core.replies import spans_on
from annotations.models import Label, Project, Task, TaskState
from corpus.models import Page
from formats.annotated.documents import Span
from ner_model.grouping.suggesting import KnownName

_USUAL_LABEL = "PER"
_PAGES_BEFORE = 4
_CHARACTERS_BEFORE = 12_000
_CHARACTERS_AFTER = 3_000
_MOST_SPANS = 300
_MOST_NAMES = 150


@dataclass
class OwnNames:
    text: str  # the asked span's page and those before it, cut to a bounded length
    asked: Span
    spans: list[Span] = field(default_factory=list)  # the person's others in that text, with the same label
    in_book: list[KnownName] = field(default_factory=list)  # those that they have linked most often

    @property
    def links(self) -> set[str]:
        return {each.link for each in self.in_book} | {span.link for span in self.spans if span.link}


def own_names(
    project: Project, user: User, words: str, label: Label | None, page: Page | None, start: int | None
) -> OwnNames:
    """`start` is where the words are on the page. If they are not there, their first unlinked span is taken."""
    label_name = label.name if label else _USUAL_LABEL
    if not page or not words:
        return OwnNames(words, Span(0, len(words), label_name))
    labels = project.labels.filter(Q(pk=label.pk) | Q(merged_into=label)) if label else project.labels.all()
    label_ids = set(labels.values_list("pk", flat=True))
    text = ""
    spans: list[Span] = []
    for task in _tasks_up_to(project, user, page):
        is_earlier = task.draw.page_id != page.pk
        spans += [_moved(span, len(text)) for span in _spans_of(task, label_ids, label_name)]
        text += f"{task.draw.page.text}\n" if is_earlier else ""
    page_start = len(text)
    text += page.text
    at = _place_of(words, text, page_start, start, spans)
    if at is None:
        at = len(text) + 2
        text += f"\n\n{words}"
    first = max(at - _CHARACTERS_BEFORE, 0)
    last = at + len(words) + _CHARACTERS_AFTER
    others = [span for span in spans if span.start >= first and span.end <= last and span.start != at]
    others.sort(key=lambda span: abs(span.start - at))
    return OwnNames(
        text=text[first:last],
        asked=Span(at - first, at - first + len(words), label_name),
        spans=[_moved(span, -first) for span in others[:_MOST_SPANS]],
        in_book=_linked_in_book(project, user, page, label_ids),
    )


def _tasks_up_to(project: Project, user: User, page: Page) -> list[Task]:
    """In reading order, and one for each page."""
    has_work = Q(state=TaskState.LABELLED) | Q(draft__isnull=False)
    tasks = own_tasks(project, user).filter(has_work, draw__book=page.book_id, draw__page__index__lte=page.index)
    tasks = tasks.defer("draw__page__layout", "draw__page__tokens").prefetch_related("latest__spans")
    latest = tasks.order_by("-draw__page__index", "-pk")[: _PAGES_BEFORE + 1]
    return list({task.draw.page_id: task for task in reversed(list(latest))}.values())


def _spans_of(task: Task, label_ids: set[int], label_name: str) -> Iterator[Span]:
    if task.draft is not None:
        fields = draft_spans(task)
    else:
        fields = [vars(span) for span in spans_on(task.draw.page, task.latest)] if task.latest else []
    for span in fields:
        if span["label"] in label_ids:
            yield Span(span["start"], span["end"], label_name, link=span["link"])


def _moved(span: Span, by: int) -> Span:
    return replace(span, start=span.start + by, end=span.end + by)


def _place_of(words: str, text: str, page_start: int, start: int | None, spans: list[Span]) -> int | None:
    given = [] if start is None else [page_start + start]
    unlinked = [span.start for span in spans if span.start >= page_start and not span.link]
    places = [*given, *unlinked, text.find(words, page_start)]
    return next((at for at in places if at >= 0 and text.startswith(words, at)), None)


def _linked_in_book(project: Project, user: User, page: Page, label_ids: set[int]) -> list[KnownName]:
    own = linked_spans(project).filter(
        label__in=label_ids,
        annotation__task__annotator=user,
        annotation__task__latest=F("annotation"),
        annotation__task__state=TaskState.LABELLED,
        annotation__task__draw__book=page.book_id,
    )
    counted = own.values_list("name", "link").annotate(uses=Count("pk")).order_by("-uses", "name", "link")
    return [KnownName(name, link) for name, link, _ in counted[:_MOST_NAMES]]
