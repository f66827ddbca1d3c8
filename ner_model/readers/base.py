"""What the readers share."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from math import exp
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ner_model.texts import NEWLINE

Rows = Sequence[Sequence[str]]
HANDCRAFTED = 8


class Reader(nn.Module):
    """Turns rows of words into a padded vector for each word. It is also told where on its page each row starts."""

    width: int

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def cost(self, words: Sequence[str]) -> int:
        """The row's length once it is encoded. Batching rows of similar cost saves padding."""
        return len(words)

    def extend_vocabulary(self, words: Sequence[str]) -> None:
        """Add these words to those that it knows, before it is trained on them."""

    def frozen(self, layers: int) -> AbstractContextManager[None]:
        """While it is trained in this context, so many of its lowest pretrained layers do not learn."""
        return nullcontext()

    def pretrained(self) -> list[nn.Parameter]:
        return []

    def save(self, folder: Path) -> None:
        """Write what the reader needs besides its weights."""

    def padded(self, rows: Sequence[Sequence[object]], filler: int = 0) -> Tensor:
        return pad_sequence([torch.tensor(row) for row in rows], True, filler).to(self.device)

    def handcrafted(self, rows: Rows) -> Tensor:
        return self.padded([[handcrafted(word) for word in row] for row in rows])


@lru_cache(100_000)
def handcrafted(word: str) -> tuple[float, ...]:
    """The features of Foley's Table 4.3. A line break is the only empty token here."""
    length = len(word) or 1
    return (
        float(not word.strip()),
        float(word[:1].isupper()),
        float(bool(word.strip()) and not any(map(str.isalnum, word))),
        float(word == NEWLINE),
        float("-" in word),
        sum(map(str.isdigit, word)) / length,
        sum(map(str.isupper, word)) / length,
        1 / (1 + exp(-len(word))),
    )


class BiLSTM(nn.Module):
    """A BiLSTM that padding does not affect. Packed sequences would do, but are several times slower on a CPU."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, width, batch_first=True)
        self.back = nn.LSTM(inputs, width, batch_first=True)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        rows = torch.arange(vectors.shape[0], device=vectors.device)
        columns = torch.arange(vectors.shape[1], device=vectors.device)
        mirror = (
            rows[:, None],
            (lengths[:, None] - 1 - columns) % len(columns),
        )  # reverses each row's words, not its padding
        return torch.cat([self.onward(vectors)[0], self.back(vectors[mirror])[0][mirror]], -1)
