"""Asking a model about each piece of a document, and putting its answers together."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from formats.annotated.documents import Document
from suggesters.base import PredictedPage, PredictedSpan
from suggesters.chat.answers import UnusableAnswer, read_answer
from suggesters.chat.client import Completion
from suggesters.chat.questions import Cache, Question, Questioner, cached_completions


@dataclass(frozen=True)
class ChatSuggester:
    questioner: Questioner
    cache: Cache
    ask: Callable[[Question], Completion]  # sends what is not in the cache

    def predict(self, documents: Sequence[Document]) -> list[PredictedPage]:
        """Raises UnusableAnswer if any piece of a document got no answer that can be read."""
        return [self._predict(document) for document in documents]

    def _predict(self, document: Document) -> PredictedPage:
        answers = [(question, self._answer(question)) for question in self.questioner.questions(document)]
        if self.questioner.prompt.task.whole_page:
            lengths = Counter[str]()
            for question, answer in answers:
                lengths[answer.label] += len(question.text)
            return PredictedPage(label=lengths.most_common(1)[0][0])
        spans: list[PredictedSpan] = []
        for question, answer in answers:
            moved = [replace(s, start=s.start + question.start, end=s.end + question.start) for s in answer.spans]
            spans = self._joined(document.text, spans, moved)
        spans.sort(key=lambda span: (span.start, -span.end, span.label))
        return PredictedPage(spans, dropped=sum(answer.dropped for _, answer in answers))

    def _answer(self, question: Question) -> PredictedPage:
        completion = cached_completions([question], self.cache).get(question.key)
        if not completion:
            completion = self.ask(question)
            self.cache.keep(question, completion)
        if completion.finish_reason == "length":
            raise UnusableAnswer(
                "The model's answer was cut short. Allow more answer tokens, or send fewer words in a request."
            )
        if completion.finish_reason == "content_filter":
            raise UnusableAnswer("The server declined to answer for this text.")
        return read_answer(self.questioner.prompt.task, question.text, completion.content)

    def _joined(self, text: str, earlier: list[PredictedSpan], later: list[PredictedSpan]) -> list[PredictedSpan]:
        """A region that ends one piece and begins the next is one region."""
        spans = list(earlier)
        for span in later:
            if span.label in self.questioner.prompt.task.regions:
                same = (each for each in earlier if each.label == span.label and each in spans)
                if first_half := next((each for each in same if not text[each.end : span.start].strip()), None):
                    spans.remove(first_half)
                    spans.append(replace(span, start=first_half.start))
                    continue
            spans.append(span)
        return spans
