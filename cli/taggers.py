"""The taggers that `tag_ner` can run: their arguments, and loading each as one kind of function."""

import os
import time
from argparse import ArgumentParser
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from api_base.arguments import at_least
from cli import chat_tagger
from formats.annotated.documents import SKIPPED, Document, Span
from formats.annotated.parts import part_of, spans_inside
from formats.errors import errors_naming
from formats.notes import Notes
from ner_model.scored_spans import scored_spans, token_scores
from ner_model.tagged_texts import TagFunction
from ner_model.texts import TokenizedText
from suggesters.base import PredictedPage, Suggester
from suggesters.chat.answers import UnusableAnswer
from suggesters.hugging_face import HuggingFaceTagger
from suggesters.ml_backend import MlBackend
from suggesters.servers import Server, ServerBusy
from suggesters.spacy_pipeline import SpacyPipeline
from suggesters.task import LabellingTask
from suggesters.word_lists import WordList, read_word_list

KEY_VARIABLE = "SCANSION_ML_BACKEND_KEY"  # an argument would show in the list of processes
_WAITS = (2, 4, 8, 16, 32)  # seconds, where a busy server does not say how long
_LONGEST_WAIT = 300
_GOES_WITH = {
    "label": ("word-list", "ml-backend", "chat"),
    "tolerant": ("word-list",),
    "ignore_case": ("word-list",),
    "page_labels": ("ready", "word-list", "spacy", "ml-backend", "chat"),
    **dict.fromkeys(chat_tagger.CHAT_OPTIONS, ("chat",)),
}

# It gives each document back with the tagger's spans, or with its page label.
Tagger = Callable[[Sequence[Document]], Iterator[Document]]


def add_tagger_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="M", help="a folder made by train_ner, or a model's ZIP from a project")
    kinds = parser.add_mutually_exclusive_group()
    for kind, what in (
        ("ready", "a Hugging Face model's name or folder"),
        ("word-list", "a file of names and patterns"),
        ("spacy", "a spaCy pipeline's name or folder"),
        ("ml-backend", f"the address of a Label Studio ML backend, whose key, if any, is in {KEY_VARIABLE}"),
        ("chat", f"the address of a chat server, whose key, if any, is in {chat_tagger.KEY_VARIABLE}"),
    ):
        kinds.add_argument(f"--{kind}", dest="kind", action="store_const", const=kind, help=f"M is {what}")
    parser.add_argument(
        "--label",
        action="append",
        help="for a word list, the label of entries that have none; for a server, a label to ask for (repeatable)",
    )
    parser.add_argument("--tolerant", action="store_true", help="let a word list match words that OCR misread")
    parser.add_argument("--ignore-case", action="store_true", help="let a word list match capitals or small letters")
    parser.add_argument("--page-labels", action="store_true", help="give each text one label, and no spans")
    parser.add_argument(
        "--scores", action="store_true", help="write how likely each span is, and each token's labels, for an AUC"
    )
    parser.add_argument("--exact", action="store_true", help="calculate at full precision, which is slower")
    parser.add_argument("--threads", type=at_least(1), help="default: one for each core")
    chat_tagger.add_chat_arguments(parser)


def check_tagger_arguments(options: dict[str, Any]) -> None:
    for option, kinds in _GOES_WITH.items():
        if options[option] and options["kind"] not in kinds:
            flags = " or ".join(f"--{kind}" for kind in kinds)
            raise CommandError(f"--{option.replace('_', '-')} goes with {flags}")
    if options["kind"] == "word-list" and len(options["label"] or ()) > 1:
        raise CommandError("a word list takes one --label; for more, give it a column of labels")


def load_tagger(options: dict[str, Any], documents: Iterable[Document], notes: Notes) -> Tagger:
    """`documents` are all that it will be given. They are read only where it may cost money."""
    if options["kind"] == "chat":
        suggester = chat_tagger.chat_suggester(options, documents, notes)
        return partial(_by_suggester, suggester, options["page_labels"], notes)
    if options["kind"] is None:
        return partial(_by_own_model, _own_model(options), options["scores"])
    return partial(_by_suggester, _suggester(options, notes), options["page_labels"], notes)


def _use_threads(threads: int | None) -> None:
    from ner_model.hardware import use_threads  # noqa: PLC0415 - PyTorch takes seconds to load

    use_threads(threads)


