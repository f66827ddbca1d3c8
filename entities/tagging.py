"""Tagging a collection a book at a time, so that a job that was stopped can go on where it was."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from time import monotonic

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Sum
from more_itertools import chunked

from active_learning.models import EntityModel
from active_learning.tagger.examples import tokenized
from active_learning.tagger.labels import current_labels, ready_labels
from active_learning.tagger.networks import cached_ready_tagger, tagging_network
from annotations.labels.actions import add_label
from annotations.models import Label, Project
from api_base.refusals import Refusal
from corpus.models import Book, Page
from entities.carrying import carry_mentions
from entities.indexing.job_kinds import update_now
from entities.models import Mention, TaggedBook
from entities.parts import parts_to_read
from jobs.progress import ProgressCallback
from jobs.waiting import wait_for
from ner_model.tagged_texts import TaggedText
from ner_model.tagging import tag_texts
from ner_model.texts import TokenizedText

_PAGES_AT_ONCE = 10
_TURN_SECONDS = 120


@dataclass
class TaggingProgress:
    """Its fields are stored as a job's arguments."""

    collection: int
    last_book: int = 0
    pages: int = 0
    passed: int = 0  # pages that there was no need to read
    mentions: int = 0
    ready_tagger: str = ""  # empty for the project's model


@dataclass
class _Tagger:
    model: EntityModel | None
    ready_tagger: str
    tag: Callable[[Iterable[TokenizedText]], Iterator[TaggedText]]
    labels: Callable[[], dict[str, Label]]  # asked for again and again, since labels may be merged meanwhile


def _own_tagger(project: Project) -> _Tagger:
    model = EntityModel.current(project)
    if not model:
        raise Refusal("The project has no model.")
    return _Tagger(model, "", lambda texts: tag_texts(tagging_network(model), texts), partial(current_labels, model))


def _ready_tagger(project: Project, name: str, by: User | None, report: ProgressCallback) -> _Tagger:
    """A project that has no label for anything that the tagger finds is given the tagger's labels."""
    tagger = wait_for(partial(cached_ready_tagger, name), partial(report, 0, f"Fetching {name}"))
    labels = partial(ready_labels, project, tagger.scheme.entities)
    if by and not labels():
        for label in tagger.scheme.entities:
            add_label(project, by, label)
    return _Tagger(None, name, tagger.tag, labels)


def tag_books(project: Project, progress: TaggingProgress, by: User | None, report: ProgressCallback) -> bool:
    """Tag books for one turn, with a ready tagger or the model now in use. Returns whether the collection is done."""
    ready = progress.ready_tagger
    tagger = _ready_tagger(project, ready, by, report) if ready else _own_tagger(project)
    done = project.tagged_books.filter(model=tagger.model, ready_tagger=ready)
    done_whole = done.filter(pages_read__isnull=True).values("book")
    turn_ends = monotonic() + _TURN_SECONDS
    left = Book.objects.filter(collection=progress.collection, pk__gt=progress.last_book).exclude(pk__in=done_whole)
    total = progress.pages + progress.passed + (left.aggregate(pages=Sum("page_count"))["pages"] or 0)
    while book := left.filter(pk__gt=progress.last_book).order_by("pk").first():
        indexes = _pages_to_read(project, book, done.filter(book=book).first())
        mentions: list[Mention] = []
        for some in chunked(indexes, _PAGES_AT_ONCE):
            share = (progress.pages + progress.passed + some[0]) / (total or 1)
            report(min(1, share), f"Reading {book.title or book.identifier}")
            mentions += _mentions(tagger, list(book.pages.filter(index__in=some).defer("layout").order_by("index")))
        if indexes:
            _store(project, tagger, book, mentions, indexes if project.part else None)
        progress.last_book = book.pk
        progress.pages += len(indexes)
        progress.passed += book.page_count - len(indexes)
        progress.mentions += len(mentions)
        if monotonic() >= turn_ends:
            return not left.filter(pk__gt=book.pk).exists()
    return True


def _pages_to_read(project: Project, book: Book, earlier: TaggedBook | None) -> list[int]:
    """Their indexes; none if the same model has read them all.

    A page with a part is read whole, so that its mentions still serve when the part is corrected.
    """
    pages = list(book.pages.order_by("index").values_list("pk", "index", "text_version"))
    parts = parts_to_read(project, book, {page: version for page, _, version in pages})
    indexes = [index for page, index, _ in pages if page in parts]
    return [] if earlier and all(map(earlier.has_read, indexes)) else indexes


def _mentions(tagger: _Tagger, pages: list[Page]) -> Iterator[Mention]:
    labels = tagger.labels()
    for page, tagged_text in zip(pages, tagger.tag(map(tokenized, pages)), strict=True):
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
def _store(project: Project, tagger: _Tagger, book: Book, mentions: list[Mention], read: list[int] | None) -> None:
    project.tagged_books.filter(book=book).delete()
    if Book.objects.filter(pk=book.pk).exists():
        tagged = project.tagged_books.create(
            book=book, model=tagger.model, ready_tagger=tagger.ready_tagger, pages_read=read
        )
        for mention in mentions:
            mention.tagged = tagged
        Mention.objects.bulk_create(mentions, 1000)
        # Pages may have been corrected while the model was reading them.
        carry_mentions(list(book.pages.filter(text_version__gt=0).values_list("pk", flat=True)))
        update_now(project)
