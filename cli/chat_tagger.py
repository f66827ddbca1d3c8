"""`tag_ner --chat`: its arguments, and showing what it would send before it does."""

import os
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from platformdirs import user_cache_path
from tqdm import tqdm

from api_base.arguments import at_least
from formats.annotated.documents import LABELLED, Document
from formats.annotated.files import annotation_files, read_documents
from formats.annotated.reading import Reading
from formats.encodings import decode_file
from formats.errors import errors_naming
from formats.messages import counted
from formats.notes import Notes
from suggesters.chat.cache import FolderCache
from suggesters.chat.client import ChatClient, Completion
from suggesters.chat.examples import choose_examples
from suggesters.chat.prompting import Prompt
from suggesters.chat.questions import ANSWER_TOKENS, WORDS_FOR_PAGE_LABELS, WORDS_FOR_SPANS, Question, Questioner
from suggesters.chat.suggester import ChatSuggester
from suggesters.servers import Server
from suggesters.task import LabellingTask

KEY_VARIABLE = "SCANSION_CHAT_KEY"  # an argument would show in the list of processes
CHAT_OPTIONS = ("chat_model", "guidelines", "examples", "words_per_request", "answer_tokens", "cache", "send")
_EXAMPLES = 3


def add_chat_arguments(parser: ArgumentParser) -> None:
    chat = parser.add_argument_group("with --chat")
    chat.add_argument("--chat-model", metavar="NAME", help="the server's name for the model")
    chat.add_argument("--guidelines", type=Path, metavar="FILE", help="a text that says what the labels mean")
    chat.add_argument("--examples", type=Path, metavar="GOLD", help=f"labelled texts, of which {_EXAMPLES} are shown")
    chat.add_argument(
        "--words-per-request",
        type=at_least(10),
        metavar="N",
        help=f"default: {WORDS_FOR_SPANS}, or {WORDS_FOR_PAGE_LABELS} for page labels",
    )
    chat.add_argument("--answer-tokens", type=at_least(1), metavar="N", help=f"at most; default: {ANSWER_TOKENS}")
    chat.add_argument("--cache", type=Path, metavar="FOLDER", help="for replies; default: in your account's cache")
    chat.add_argument("--send", action="store_true", help="send the requests; without this they are only counted")


def chat_suggester(options: dict[str, Any], documents: Iterable[Document], notes: Notes) -> ChatSuggester:
    """It is refused, with the estimate, if the documents need any request and --send was not given."""
    if not options["chat_model"]:
        raise CommandError("--chat needs --chat-model, the server's name for the model")
    try:
        server = Server("The chat server", options["model"], os.environ.get(KEY_VARIABLE, "").strip())
    except ValueError as error:
        raise CommandError(str(error)) from None
    limits = (options["words_per_request"], options["answer_tokens"] or ANSWER_TOKENS)
    questioner = Questioner(server, options["chat_model"], _prompt(options), *limits)
    cache = FolderCache(options["cache"] or user_cache_path("scansion") / "chat")
    estimate = questioner.estimate(documents, cache)
    if estimate.requests and not options["send"]:
        raise CommandError(
            f"It would take {counted(estimate.requests, 'request')}, with about {estimate.prompt_tokens:,} prompt "
            f"tokens and {estimate.answer_tokens:,} answer tokens. Replies already cached: "
            f"{estimate.cached_requests:,}. Nothing was sent; add --send to go ahead."
        )
    cache.check_writable()
    notes.note("Replies taken from the cache", estimate.cached_requests)
    client = ChatClient(server, questioner.model, on_wait=lambda _: None)
    progress = tqdm(desc="Asking", total=estimate.requests, leave=False, mininterval=5, unit=" requests")

    def ask(question: Question) -> Completion:
        completion = client.complete(question.request)
        progress.update()
        notes.note("Requests sent")
        notes.note("Prompt tokens used", completion.prompt_tokens or 0)
        notes.note("Answer tokens used", completion.answer_tokens or 0)
        return completion

    return ChatSuggester(questioner, cache, ask)


def _prompt(options: dict[str, Any]) -> Prompt:
    gold = list(_labelled_texts(options["examples"])) if options["examples"] else []
    spans = [span for _, document in gold for span in document.spans]
    page_labels = {document.page_label for _, document in gold} - {""}
    in_examples = page_labels if options["page_labels"] else {span.label for span in spans}
    labels = list(dict.fromkeys(options["label"] or sorted(in_examples)))
    if not labels:
        raise CommandError("--chat needs labels: give --label for each, or --examples that have some")
    regions = {span.label for span in spans if span.region}
    task = LabellingTask(labels, [label for label in labels if label in regions], options["page_labels"])
    if path := options["guidelines"]:
        with errors_naming(str(path)):
            task = replace(task, guidelines="\n".join(decode_file(path, path.read_bytes()).splitlines()))
    examples = choose_examples(task, gold, _EXAMPLES)
    if options["examples"] and not any(example.labels for example in examples):
        raise CommandError(f"{options['examples']}: it has no short labelled text with any of the labels")
    return Prompt(task, examples=examples)


def _labelled_texts(source: Path) -> Iterator[tuple[str, Document]]:
    for path in annotation_files(source):
        with errors_naming(str(path)):
            documents = read_documents(path, Reading())
        yield from ((str(path), document) for document in documents if document.status == LABELLED)
