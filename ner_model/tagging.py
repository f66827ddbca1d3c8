"""Running a model over sheets of any length.

Words are read in overlapping windows, and their states put back together. Only then are spans scored, so a span
may begin in one window and end in another.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from ner_model.hardware import best_device
from ner_model.heads import INSIDE, Head
from ner_model.markings import Marking
from ner_model.network import Network
from ner_model.quantising import quantise
from ner_model.readers.encoder import EncoderReader
from ner_model.sheets import LONGEST, NEWLINE, Mark, Sheet
from ner_model.windows import by_length, windows

BATCH = 1000  # pieces of words
_GROUP = 10_000  # tokens that are sorted into batches together
_BLOCK = 128
_FAINT = -4.0  # a chance of 2%


def for_tagging(network: Network, exact: bool = False) -> Network:
    """It is changed, and unless `exact` can no longer be trained or saved."""
    network.to(best_device())
    if isinstance(network.reader, EncoderReader) and not exact:
        quantise(network.reader.encoder)
    return network


def mark_sheets(network: Network, sheets: Iterable[Sheet], batch: int = BATCH) -> Iterator[Marking]:
    network.eval()
    group: list[Sheet] = []
    size = 0
    for sheet in sheets:
        group.append(sheet)
        if (size := size + len(sheet.words)) >= _GROUP:
            yield from _mark_group(network, group, batch)
            group, size = [], 0
    yield from _mark_group(network, group, batch)


@torch.inference_mode()
def _mark_group(network: Network, sheets: Sequence[Sheet], batch: int) -> list[Marking]:
    cuts = [(number, window) for number, sheet in enumerate(sheets) for window in windows(len(sheet.words))]
    rows = [sheets[number].words[window.start : window.end] for number, window in cuts]
    states = [torch.empty(len(sheet.words), network.width, device=network.reader.device) for sheet in sheets]
    for chosen in by_length([network.reader.cost(row) for row in rows], batch):
        read = network([rows[index] for index in chosen], [cuts[index][1].start for index in chosen])
        for index, row in zip(chosen, read, strict=True):
            number, window = cuts[index]
            first, end = window.kept.start, window.kept.stop
            states[number][first:end] = row[first - window.start : end - window.start]
    return [_marking(network.head, sheet, own) for sheet, own in zip(sheets, states, strict=True)]


def _marking(head: Head, sheet: Sheet, states: Tensor) -> Marking:
    chances = {}
    inside, any_entity = np.empty((len(head.keys), len(states)), np.float32), np.empty(len(states), np.float32)
    for start in range(0, len(states), _BLOCK):
        scores = head(states[None, start : start + _BLOCK + LONGEST])
        inside[:, start : start + _BLOCK] = scores.words[0, :, :_BLOCK, INSIDE].sigmoid().cpu()
        any_entity[start : start + _BLOCK] = scores.any_entity[0, :_BLOCK].sigmoid().cpu()
        spans = scores.spans[0, :, :_BLOCK]
        likely = spans > _FAINT
        for (row, first, last), chance in zip(likely.nonzero().tolist(), spans[likely].sigmoid().tolist(), strict=True):
            if NEWLINE not in (sheet.words[start + first], sheet.words[start + last]):
                chances[Mark(start + first, start + last, head.scheme.entities[row])] = chance
    by_label = {name: row for (name, _), row in zip(head.keys, inside, strict=True)}
    return Marking(sheet, head.scheme, chances, by_label, any_entity)
