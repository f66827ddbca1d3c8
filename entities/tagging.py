"""Tagging a collection, a book at a time, so that a job that was stopped goes on where it was."""

from collections.abc import Iterator
from dataclasses import dataclass
from time import monotonic

from django.db import transaction
from django.db.models import Sum

from active_learning.models import EntityModel
from active_learning.tagger.examples import sheet_of
from active_learning.tagger.networks import tagging_network
from active_learning.tagger.options import labels_now
from annotations.models import Project
from api_base.refusals import Refusal
from corpus.models import Book, Page
from entities.models import Mention, TaggedBook
from formats.mentions import is_name, one_line
from jobs.progress import ProgressCallback
from ner_model.tagging import tag_texts

_PAGES_AT_ONCE = 10
_LONGEST = 200
_TURN_SECONDS = 120


@dataclass
class Tagging:
    collection: int
    last_book: int = 0
    pages: int = 0
    mentions: int = 0


def tag_books(project: Project, tagging: Tagging, report: ProgressCallback) -> bool:
    """For one turn, with the model now in use. Returns whether the collection is finished."""
    if not (model := EntityModel.current(project)):
        raise Refusal("The project has no model.")
    done_already, turn_ends = project.tagged_books.filter(model=model).values("book"), monotonic() + _TURN_SECONDS
    left = Book.objects.filter(collection=tagging.collection, pk__gt=tagging.last_book).exclude(pk__in=done_already)
    total = tagging.pages + (left.aggregate(pages=Sum("page_count"))["pages"] or 0)
    while book := left.filter(pk__gt=tagging.last_book).order_by("pk").first():
        mentions: list[Mention] = []
        for first in range(0, book.page_count, _PAGES_AT_ONCE):
            report(min(1, (tagging.pages + first) / (total or 1)), f"Reading {book.title or book.identifier}")
            pages = book.pages.filter(index__range=(first, first + _PAGES_AT_ONCE - 1)).only("book", "text", "tokens")
            mentions += _mentions(model, list(pages.order_by("index")))
        _store(model, book, mentions)
        tagging.last_book = book.pk
        tagging.pages += book.page_count
        tagging.mentions += len(mentions)
        if monotonic() >= turn_ends:
            return not left.filter(pk__gt=book.pk).exists()
    return True


def _mentions(model: EntityModel, pages: list[Page]) -> Iterator[Mention]:
    labels = labels_now(model)
    for page, marking in zip(pages, tag_texts(tagging_network(model), map(sheet_of, pages)), strict=True):
        for mark in (mark for mark in marking.entities() if mark.label in labels):
            span = marking.text.char_span(mark)
            words = one_line(page.text[span.start : span.end])
            yield Mention(
                page_id=page.pk,
                start=span.start,
                end=span.end,
                label=labels[mark.label],
                words=words[:_LONGEST].rstrip(),
                is_name=is_name(words),
                chance=marking.probabilities[mark],
            )


@transaction.atomic
def _store(model: EntityModel, book: Book, mentions: list[Mention]) -> None:
    model.project.tagged_books.filter(book=book).delete()
    if Book.objects.filter(pk=book.pk).exists():
        tagged = TaggedBook.objects.create(project=model.project, book=book, model=model)
        for mention in mentions:
            mention.tagged = tagged
        Mention.objects.bulk_create(mentions, 1000)
