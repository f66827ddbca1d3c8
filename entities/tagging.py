"""Tagging a collection a book at a time, so that a job that was stopped can go on where it was."""

from collections.abc import Iterator
from dataclasses import dataclass
from time import monotonic

from django.db import transaction
from django.db.models import Sum

from active_learning.models import EntityModel
from active_learning.tagger.examples import tokenized
from active_learning.tagger.labels import current_labels
from active_learning.tagger.networks import tagging_network
from annotations.models import Project
from api_base.refusals import Refusal
from corpus.models import Book, Page
from entities.carrying import carry_mentions
from entities.models import Mention, TaggedBook
from jobs.progress import ProgressCallback
from ner_model.tagging import tag_texts

_PAGES_AT_ONCE = 10
_TURN_SECONDS = 120


@dataclass
class TaggingProgress:
    """Its fields are stored as a job's arguments."""

    collection: int
    last_book: int = 0
    pages: int = 0
    mentions: int = 0


def tag_books(project: Project, progress: TaggingProgress, report: ProgressCallback) -> bool:
    """Tag books for one turn, with the model now in use. Returns whether the collection is finished."""
    model = EntityModel.current(project)
    if not model:
        raise Refusal("The project has no model.")
    done_already = project.tagged_books.filter(model=model).values("book")
    turn_ends = monotonic() + _TURN_SECONDS
    left = Book.objects.filter(collection=progress.collection, pk__gt=progress.last_book).exclude(pk__in=done_already)
    total = progress.pages + (left.aggregate(pages=Sum("page_count"))["pages"] or 0)
    while book := left.filter(pk__gt=progress.last_book).order_by("pk").first():
        mentions: list[Mention] = []
        for first in range(0, book.page_count, _PAGES_AT_ONCE):
            report(min(1, (progress.pages + first) / (total or 1)), f"Reading {book.title or book.identifier}")
            pages = book.pages.filter(index__range=(first, first + _PAGES_AT_ONCE - 1)).defer("layout")
            mentions += _mentions(model, list(pages.order_by("index")))
        _store(model, book, mentions)
        progress.last_book = book.pk
        progress.pages += book.page_count
        progress.mentions += len(mentions)
        if monotonic() >= turn_ends:
            return not left.filter(pk__gt=book.pk).exists()
    return True


def _mentions(model: EntityModel, pages: list[Page]) -> Iterator[Mention]:
    labels = current_labels(model)
    for page, tagged_text in zip(pages, tag_texts(tagging_network(model), map(tokenized, pages)), strict=True):
        for token_span in tagged_text.entities():
            if token_span.label not in labels:
                continue
            span = tagged_text.text.char_span(token_span)
            mention = Mention(
                page_id=page.pk,
                text_version=page.text_version,
                label=labels[token_span.label],
                chance=tagged_text.probabilities[token_span],
            )
            mention.place_on(page.text, span.start, span.end)
            yield mention


@transaction.atomic
def _store(model: EntityModel, book: Book, mentions: list[Mention]) -> None:
    model.project.tagged_books.filter(book=book).delete()
    if Book.objects.filter(pk=book.pk).exists():
        tagged = TaggedBook.objects.create(project=model.project, book=book, model=model)
        for mention in mentions:
            mention.tagged = tagged
        Mention.objects.bulk_create(mentions, 1000)
        # Pages may have been corrected while the model was reading them.
        carry_mentions(list(book.pages.filter(text_version__gt=0).values_list("pk", flat=True)))
