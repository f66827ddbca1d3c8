"""Running a model over texts of any length.

Words are read in overlapping windows, and their states put back together. Only then are spans scored, so a span
may begin in one window and end in another.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from more_itertools import map_reduce
from torch import Tensor

from ner_model.hardware import best_device
from ner_model.heads import INSIDE, START, Head
from ner_model.network import Network
from ner_model.quantising import quantise
from ner_model.readers.encoder import EncoderReader
from ner_model.span_checks import SpanCheck, check_span
from ner_model.tagged_texts import TaggedText
from ner_model.texts import LONGEST, NEWLINE, TokenizedText, TokenSpan
from ner_model.windows import by_length, windows

BATCH = 1000  # pieces of words
_GROUP = 10_000  # tokens that are sorted into batches together
_BLOCK = 128  # tokens whose spans are scored at once
_MIN_LOGIT = -4.0  # a probability of 2%; less likely spans are not kept


def for_tagging(network: Network, exact: bool = False) -> Network:
    """Prepare the network in place. Unless `exact`, it is quantised, and can no longer be trained or saved."""
    network.to(best_device())
    if isinstance(network.reader, EncoderReader) and not exact:
        quantise(network.reader.encoder)
    return network


def tag_texts(network: Network, texts: Iterable[TokenizedText], batch: int = BATCH) -> Iterator[TaggedText]:
    network.eval()
    group: list[TokenizedText] = []
    size = 0
    for text in texts:
        group.append(text)
        size += len(text.words)
        if size >= _GROUP:
            yield from _tag_group(network, group, batch)
            group = []
            size = 0
    yield from _tag_group(network, group, batch)


@torch.inference_mode()
def _tag_group(network: Network, texts: Sequence[TokenizedText], batch: int) -> list[TaggedText]:
    text_windows = [(number, window) for number, text in enumerate(texts) for window in windows(len(text.words))]
    rows = [texts[number].words[window.start : window.end] for number, window in text_windows]
    states = [torch.empty(len(text.words), network.width, device=network.reader.device) for text in texts]
    for chosen in by_length([network.reader.cost(row) for row in rows], batch):
        batch_states = network([rows[index] for index in chosen], [text_windows[index][1].start for index in chosen])
        for index, row in zip(chosen, batch_states, strict=True):
            number, window = text_windows[index]
            first = window.kept.start
            end = window.kept.stop
            states[number][first:end] = row[first - window.start : end - window.start]
    return [_tagged(network.head, text, its_states) for text, its_states in zip(texts, states, strict=True)]


def _tagged(head: Head, text: TokenizedText, states: Tensor) -> TaggedText:
    probabilities = {}
    checks: dict[TokenSpan, SpanCheck] = {}
    labels = head.scheme.entities
    checkable = (span for span in text.entities if span.label in labels and span.last - span.first < LONGEST)
    checked_by_block = map_reduce(checkable, lambda span: span.first // _BLOCK)
    inside = np.empty((len(head.keys), len(states)), np.float32)
    any_entity = np.empty(len(states), np.float32)
    for start in range(0, len(states), _BLOCK):
        scores = head(states[None, start : start + _BLOCK + LONGEST])
        inside[:, start : start + _BLOCK] = scores.words[0, :, :_BLOCK, INSIDE].sigmoid().cpu()
        any_entity[start : start + _BLOCK] = scores.any_entity[0, :_BLOCK].sigmoid().cpu()
        spans = scores.spans[0, :, :_BLOCK]
        likely = spans > _MIN_LOGIT
        for (row, first, last), probability in zip(
            likely.nonzero().tolist(), spans[likely].sigmoid().tolist(), strict=True
        ):
            if NEWLINE not in (text.words[start + first], text.words[start + last]):
                probabilities[TokenSpan(start + first, start + last, labels[row])] = probability
        if checked := checked_by_block.get(start // _BLOCK):
            logits = scores.spans[0].cpu().numpy()
            ends = scores.words[0, :, :, START:].cpu().numpy()
            checks |= {span: check_span(span, text.entities, labels, logits, ends, start) for span in checked}
    by_label = {name: row for (name, _), row in zip(head.keys, inside, strict=True)}
    return TaggedText(text, head.scheme, probabilities, by_label, any_entity, checks=checks)