def _own_model(options: dict[str, Any]) -> TagFunction:
    from ner_model.network import Network  # noqa: PLC0415 - PyTorch takes seconds to load
    from ner_model.tagging import for_tagging, tag_texts  # noqa: PLC0415

    _use_threads(options["threads"])
    return partial(tag_texts, for_tagging(Network.load(Path(options["model"])), options["exact"]))


def _by_own_model(tag: TagFunction, with_scores: bool, documents: Sequence[Document]) -> Iterator[Document]:
    for document, tagged in zip(documents, tag(map(TokenizedText.of, documents)), strict=True):
        if with_scores:
            yield replace(document, spans=scored_spans(tagged), token_scores=token_scores(tagged))
        else:
            yield replace(document, spans=tagged.spans())


def _suggester(options: dict[str, Any], notes: Notes) -> Suggester:
    name = options["model"]
    labels = options["label"] or []
    if options["kind"] == "word-list":
        with errors_naming(name):
            on_unread = partial(notes.leave_out, "Cells in the word list's other columns", 1)
            entries = read_word_list(Path(name), labels[0] if labels else "", on_unread)
        return WordList(entries, options["tolerant"], match_case=not options["ignore_case"])
    if options["kind"] == "ml-backend":
        try:
            server = Server("The ML backend", name, os.environ.get(KEY_VARIABLE, "").strip())
        except ValueError as error:
            raise CommandError(str(error)) from None
        return _RetryingWhileBusy(MlBackend(server, LabellingTask(labels, whole_page=options["page_labels"])))
    if options["kind"] == "spacy":
        pipeline = SpacyPipeline(name)
        _check_output(name, options["page_labels"], bool(pipeline.page_labels), bool(pipeline.span_labels))
        return pipeline
    _use_threads(options["threads"])
    tagger = HuggingFaceTagger(name)
    _check_output(name, options["page_labels"], tagger.whole_page, not tagger.whole_page)
    return tagger


def _check_output(name: str, wants_page_labels: bool, gives_page_labels: bool, gives_spans: bool) -> None:
    if wants_page_labels and not gives_page_labels:
        raise CommandError(f"{name}: it marks spans, and does not label whole texts; leave out --page-labels")
    if not wants_page_labels and not gives_spans:
        raise CommandError(f"{name}: it labels whole texts, and marks no spans; add --page-labels")


def _by_suggester(
    suggester: Suggester, page_labels: bool, notes: Notes, documents: Sequence[Document]
) -> Iterator[Document]:
    for document in documents:
        try:
            [page] = suggester.predict([document])
        except UnusableAnswer as error:
            notes.note(f"{error} Texts written as skipped", name=document.name)
            yield replace(document, spans=[], page_label="", status=SKIPPED, comment=str(error))
            continue
        notes.leave_out("Parts of the tagger's answers that could not be used", page.dropped)
        if page_labels:
            yield replace(document, spans=[], page_label=page.label)
        else:
            spans = [Span(span.start, span.end, span.label, score=span.score) for span in page.spans]
            yield replace(document, spans=spans_inside(part_of(document), _on_its_tokens(spans, document, notes)))


class _RetryingWhileBusy:
    """A chat client needs no such wrapper, since it waits by itself."""

    def __init__(self, backend: MlBackend) -> None:
        self._backend = backend

    def predict(self, documents: Sequence[Document]) -> list[PredictedPage]:
        for usual_seconds in _WAITS:
            try:
                return self._backend.predict(documents)
            except ServerBusy as busy:
                seconds = usual_seconds if busy.seconds is None else busy.seconds
                if seconds > _LONGEST_WAIT:
                    raise
                time.sleep(seconds)
        return self._backend.predict(documents)


def _on_its_tokens(spans: list[Span], document: Document, notes: Notes) -> list[Span]:
    """A file that brought its own tokens keeps them, so a span that cuts one is widened."""
    if not document.tokens:
        return spans
    starts = [start for start, _ in document.tokens]
    ends = [end for _, end in document.tokens]
    widened = []
    for span in spans:
        first = bisect_right(ends, span.start)
        last = bisect_left(starts, span.end) - 1
        if first > last:
            notes.leave_out("Spans between the file's tokens")
            continue
        widened.append(replace(span, start=starts[first], end=ends[last]))
        notes.note("Spans widened to the file's tokens", widened[-1] != span)
    return list(dict.fromkeys(widened))
