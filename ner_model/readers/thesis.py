"""The word representations of Foley §4.3.2."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from ner_model.readers.base import HANDCRAFTED, BiLSTM, Reader, Rows

_FILE = "words.json"
_LEARNED_WIDTH = 64
_LETTER_WIDTH = 24
_GENERAL_WIDTH = 96
_LETTERS = 512
_LONGEST_WORD = 14
_WORD_DROPOUT = 0.15  # the share of words treated as unknown in training, so that it learns to tag unknown words


class ThesisReader(Reader):
    def __init__(self, without: Collection[str], words: Sequence[str] = (), given: np.ndarray | None = None) -> None:
        """Word vectors are learned, unless they are `given`. Row 0 of their table is for unknown words."""
        super().__init__()
        self._without = without
        self._learns = given is None
        self._rows = {word: row for row, word in enumerate(words, start=1)}
        table = torch.zeros(len(words), _LEARNED_WIDTH) if given is None else torch.from_numpy(given).float()
        self.vectors = nn.Parameter(torch.cat([torch.zeros(1, table.shape[1]), table]), self._learns)
        self.letters = nn.Embedding(_LETTERS, _LETTER_WIDTH)
        self.speller = BiLSTM(_LETTER_WIDTH, _LETTER_WIDTH)
        widths = {"vectors": table.shape[1], "characters": 2 * _LETTER_WIDTH, "handcrafted": HANDCRAFTED, "position": 1}
        joined = sum(width for part, width in widths.items() if part not in without)
        self.width = joined if "generalization" in without else _GENERAL_WIDTH
        self.general = nn.Sequential(nn.Linear(joined, _GENERAL_WIDTH), nn.Tanh())

    @classmethod
    def without_weights(cls, folder: Path, without: Collection[str]) -> "ThesisReader":
        saved = json.loads((folder / _FILE).read_text(encoding="utf-8"))
        given = np.zeros((len(saved["words"]), saved["given"]), np.float32) if saved["given"] else None
        return cls(without, saved["words"], given)

    def save(self, folder: Path) -> None:
        saved = {"words": list(self._rows), "given": 0 if self._learns else self.vectors.shape[1]}
        (folder / _FILE).write_text(json.dumps(saved), encoding="utf-8")

    def extend_vocabulary(self, words: Sequence[str]) -> None:
        if self._learns:
            for word in words:
                self._rows.setdefault(word.lower(), len(self._rows) + 1)
            added = self.vectors.new_zeros(len(self._rows) + 1 - len(self.vectors), _LEARNED_WIDTH)
            self.vectors = nn.Parameter(torch.cat([self.vectors.detach(), added]))

    def _from_vectors(self, rows: Rows) -> Tensor:
        known = self.padded([[self._rows.get(word.lower(), 0) for word in row] for row in rows])
        if self.training:
            known = known * (torch.rand(known.shape, device=self.device) >= _WORD_DROPOUT)
        return dropout(nn.functional.embedding(known, self.vectors), 0.2, self.training)

    def _from_characters(self, rows: Rows) -> Tensor:
        """Run a BiLSTM over each word's characters, once for each distinct word."""
        places = {word: place for place, word in enumerate(dict.fromkeys(word for row in rows for word in row))}
        codes = [[ord(letter) % _LETTERS for letter in _shortened(word)] for word in places]
        lengths = torch.tensor([len(word) for word in codes], device=self.device)
        states = self.speller(self.letters(self.padded(codes)), lengths)
        last = states[torch.arange(len(codes)), lengths - 1, :_LETTER_WIDTH]
        whole = torch.cat([last, states[:, 0, _LETTER_WIDTH:]], -1)
        return nn.functional.embedding(self.padded([[places[word] for word in row] for row in rows]), whole)

    def forward(self, rows: Rows, starts: Sequence[int]) -> Tensor:
        def position(rows: Rows) -> Tensor:
            places = torch.tensor(starts)[:, None] + torch.arange(max(map(len, rows)))
            return torch.sin(places / 10_000)[..., None].to(self.device)

        parts = {
            "vectors": self._from_vectors,
            "characters": self._from_characters,
            "handcrafted": self.handcrafted,
            "position": position,
        }
        joined = torch.cat([read(rows) for part, read in parts.items() if part not in self._without], -1)
        return joined if "generalization" in self._without else self.general(joined)


def _shortened(word: str) -> str:
    half = _LONGEST_WORD // 2
    return word[:half] + word[-half:] if len(word) > _LONGEST_WORD else word or " "
