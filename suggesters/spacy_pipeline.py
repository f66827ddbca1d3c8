"""A spaCy pipeline, by the name of its package or its folder. Loading one runs its code."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any

from more_itertools import chunked

from formats.annotated.documents import Document
from formats.web_calls import printable
from suggesters.base import PredictedPage, PredictedSpan, SuggesterFailed
from suggesters.running_text import LONGEST_PARAGRAPH, Paragraph, paragraphs

_PARAGRAPHS_AT_ONCE = 16


class SpacyPipeline:
    """Spans come from its entities and its span groups, and the page's label from its text categories."""

    def __init__(self, name: str) -> None:
        self._nlp = _load(name)
        self.span_labels = self._labels_in("doc.ents") | self._labels_in("doc.spans")
        self.page_labels = self._labels_in("doc.cats")
        self.labels = sorted(self.span_labels | self.page_labels)
        self.whole_page = not self.span_labels  # it gives page labels, and no spans
        if not self.labels:
            raise SuggesterFailed(f"The spaCy pipeline {name} marks no entities or spans, and has no text categories.")
        factories = [self._nlp.get_pipe_meta(pipe).factory for pipe in self._nlp.pipe_names]
        self._least_page_score = 0.5 if "textcat_multilabel" in factories else 0

    def _labels_in(self, attribute: str) -> set[str]:
        components = [each for name, each in self._nlp.pipeline if attribute in self._nlp.get_pipe_meta(name).assigns]
        return {label for each in components for label in getattr(each, "labels", ())}

    def predict(self, documents: Sequence[Document]) -> list[PredictedPage]:
        return [self._predict(document.text) for document in documents]

    def _predict(self, text: str) -> PredictedPage:
        spans = self._spans(text) if self.span_labels else []
        scores = self._category_scores(text) if self.page_labels else {}
        label = max(scores, key=scores.__getitem__, default="")
        if not label or scores[label] < self._least_page_score:
            return PredictedPage(spans)
        return PredictedPage(spans, label, min(1.0, scores[label]))

    def _spans(self, text: str) -> list[PredictedSpan]:
        spans: dict[tuple[int, int, str], PredictedSpan] = {}
        for batch in chunked(paragraphs(text), _PARAGRAPHS_AT_ONCE):
            for paragraph, doc in zip(batch, self._nlp.pipe(each.text for each in batch), strict=True):
                spans |= {(span.start, span.end, span.label): span for span in self._spans_in(doc, paragraph)}
        return [spans[place] for place in sorted(spans)]

    def _spans_in(self, doc: Any, paragraph: Paragraph) -> Iterator[PredictedSpan]:
        """A span categoriser gives scores, but the usual entity recogniser does not."""
        scored: list[tuple[Any, float | None]] = [(span, None) for span in doc.ents]
        for group in doc.spans.values():
            scores = group.attrs.get("scores", ())
            has_scores = len(scores) == len(group)
            scored += [(span, float(scores[at]) if has_scores else None) for at, span in enumerate(group)]
        for span, score in scored:
            if span.label_ and (place := paragraph.place(span.start_char, span.end_char)):
                yield PredictedSpan(*place, span.label_, score)

    def _category_scores(self, text: str) -> dict[str, float]:
        """A long text is read in parts, which are weighed by their length."""
        parts = [each.text for each in paragraphs(text)]
        if len(text) <= LONGEST_PARAGRAPH and parts:
            parts = [" ".join(parts)]
        length = sum(map(len, parts))
        scores: dict[str, float] = defaultdict(float)
        for doc in self._nlp.pipe(parts, batch_size=_PARAGRAPHS_AT_ONCE):
            for label, score in doc.cats.items():
                scores[label] += float(score) * len(doc.text) / length
        return scores


def _load(name: str) -> Any:
    try:
        spacy = import_module("spacy")
    except ImportError:
        raise SuggesterFailed("spaCy is not installed. Add it with: pip install 'scansion[spacy]'") from None
    try:
        return spacy.load(name)
    except Exception as error:  # a pipeline's own code may raise anything
        raise SuggesterFailed(f"The spaCy pipeline {name} cannot be loaded: {printable(str(error), 200)}") from error
