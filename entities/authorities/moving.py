"""Moving mentions from one entity to another in every revision, gold answer and draft. All need the project's lock."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypedDict

from django.db.models import F, QuerySet
from django.utils import timezone
from more_itertools import chunked

from annotations.answers.draft_changes import draft_spans, store_draft
from annotations.answers.text_versions import carried_fields, place_of
from annotations.authorities.uses import linked_gold_spans, linked_spans, tasks_with_drafts
from annotations.core.current_details import SpanFields
from annotations.core.signals import links_changed, notify
from annotations.models import Entity, GoldSpan, Project, RememberedLink, Span, Task
from corpus.models import Page
from corpus.text_versions.reading import text_at
from formats.mentions import one_line

_ROWS_AT_ONCE = 10_000
_PAGES_AT_ONCE = 200

Chooser = Callable[[str, int], bool]  # is given a mention's words and the id of its book


class MovedDraft(TypedDict):
    task: int
    text_version: int
    spans: list[SpanFields]


class Moved(TypedDict):
    spans: list[int]
    gold_spans: list[int]
    drafts: list[MovedDraft]
    remembered: list[int]


@dataclass(frozen=True)
class StoredMention:
    pk: int
    book: int
    page: int
    start: int
    words: str


def stored_mentions(spans: QuerySet[Span] | QuerySet[GoldSpan]) -> Iterator[StoredMention]:
    """A span stores its words only if they are a name. The others are read from the text that it was made on."""
    answer, draw = ("annotation", "annotation__task__draw") if spans.model is Span else ("gold", "gold__draw")
    rows: Any = spans.annotate(book=F(f"{draw}__book"), page=F(f"{draw}__page"), version=F(f"{answer}__text_version"))
    ordered = rows.order_by("page").values_list("pk", "book", "page", "version", "start", "end", "name", named=True)
    for some in chunked(ordered, _PAGES_AT_ONCE):
        pages = Page.objects.filter(pk__in={row.page for row in some if not row.name})
        texts = {(page, version): text for page, version, text in pages.values_list("pk", "text_version", "text")}
        for row in some:
            if not row.name and (row.page, row.version) not in texts:
                texts[row.page, row.version] = text_at(row.page, row.version)
            words = row.name or one_line(texts[row.page, row.version][row.start : row.end])
            yield StoredMention(row.pk, row.book, row.page, row.start, words)


def drafts_with(project: Project, link: str) -> QuerySet[Task]:
    drafts = tasks_with_drafts(project).values_list("pk", "draft")
    ids = [task for task, draft in drafts if any(span.get("link") == link for span in draft or ())]
    return Task.objects.filter(pk__in=ids).select_related("draw__page")


def drafted_words(task: Task, span: SpanFields) -> str:
    return one_line(task.draw.page.text[span["start"] : span["end"]])


def move_mentions(project: Project, source: Entity, target: Entity, is_chosen: Chooser | None = None) -> Moved:
    """With no chooser, all of them move."""
    remembered = project.remembered_links.filter(entity=source)
    moved = Moved(
        spans=_chosen_ids(linked_spans(project).filter(link=source.link), is_chosen),
        gold_spans=_chosen_ids(linked_gold_spans(project).filter(link=source.link), is_chosen),
        drafts=list(_chosen_in_drafts(project, source.link, is_chosen)),
        remembered=[each.pk for each in remembered if not is_chosen or is_chosen(each.words, each.book_id)],
    )
    relink(project, moved, source, target)
    return moved


def _chosen_ids(spans: QuerySet[Span] | QuerySet[GoldSpan], is_chosen: Chooser | None) -> list[int]:
    if not is_chosen:
        return list(spans.values_list("pk", flat=True))
    return [mention.pk for mention in stored_mentions(spans) if is_chosen(mention.words, mention.book)]


def _chosen_in_drafts(project: Project, link: str, is_chosen: Chooser | None) -> Iterator[MovedDraft]:
    for task in drafts_with(project, link):
        linked = [span for span in draft_spans(task) if span["link"] == link]
        chosen = [span for span in linked if not is_chosen or is_chosen(drafted_words(task, span), task.draw.book_id)]
        if chosen:
            yield MovedDraft(task=task.pk, text_version=task.draft_text_version, spans=list(map(place_of, chosen)))


def relink(project: Project, mentions: Moved, source: Entity, target: Entity) -> None:
    """Only those that still have the source's link change."""
    for model, ids in ((Span, mentions["spans"]), (GoldSpan, mentions["gold_spans"])):
        for some in chunked(ids, _ROWS_AT_ONCE):
            model.objects.filter(pk__in=some, link=source.link).update(link=target.link)
    for draft in mentions["drafts"]:
        _relink_draft(project, draft, source.link, target.link)
    RememberedLink.objects.filter(pk__in=mentions["remembered"], entity=source).update(entity=target)
    if mentions["drafts"]:  # their authors must be able to save them
        target.only_imported = False
        project.entities.filter(pk=target.pk).update(only_imported=False)
    project.entities.filter(pk__in=[source.pk, target.pk]).update(changed_at=timezone.now())
    notify(links_changed, project, links=[source.link, target.link])


def _relink_draft(project: Project, moved: MovedDraft, old: str, new: str) -> None:
    task = tasks_with_drafts(project).filter(pk=moved["task"]).select_related("draw__page").first()
    if not task:
        return
    extents = {(span["start"], span["end"]) for span in carried_fields(task, moved["spans"], moved["text_version"])}
    spans = draft_spans(task)
    for span in spans:
        if span["link"] == old and (span["start"], span["end"]) in extents:
            span["link"] = new
    task.draft = spans
    store_draft(task)
