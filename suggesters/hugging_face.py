"""Any Hugging Face model for token classification or for text classification."""

from collections.abc import Sequence

from formats.annotated.documents import Document
from formats.errors import FormatError
from formats.page import dehyphenate
from ner_model.texts import TokenizedText
from suggesters.base import PredictedPage, PredictedSpan, SuggesterFailed


class HuggingFaceTagger:
    def __init__(self, name: str) -> None:
        from ner_model import ready  # noqa: PLC0415 - no PyTorch in the web process

        try:
            self.whole_page = ready.is_classifier(name)  # it gives page labels, and no spans
            if self.whole_page:
                self._classifier = ready.ReadyClassifier(name)
                self.labels = sorted(self._classifier.labels)
            else:
                self._tagger = ready.ReadyTagger(name)
                self.labels = list(self._tagger.scheme.entities)
        except FormatError as error:
            raise SuggesterFailed(f"{error}.") from error

    def predict(self, documents: Sequence[Document]) -> list[PredictedPage]:
        return [self._page_label(each) if self.whole_page else self._spans(each) for each in documents]

    def _page_label(self, document: Document) -> PredictedPage:
        chosen = self._classifier.classify(" ".join(dehyphenate(document.text).split()))
        return PredictedPage(label=chosen[0], score=chosen[1]) if chosen else PredictedPage()

    def _spans(self, document: Document) -> PredictedPage:
        (tagged,) = self._tagger.tag([TokenizedText.of(document)])
        return PredictedPage(
            [
                PredictedSpan(*tagged.text.char_span(entity).place, tagged.probabilities[entity])
                for entity in tagged.entities()
            ]
        )
