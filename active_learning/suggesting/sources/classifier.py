"""A page project's own classifier. It says only whether a page is positive."""

from collections.abc import Sequence

from active_learning.models import ModelVersion, Suggester
from active_learning.suggesting.labels import mapped_labels, note_labels
from active_learning.suggesting.sources.base import Content, Reader, Report, Seen, Source
from annotations.core.kind_parts import Learner
from annotations.models import SuggestionSource
from corpus.models import Page
from corpus.naming import name_key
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
        note_labels(suggester, [POSITIVE, NEGATIVE])
        map_verdicts(suggester)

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


def map_verdicts(suggester: Suggester) -> None:
    """A verdict keeps its label while that is on its side. Otherwise it gets the obvious one, if there is any."""
    project = suggester.project
    labels = list(project.labels.filter(merged_into=None, archived=False))
    mapped = mapped_labels(suggester)
    label_map = dict(suggester.label_map)
    for verdict, obvious_name in ((POSITIVE, project.target), (NEGATIVE, f"not-{project.target}")):
        on_its_side = [label for label in labels if label.positive == (verdict == POSITIVE)]
        is_left_out = verdict in label_map and label_map[verdict] is None
        if is_left_out or mapped.get(verdict) in on_its_side:
            continue
        label_map.pop(verdict, None)
        obvious = [label for label in on_its_side if name_key(label.name) == name_key(obvious_name)] or on_its_side
        if len(obvious) == 1:
            label_map[verdict] = obvious[0].pk
    suggester.store(label_map=label_map)


def _verdict(score: float) -> PredictedPage:
    if score >= _THRESHOLD:
        return PredictedPage(label=POSITIVE, score=score)
    return PredictedPage(label=NEGATIVE, score=1 - score)
