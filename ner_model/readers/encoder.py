"""A pretrained encoder. A word's vector is a learned mix of the layers at its first piece, plus its shape."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from formats.errors import FormatError
from ner_model.hardware import half_precision, has_half_precision
from ner_model.hub import NO_CODE, WEIGHTS, fetching, transformers
from ner_model.quantising import quantised
from ner_model.readers.base import HANDCRAFTED, Reader, Rows
from ner_model.recipes import Recipe
from ner_model.texts import NEWLINE
from ner_model.windows import WIDEST

_FOLDER = "encoder"
_PIECES = 3  # of one word at most, so that garbled text cannot overflow a window
_SHAPE_WIDTH = 16
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_CLOSING = frozenset({",", ".", ";", ":", "!", "?", ")", "'s", "n't"})  # in print, no space comes before these
# Drawing this dropout's random numbers would take a tenth of the training.
_ATTENTION_DROPOUTS = ("attention_probs_dropout_prob", "attention_dropout")


class EncoderReader(Reader):
    def __init__(self, encoder: Any, tokenizer: Any, spaced_as_in_print: bool) -> None:
        super().__init__()
        self._unspaced = _CLOSING if spaced_as_in_print else frozenset()
        self.encoder = encoder
        self._tokenizer = tokenizer
        self.mix = nn.Parameter(torch.linspace(-2, 0, encoder.config.num_hidden_layers))
        self.shape = nn.Linear(HANDCRAFTED, _SHAPE_WIDTH)
        self.width = encoder.config.hidden_size + _SHAPE_WIDTH
        self._pieces = lru_cache(200_000)(self._split)
        frame = tokenizer("")["input_ids"]
        self._opening = frame[:1]
        self._closing = frame[1:]

    @classmethod
    def fetch(cls, recipe: Recipe) -> "EncoderReader":
        name = recipe.encoder
        with fetching(name):
            config = transformers.AutoConfig.from_pretrained(name, **NO_CODE)
            if config.is_encoder_decoder or getattr(config, "max_position_embeddings", 0) < WIDEST * _PIECES + 4:
                raise FormatError("it is not an encoder of 512 positions or more, as BERT is", file=name)
            config.update({name: 0.0 for name in _ATTENTION_DROPOUTS if hasattr(config, name)})
            if recipe.layers:
                config.num_hidden_layers = min(config.num_hidden_layers, recipe.layers)
            encoder = transformers.AutoModel.from_pretrained(name, config=config, **WEIGHTS)
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, **NO_CODE)
        return cls(encoder, tokenizer, recipe.spaced_as_in_print)

    @classmethod
    def without_weights(cls, folder: Path, recipe: Recipe) -> "EncoderReader":
        """Rebuild the saved reader, ready for its weights to be loaded."""
        config = transformers.AutoConfig.from_pretrained(folder / _FOLDER, **NO_CODE)
        encoder = transformers.AutoModel.from_config(config, dtype=torch.float32, **NO_CODE)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder / _FOLDER, **NO_CODE)
        return cls(encoder, tokenizer, recipe.spaced_as_in_print)

    def save(self, folder: Path) -> None:
        self.encoder.config.save_pretrained(folder / _FOLDER)
        self._tokenizer.save_pretrained(folder / _FOLDER)

    @contextmanager
    def frozen(self, layers: int) -> Iterator[None]:
        """The embeddings do not learn either. Frozen layers need no gradients, so they can run in eight bits."""
        count = self.encoder.config.num_hidden_layers
        stacks = [each for each in self.encoder.modules() if isinstance(each, nn.ModuleList) and len(each) == count]
        if not stacks:  # its layers cannot be told apart, so all of it learns
            self.encoder.requires_grad_(True)
            yield
            return
        layers = min(layers, count // 2)  # an encoder that someone names may be shallower than the recipe's
        self.encoder.requires_grad_(False)
        stacks[0][layers:].requires_grad_(True)
        with nullcontext() if has_half_precision(self.device) else quantised(stacks[0][:layers]):
            yield

    def pretrained(self) -> list[nn.Parameter]:
        return list(self.encoder.parameters())

    def _split(self, word: str) -> list[int]:
        """A word's pieces. A line break has none, since the encoder was not trained on them; the BiLSTM sees it."""
        if word == NEWLINE:
            return []
        plain = unicodedata.normalize("NFKC", word[:100]).translate(_STRAIGHT_QUOTES)
        if plain not in self._unspaced:
            plain = " " + plain
        ids: list[int] = self._tokenizer(plain, add_special_tokens=False, split_special_tokens=True)["input_ids"]
        if len(ids) > _PIECES:
            ids = [*ids[: _PIECES - 1], ids[-1]]
        return ids or [self._tokenizer.unk_token_id or 0]

    def cost(self, words: Sequence[str]) -> int:
        return 2 + sum(len(self._pieces(word)) for word in words)

    def forward(self, rows: Rows, starts: Sequence[int]) -> Tensor:
        ids = [list(self._opening) for _ in rows]
        firsts = [list[int]() for _ in rows]
        for row, pieces, places in zip(rows, ids, firsts, strict=True):
            for word in row:
                places.append(-1 if word == NEWLINE else len(pieces))
                pieces.extend(self._pieces(word))
            pieces.extend(self._closing)
        with half_precision(self.device) if self.training else nullcontext():
            layers = self.encoder(
                input_ids=self.padded(ids, self._tokenizer.pad_token_id or 0),
                attention_mask=self.padded([[1] * len(pieces) for pieces in ids]),
                output_hidden_states=True,
            ).hidden_states[1:]
        mixed = torch.zeros_like(layers[0], dtype=torch.float32)
        for share, layer in zip(self.mix.softmax(0), layers, strict=True):
            mixed = torch.addcmul(mixed, layer, share)
        at = self.padded(firsts, -1)
        words = mixed[torch.arange(len(rows), device=self.device)[:, None], at]
        words = layer_norm(words, words.shape[-1:]) * (at >= 0)[..., None]
        return torch.cat([words, self.shape(self.handcrafted(rows))], -1)
