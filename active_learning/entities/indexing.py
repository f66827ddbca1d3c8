"""Tagging a collection, a book at a time, so that a job that was stopped goes on where it was."""

from collections.abc import Iterator

from django.db import transaction

from active_learning.entities.choices import labels_now
from active_learning.entities.lessons import sheet_of
from active_learning.entities.taggers import tagging_network
from active_learning.models import EntityModel, Mention, TaggedBook
from annotations.models import Project
from api_base.refusals import Refusal
from corpus.models import Book, Page
from formats.mentions import is_name, wording
from jobs.running import Listener
from ner_model.tagging import mark_sheets

_PAGES_AT_ONCE = 10
_LONGEST = 200


def tag_books(project: Project, collection_id: int, report: Listener) -> str:
    if not (model := EntityModel.current(project)):
        raise Refusal("The project has no model.")
    done_already = project.tagged_books.filter(model=model).values("book")
    books = list(Book.objects.filter(collection=collection_id).exclude(pk__in=done_already).order_by("pk"))
    total, done, found = sum(book.page_count for book in books), 0, 0
    for book in books:
        mentions: list[Mention] = []
        for first in range(0, book.page_count, _PAGES_AT_ONCE):
            report((done + first) / total, f"Tagging {book.title or book.identifier}")
            pages = book.pages.filter(index__range=(first, first + _PAGES_AT_ONCE - 1)).only("book", "text", "tokens")
            mentions += _mentions(model, list(pages.order_by("index")))
        _store(model, book, mentions)
        done, found = done + book.page_count, found + len(mentions)
    if not books:
        return f"Model {model.number} has already tagged every book of the collection."
    return f"Model {model.number} found {found:,} mentions on {total:,} pages."


def _mentions(model: EntityModel, pages: list[Page]) -> Iterator[Mention]:
    labels = labels_now(model)
    for page, marking in zip(pages, mark_sheets(tagging_network(model), map(sheet_of, pages)), strict=True):
        for mark in (mark for mark in marking.entities() if mark.label in labels):
            span = marking.sheet.span(mark)
            words = wording(page.text[span.start : span.end])
            yield Mention(
                page_id=page.pk,
                start=span.start,
                end=span.end,
                label=labels[mark.label],
                words=words[:_LONGEST].rstrip(),
                folded=words[:_LONGEST].casefold(),
                is_name=is_name(words),
                chance=marking.chances[mark],
            )


@transaction.atomic
def _store(model: EntityModel, book: Book, mentions: list[Mention]) -> None:
    model.project.tagged_books.filter(book=book).delete()
    if Book.objects.filter(pk=book.pk).exists():
        tagged = TaggedBook.objects.create(project=model.project, book=book, model=model)
        for mention in mentions:
            mention.tagged = tagged
        Mention.objects.bulk_create(mentions, 1000)
