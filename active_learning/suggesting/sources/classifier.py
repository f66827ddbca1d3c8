"""A page project's own classifier. It says only whether a page is positive."""

from collections.abc import Sequence

from active_learning.models import ModelVersion, Suggester
from active_learning.suggesting.labels import note_labels
from active_learning.suggesting.sources.base import Content, Reader, Report, Seen, Source
from annotations.core.kind_parts import Learner
from annotations.models import SuggestionSource
from corpus.models import Page
from corpus.texts import page_ids_of
from formats.annotated.documents import Document
from measures.splits import TRAIN
from poems.starter import looks_for_poetry, starter_books
from suggesters.base import PredictedPage, SuggesterFailed

POSITIVE = "positive"
NEGATIVE = "negative"
_THRESHOLD = 0.5
_NO_MODEL = "The project has no model yet. One is trained as pages are labelled."


class Classifier(Source):
    name = "classifier"
    title = "The project's classifier"
    learners = frozenset({Learner.CLASSIFIER})
    shown_as = SuggestionSource.MODEL
    pages_at_once = 20
    is_own_model = True

    def why_unavailable(self, suggester: Suggester) -> str:
        has_model = ModelVersion.current(suggester.project) or looks_for_poetry(suggester.project)
        return "" if has_model else _NO_MODEL

    def set_up(self, suggester: Suggester, content: Content, prepared: None) -> None:
        """A verdict stands for a label only if no other label could be meant."""
        labels = suggester.project.labels.filter(merged_into=None, archived=False)
        for verdict, positive in ((POSITIVE, True), (NEGATIVE, False)):
            meant = list(labels.filter(positive=positive))
            if len(meant) == 1:
                suggester.store(label_map={verdict: meant[0].pk} | suggester.label_map)
        note_labels(suggester, [POSITIVE, NEGATIVE])

    def version(self, suggester: Suggester) -> str:
        model = ModelVersion.current(suggester.project)
        return f"model {model.number}" if model else "starter"

    def seen(self, suggester: Suggester) -> Seen:
        project = suggester.project
        trained_on = project.splits.filter(split=TRAIN).values_list("book", flat=True)
        return Seen(books=frozenset({*trained_on, *starter_books(project)}))

    def reader(self, suggester: Suggester, report: Report) -> Reader:
        from active_learning.classifier.scoring import Scorer  # noqa: PLC0415 - no scikit-learn in the web process

        scorer = Scorer.of(suggester.project)
        if not scorer:
            raise SuggesterFailed(_NO_MODEL)

        def read(pages: Sequence[Page], _: Sequence[Document]) -> list[PredictedPage]:
            scores: dict[int, float] = {}
            for book in {page.book_id for page in pages}:
                report("Scoring a book")
                scores.update(zip(page_ids_of(book), scorer.book_scores(book).tolist(), strict=True))
            return [_verdict(scores[page.pk]) for page in pages]

        return read


def _verdict(score: float) -> PredictedPage:
    if score >= _THRESHOLD:
        return PredictedPage(label=POSITIVE, score=score)
    return PredictedPage(label=NEGATIVE, score=1 - score)
