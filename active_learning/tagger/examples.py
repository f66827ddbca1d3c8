"""A span project's labelled pages, as a model learns from them."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from annotations.adjudication.cases import cases
from annotations.core.parts import parts_of
from annotations.core.snapshot import Snapshot
from annotations.models import LABELLED_WORK, Draw, Project, Task
from corpus.models import Page
from formats.annotated.documents import Document, Span
from formats.annotated.parts import Part, part_metadata
from ner_model.texts import TokenizedText

MOST_PAGES = 4000  # more than a training has steps for


def tokenized(page: Page, spans: Iterable[Span] = (), part: Part | None = None) -> TokenizedText:
    return TokenizedText.of(Document(page.text, list(spans), tokens=page.own_tokens, meta=part_metadata(part)))


def labelled_draws(project: Project) -> QuerySet[Draw]:
    """The draws that have gold come first, then the latest."""
    answered = Exists(Task.objects.filter(LABELLED_WORK, draw=OuterRef("pk")))
    return project.draws.filter(answered | Q(gold__isnull=False)).order_by(F("gold").desc(nulls_last=True), "-pk")


def training_examples(snapshot: Snapshot, draws: QuerySet[Draw], most: int = MOST_PAGES) -> dict[int, TokenizedText]:
    """The text and spans of each page that has a settled answer. Spans of archived labels are left out."""
    chosen = {draw: (page, book) for draw, page, book in draws.values_list("pk", "page", "book__identifier")[:most]}
    pages = Page.objects.defer("layout").in_bulk([page for page, _ in chosen.values()])
    snapshot.text_versions.rewind(pages.values())
    parts = parts_of(snapshot.project, pages.values())
    live: Collection[str] = {label.name for label in snapshot.labels.values() if not label.archived}
    texts = {}
    for case in cases(snapshot, chosen):
        if not case.settled_answer:
            continue
        page, book = chosen[case.draw_id]
        spans = (span for span in case.settled_answer.spans if span.label in live)
        text = tokenized(pages[page], spans, parts.get(page))
        if text.words:
            texts[page] = replace(text, book=book)
    return texts
