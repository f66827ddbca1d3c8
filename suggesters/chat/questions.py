"""The requests that some texts need, and what they would cost. Nothing here calls a server."""

import hashlib
import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from more_itertools import chunked

from formats.annotated.documents import Document
from formats.annotated.parts import part_of, text_of_part
from suggesters.chat import tokens
from suggesters.chat.answers import answer_schema
from suggesters.chat.client import Completion, Request
from suggesters.chat.examples import examples_for
from suggesters.chat.pieces import pieces
from suggesters.chat.prompting import Prompt
from suggesters.servers import Server

WORDS_FOR_SPANS = 300
WORDS_FOR_PAGE_LABELS = 1000  # the answer is short, and is best given of the whole page
ANSWER_TOKENS = 2000
_DOCUMENTS_AT_ONCE = 100


@dataclass(frozen=True)
class Question:
    """The request about one piece of a document."""

    start: int
    text: str
    request: Request
    key: str  # in the cache
    prompt_tokens: int  # both are estimates
    answer_tokens: int


class Cache(Protocol):
    def find(self, keys: Collection[str]) -> dict[str, Completion]:
        """The replies that are kept under any of these keys."""

    def keep(self, question: Question, completion: Completion) -> None:
        """It must outlast a crash that follows at once."""


@dataclass
class Estimate:
    pages: int = 0
    requests: int = 0  # that would be sent
    cached_requests: int = 0
    prompt_tokens: int = 0
    answer_tokens: int = 0


@dataclass(frozen=True)
class Questioner:
    server: Server
    model: str
    prompt: Prompt
    words_per_request: int | None = None
    answer_tokens: int = ANSWER_TOKENS

    @property
    def most_words(self) -> int:
        return self.words_per_request or (WORDS_FOR_PAGE_LABELS if self.prompt.task.whole_page else WORDS_FOR_SPANS)

    def questions(self, document: Document) -> list[Question]:
        examples = examples_for(document.text, self.prompt.examples)
        schema = answer_schema(self.prompt.task)
        questions = []
        for start, text in self._pieces(document):
            request = Request(self.prompt.messages(text, examples), schema, self.answer_tokens)
            prompt_tokens = tokens.prompt_tokens(request.messages)
            answer_tokens = tokens.answer_tokens(text, self._answer_share, self.answer_tokens)
            questions.append(Question(start, text, request, self._key(request), prompt_tokens, answer_tokens))
        return questions

    def _pieces(self, document: Document) -> list[tuple[int, str]]:
        """Each with its offset. Only the part that is to be annotated is sent."""
        part = part_of(document)
        if self.prompt.task.whole_page:
            text = document.text if part is None else text_of_part(document.text, part)
            return [(start, text[start:end]) for start, end in pieces(text, self.most_words)] or [(0, "")]
        return [
            (offset + start, document.text[offset + start : offset + end])
            for offset, stretch_end in ([(0, len(document.text))] if part is None else part)
            for start, end in pieces(document.text[offset:stretch_end], self.most_words)
        ]

    @cached_property
    def _answer_share(self) -> float:
        return tokens.answer_share(self.prompt)

    def _key(self, request: Request) -> str:
        """The limit on tokens is left out, so that raising it keeps the replies that were whole."""
        identity = [self.server.url.rstrip("/"), self.model, request.messages, request.schema]
        return hashlib.sha256(json.dumps(identity).encode()).hexdigest()

    def estimate(self, documents: Iterable[Document], cache: Cache) -> Estimate:
        estimate = Estimate()
        counted = set()
        for some in chunked(documents, _DOCUMENTS_AT_ONCE):
            questions = [question for document in some for question in self.questions(document)]
            cached = cached_completions(questions, cache)
            estimate.pages += len(some)
            for question in questions:
                if question.key in cached:
                    estimate.cached_requests += 1
                elif question.key not in counted:
                    counted.add(question.key)
                    estimate.requests += 1
                    estimate.prompt_tokens += question.prompt_tokens
                    estimate.answer_tokens += question.answer_tokens
        return estimate


def cached_completions(questions: Sequence[Question], cache: Cache) -> dict[str, Completion]:
    """A reply that was cut short is asked for again once the limit is higher."""
    limits = {question.key: question.request.token_limit for question in questions}
    return {
        key: completion
        for key, completion in cache.find(limits).items()
        if completion.finish_reason != "length" or completion.token_limit >= limits[key]
    }
