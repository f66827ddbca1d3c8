"""From a vector for each word to a score for each span, and the loss of those scores."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid

from ner_model.texts import LONGEST, Scheme, TokenizedText

_PAIR_WIDTH = 48
_INITIAL_BIAS = -2.0  # most words are in no span
_IMPOSSIBLE_LOGIT = -50.0
INSIDE, START, END = range(3)


class LabelHead(nn.Module):
    """Each label has its own weights, so that a model keeps what it knows when a project adds a label."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.words = nn.Linear(width, 3)
        self.pairs = nn.Linear(width, 2 * _PAIR_WIDTH)
        self.lengths = nn.Parameter(torch.full([LONGEST], 2.0))
        nn.init.constant_(self.words.bias, _INITIAL_BIAS)


@dataclass
class Scores:
    """Logits. The comments name each tensor's dimensions."""

    words: Tensor  # row, label, word, and INSIDE, START or END
    any_entity: Tensor  # row, word: the ENT class of Foley §4.4.3
    spans: Tensor  # row, entity label, first word, last word


class Head(nn.Module):
    """The model's last layer, which scores words and spans for every label of a scheme."""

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
        """Give labels their new names, and drop those that have none.

        If two labels get the same name, the weights of the one that already had it are kept.
        """
        heads = zip(self.keys, self.labels, strict=True)
        unchanged_last = sorted(heads, key=lambda pair: names.get(pair[0][0]) == pair[0][0])
        kept = {(names[name], is_region): head for (name, is_region), head in unchanged_last if name in names}
        entities = sorted(name for name, is_region in kept if not is_region)
        regions = sorted(name for name, is_region in kept if is_region)
        self.scheme = Scheme(entities, regions, self.scheme.overlaps)
        self.labels = nn.ModuleList(kept[key] for key in self.keys)

    def inherit(self, old: "Head") -> None:
        """Take over the weights of the labels that the old head has too."""
        known = dict(zip(old.keys, old.labels, strict=True))
        self.labels = nn.ModuleList(known.get(key, new) for key, new in zip(self.keys, self.labels, strict=True))
        self.any_entity = old.any_entity

    def forward(self, states: Tensor) -> Scores:
        """A span's score is a sum: how well its two ends match, each end, every word in it, and its length."""
        heads: list[LabelHead] = list(self.labels)  # type: ignore[arg-type]
        words = torch.stack([head.words(states) for head in heads], 1)
        count = len(self.scheme.entities)
        heads = heads[: count or 1]  # only entities are scored as spans, but `stack` needs at least one tensor
        firsts, lasts = torch.stack([head.pairs(states) for head in heads], 1)[:, :count].chunk(2, -1)
        inside, start, end = words[:, :count].unbind(-1)
        half_log_inside = logsigmoid(inside) / 2
        total = half_log_inside.cumsum(-1)  # the difference of two of these is the sum over a span's words
        places = torch.arange(states.shape[1], device=states.device)
        distance = places - places[:, None]
        lengths = torch.stack([head.lengths for head in heads])[:count, distance.clamp(0, LONGEST - 1)]
        spans = _rotary(firsts) @ _rotary(lasts).mT / _PAIR_WIDTH**0.5 + lengths
        spans = spans + (start - total + half_log_inside)[..., None] + (end + total)[..., None, :]
        spans = spans.masked_fill((distance < 0) | (distance >= LONGEST), _IMPOSSIBLE_LOGIT)
        return Scores(words, self.any_entity(states)[..., 0], spans)


def _rotary(vectors: Tensor) -> Tensor:
    """Add rotary position embeddings, so that the product of two vectors depends on the distance between them."""
    rates = 1000 ** -torch.linspace(0, 1, _PAIR_WIDTH // 2, device=vectors.device)
    angles = torch.arange(vectors.shape[-2], device=vectors.device)[:, None] * rates
    x, y = vectors.chunk(2, -1)
    return torch.cat([x * angles.cos() - y * angles.sin(), x * angles.sin() + y * angles.cos()], -1)


class Loss:
    """The loss, summed over a batch. As in Foley §4.4.3, a word's weight is 1 minus its class's share of the words."""

    def __init__(self, head: Head, texts: Sequence[TokenizedText], without: Collection[str]) -> None:
        self._rows = {key: row for row, key in enumerate(head.keys)}
        self._without = without
        counts: Counter[int] = Counter()
        for text in texts:
            marked = {(row, at) for row, first, last in self._spans(text) for at in range(first, last + 1)}
            counts.update(row for row, _ in marked)
            counts[-1] += len(text.words) - len({at for _, at in marked})  # -1 stands for the words in no span
        shares = torch.tensor([counts[row] for row in (*self._rows.values(), -1)]) / counts.total()
        self._weights = torch.ones_like(shares) if "class-weights" in without else 1 - shares

    def _spans(self, text: TokenizedText) -> list[tuple[int, int, int]]:
        """Each entity and region, as its label's row and its first and last word."""
        entities = [(self._rows[label, False], first, last) for first, last, label in text.entities]
        regions = [(self._rows[label, True], first, last) for first, last, label in text.regions]
        return entities + regions

    def __call__(self, scores: Scores, passages: Sequence[TokenizedText]) -> Tensor:
        words = torch.zeros(scores.words.shape)
        spans = torch.zeros(scores.spans.shape)
        for number, passage in enumerate(passages):
            for row, first, last in self._spans(passage):
                words[number, row, first : last + 1, INSIDE] = 1
                if row < spans.shape[1]:
                    words[number, row, first, START] = words[number, row, last, END] = 1
                    spans[number, row, first, last] = float(last - first < LONGEST)
        not_padding = torch.arange(words.shape[2]) < torch.tensor([len(passage.words) for passage in passages])[:, None]
        inside = words[..., INSIDE]
        weights = (
            torch.where(inside.any(1), (inside * self._weights[:-1, None]).amax(1), self._weights[-1]) * not_padding
        )
        terms = [
            (scores.spans, spans, not_padding[:, None, None].float()),
            (scores.words, words, weights[:, None, :, None]),
        ]
        if "ent" not in self._without:
            terms.append((scores.any_entity, inside[:, : spans.shape[1]].any(1).float(), weights))
        losses = [
            binary_cross_entropy_with_logits(
                logits, targets.to(logits.device), weight.to(logits.device), reduction="sum"
            )
            for logits, targets, weight in terms
        ]
        return torch.stack(losses).sum()
