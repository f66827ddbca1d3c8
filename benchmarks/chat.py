"""A chat model, scored on short pages: python -m benchmarks.chat TRAIN DEV [URL MODEL]

TRAIN and DEV are folders of labelled files. It first prints how many of DEV's spans come back when a perfect answer is
aligned. Given a server, it then asks about a few words from files in DEV, with examples from TRAIN.
"""

import json
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from formats.annotated.documents import Document, Place, Span
from formats.annotated.files import read_documents
from formats.annotated.reading import Reading
from suggesters.base import PredictedPage
from suggesters.chat.answers import UnusableAnswer, ideal_answer, read_answer
from suggesters.chat.cache import FolderCache
from suggesters.chat.client import ChatClient, Completion
from suggesters.chat.examples import Example, choose_examples
from suggesters.chat.pieces import pieces
from suggesters.chat.prompting import Prompt
from suggesters.chat.questions import WORDS_FOR_SPANS, Question, Questioner
from suggesters.chat.suggester import ChatSuggester
from suggesters.servers import Server
from suggesters.task import LabellingTask

# Small enough for a minute on one core.
_PAGES = 5
_PAGE_WORDS = 20
_EXAMPLES = 3
_ANSWER_TOKENS = 90
_DESCRIPTIONS = {
    "PER": "a person or a group of people, named or described",
    "FAC": "a building, room, street or other thing built",
    "GPE": "a town or a country",
    "LOC": "a natural place",
    "VEH": "a vehicle",
    "ORG": "an organisation",
}
_TASK = LabellingTask(list(_DESCRIPTIONS), guidelines="Mark whole noun phrases, and those nested in them. No pronouns.")


def documents_in(folder: Path) -> list[Document]:
    return [document for path in sorted(folder.iterdir()) for document in read_documents(path, Reading())]


def pages_of(document: Document, words: int) -> list[Document]:
    pages = []
    for start, end in pieces(document.text, words):
        inside = [span for span in document.spans if start <= span.start and span.end <= end]
        moved = [Span(span.start - start, span.end - start, span.label) for span in inside]
        pages.append(Document(document.text[start:end], moved))
    return pages


def short_pages(documents: Sequence[Document]) -> list[Document]:
    """Of each document, the first with one or two spans."""
    return [next(page for page in pages_of(each, _PAGE_WORDS) if len(page.spans) in (1, 2)) for each in documents]


def counts(pages: Sequence[Document], answers: Sequence[PredictedPage]) -> str:
    gold = {(number, span.place) for number, page in enumerate(pages) for span in page.spans}
    found = {(number, Place(s.start, s.end, s.label)) for number, answer in enumerate(answers) for s in answer.spans}
    right = len(gold & found)
    dropped = sum(answer.dropped for answer in answers)
    f1 = 2 * right / (len(gold) + len(found))
    return f"gold {len(gold)}, suggested {len(found)}, right {right}, dropped {dropped}, F1 {f1:.3f}"


def align_perfect_answers(documents: Sequence[Document]) -> None:
    pages = [page for document in documents for page in pages_of(document, WORDS_FOR_SPANS)]
    answers = [ideal_answer(_TASK, Example(page.text, page.spans)) for page in pages]
    bare = [{"mentions": [mention | {"before": ""} for mention in answer["mentions"]]} for answer in answers]
    for name, replies in (("with the words before", answers), ("by order alone", bare)):
        read = [read_answer(_TASK, page.text, json.dumps(reply)) for page, reply in zip(pages, replies, strict=True)]
        print(f"Perfect answers, {name}: {counts(pages, read)}")
    lost = sum(len(each.spans) for each in documents) - sum(len(page.spans) for page in pages)
    print(f"Spans that a cut between requests divides: {lost}")


def ask_model(train: Sequence[Document], dev: Sequence[Document], server: Server, model: str) -> None:
    examples = choose_examples(_TASK, [("", page) for page in short_pages(train)], _EXAMPLES)
    questioner = Questioner(server, model, Prompt(_TASK, _DESCRIPTIONS, examples), answer_tokens=_ANSWER_TOKENS)
    client = ChatClient(server, model, print)
    pages = short_pages(dev)[:_PAGES]
    completions: list[Completion] = []

    def ask(question: Question) -> Completion:
        completions.append(client.complete(question.request))
        print(f"{question.text!r}\n  estimated {question.prompt_tokens} + {question.answer_tokens}: {completions[-1]}")
        return completions[-1]

    answers = []
    unusable = 0
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        suggester = ChatSuggester(questioner, FolderCache(Path(folder)), ask)
        estimate = questioner.estimate(pages, suggester.cache)
        for page in pages:
            try:
                answers += suggester.predict([page])
            except UnusableAnswer as error:
                print(error)
                unusable += 1
                answers.append(PredictedPage())  # its gold spans count as missed
        again = questioner.estimate(pages, suggester.cache)
    print(f"{model}: {len(pages)} pages in {time.monotonic() - started:.0f} s, {unusable} with no usable answer")
    print(counts(pages, answers))
    print(f"Requests: estimated {estimate.requests}, sent {len(completions)}, for a second run {again.requests}")
    print(f"Prompt tokens: estimated {estimate.prompt_tokens}, used {sum(c.prompt_tokens or 0 for c in completions)}")
    print(f"Answer tokens: estimated {estimate.answer_tokens}, used {sum(c.answer_tokens or 0 for c in completions)}")


def main(train: str, dev: str, url: str = "", model: str = "") -> None:
    documents = documents_in(Path(dev))
    align_perfect_answers(documents)
    if url:
        ask_model(documents_in(Path(train)), documents, Server("The server", url), model)


if __name__ == "__main__":
    main(*sys.argv[1:])
