"""From a vector for each word to a score for each span, and the loss of those scores."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid

from ner_model.texts import LONGEST, Scheme, TokenizedText

_SIZE = 48
_RARELY = -2.0
_IMPOSSIBLE = -50.0
INSIDE, START, END = range(3)


class LabelHead(nn.Module):
    """One to a label, so that a model keeps what it knows when a project adds another."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.words = nn.Linear(width, 3)
        self.pairs = nn.Linear(width, 2 * _SIZE)
        self.lengths = nn.Parameter(torch.full([LONGEST], 2.0))
        nn.init.constant_(self.words.bias, _RARELY)


@dataclass
class Scores:
    words: Tensor  # row, label, word, and INSIDE, START or END
    any_entity: Tensor  # row, word: the ENT class of Foley §4.4.3
    spans: Tensor  # row, entity label, first word, last word


class Head(nn.Module):
    def __init__(self, scheme: Scheme, width: int) -> None:
        super().__init__()
        self.scheme = scheme
        self.labels = nn.ModuleList(LabelHead(width) for _ in self.keys)
        self.any_entity = nn.Linear(width, 1)

    @property
    def keys(self) -> list[tuple[str, bool]]:
        """Each label's name, and whether it is a region's."""
        return [*((name, False) for name in self.scheme.entities), *((name, True) for name in self.scheme.regions)]

    def rename(self, names: Mapping[str, str]) -> None:
        """Labels that are not named go. Of two that now share a name, one that had it already stays."""
        pairs = sorted(zip(self.keys, self.labels, strict=True), key=lambda pair: names.get(pair[0][0]) == pair[0][0])
        kept = {(names[name], region): head for (name, region), head in pairs if name in names}
        entities, regions = (sorted(name for name, region in kept if region == kind) for kind in (False, True))
        self.scheme = Scheme(entities, regions, self.scheme.overlaps)
        self.labels = nn.ModuleList(kept[key] for key in self.keys)

    def inherit(self, old: "Head") -> None:
        known = dict(zip(old.keys, old.labels, strict=True))
        self.labels = nn.ModuleList(known.get(key, new) for key, new in zip(self.keys, self.labels, strict=True))
        self.any_entity = old.any_entity

    def forward(self, states: Tensor) -> Scores:
        """A span scores by how its two ends suit each other, by each end, by every word in it, and by its length."""
        heads: list[LabelHead] = list(self.labels)  # type: ignore[arg-type]
        words = torch.stack([head.words(states) for head in heads], 1)
        count = len(self.scheme.entities)
        heads = heads[: count or 1]
        firsts, lasts = torch.stack([head.pairs(states) for head in heads], 1)[:, :count].chunk(2, -1)
        inside, start, end = words[:, :count].unbind(-1)
        held = logsigmoid(inside) / 2
        total = held.cumsum(-1)
        places = torch.arange(states.shape[1], device=states.device)
        reach = places - places[:, None]
        lengths = torch.stack([head.lengths for head in heads])[:count, reach.clamp(0, LONGEST - 1)]
        spans = _rotary(firsts) @ _rotary(lasts).mT / _SIZE**0.5 + lengths
        spans = spans + (start - total + held)[..., None] + (end + total)[..., None, :]
        spans = spans.masked_fill((reach < 0) | (reach >= LONGEST), _IMPOSSIBLE)
        return Scores(words, self.any_entity(states)[..., 0], spans)


def _rotary(vectors: Tensor) -> Tensor:
    """Rotary positions: the product of two then depends on their distance alone."""
    rates = 1000 ** -torch.linspace(0, 1, _SIZE // 2, device=vectors.device)
    angles = torch.arange(vectors.shape[-2], device=vectors.device)[:, None] * rates
    x, y = vectors.chunk(2, -1)
    return torch.cat([x * angles.cos() - y * angles.sin(), x * angles.sin() + y * angles.cos()], -1)


class Loss:
    """Summed over a batch. Words are weighted as in Foley §4.4.3: by 1 less the share that their class has."""

    def __init__(self, head: Head, texts: Sequence[TokenizedText], without: Collection[str]) -> None:
        self._rows = {key: row for row, key in enumerate(head.keys)}
        self._without = without
        counts: Counter[int] = Counter()
        for text in texts:
            marked = {(row, at) for row, first, last in self._spans(text) for at in range(first, last + 1)}
            counts.update(row for row, _ in marked)
            counts[-1] += len(text.words) - len({at for _, at in marked})
        shares = torch.tensor([counts[row] for row in (*self._rows.values(), -1)]) / counts.total()
        self._weights = torch.ones_like(shares) if "class-weights" in without else 1 - shares

    def _spans(self, text: TokenizedText) -> list[tuple[int, int, int]]:
        kinds = ((text.entities, False), (text.regions, True))
        return [(self._rows[label, kind], first, last) for spans, kind in kinds for first, last, label in spans]

    def __call__(self, scores: Scores, passages: Sequence[TokenizedText]) -> Tensor:
        words = torch.zeros(scores.words.shape)
        spans = torch.zeros(scores.spans.shape)
        for number, passage in enumerate(passages):
            for row, first, last in self._spans(passage):
                words[number, row, first : last + 1, INSIDE] = 1
                if row < spans.shape[1]:
                    words[number, row, first, START] = words[number, row, last, END] = 1
                    spans[number, row, first, last] = float(last - first < LONGEST)
        real = torch.arange(words.shape[2]) < torch.tensor([len(passage.words) for passage in passages])[:, None]
        inside = words[..., INSIDE]
        weights = torch.where(inside.any(1), (inside * self._weights[:-1, None]).amax(1), self._weights[-1]) * real
        terms = [(scores.spans, spans, real[:, None, None].float()), (scores.words, words, weights[:, None, :, None])]
        if "ent" not in self._without:
            terms.append((scores.any_entity, inside[:, : spans.shape[1]].any(1).float(), weights))
        losses = [
            binary_cross_entropy_with_logits(given, right.to(given.device), weight.to(given.device), reduction="sum")
            for given, right, weight in terms
        ]
        return torch.stack(losses).sum()
