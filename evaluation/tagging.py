"""Making a run, by tagging the texts of a gold standard."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from active_learning.models import EntityModel
from active_learning.tagger.labels import current_labels
from active_learning.tagger.networks import fetch_ready_tagger, tagging_network
from annotations.releases.snapshot import ReleaseSnapshot
from api_base.refusals import Refusal
from formats.annotated.documents import Document, TokenScores
from formats.annotated.scores import by_label
from jobs.progress import ProgressCallback
from ner_model.scored_spans import scored_spans, token_scores
from ner_model.tagged_texts import TagFunction
from ner_model.tagging import tag_texts
from ner_model.texts import TokenizedText


def by_ready_tagger(name: str, texts: list[Document], report: ProgressCallback) -> list[Document]:
    return list(_tagged(fetch_ready_tagger(name).tag, texts, {}, report))


def by_own_model(model_id: int, texts: list[Document], report: ProgressCallback) -> tuple[list[Document], set[str]]:
    """Tag the texts that the model never learned from. Also returns the names of the books that it did."""
    if not (model := EntityModel.objects.filter(pk=model_id).exclude(file="").first()):
        raise Refusal("That model has been replaced by later ones.")
    network = tagging_network(model)
    books = {(collection, book) for collection, book, _ in network.card["training_set"]}
    as_released = ReleaseSnapshot.of(model.project, pseudonyms=True)  # which renames books called after annotators
    learned = {name for collection, book in books for name in (book, as_released.text_name(collection, book))}
    unseen = [each for each in texts if each.name not in learned]
    if not unseen:
        raise Refusal("The model learned from every one of these books, so they cannot test it. Use a test split.")
    names = {old: label.name for old, label in current_labels(model).items()}
    return list(_tagged(partial(tag_texts, network), unseen, names, report)), learned


def _tagged(
    tag: TagFunction, texts: list[Document], names: dict[str, str], report: ProgressCallback
) -> Iterator[Document]:
    for done, (each, tagged) in enumerate(zip(texts, tag(map(TokenizedText.of, texts)), strict=True)):
        report(done / len(texts), f"Reading {each.name}")
        spans = [replace(span, label=names.get(span.label, span.label)) for span in scored_spans(tagged)]
        if scores := token_scores(tagged):
            labels = by_label((names.get(label, label), values) for label, values in scores.labels.items())
            scores = TokenScores(scores.tokens, labels)
        yield Document(each.text, spans, each.name, tokens=each.tokens, token_scores=scores)
