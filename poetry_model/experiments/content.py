"""Foley's models of a page's words (§3.2.2): a unigram language model, and six networks over its lines."""

import copy
import re
import zlib
from collections.abc import Sequence
from functools import cached_property
from random import Random

import numpy as np
import torch
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from poetry_model.finder.augmenting import KnownTexts
from poetry_model.training import Scorer

_TOKEN = re.compile(r"\w+|[^\w\s]")
_BUCKETS = 2**14  # tokens are hashed, so that no vocabulary leaks from the pages under test
_WIDTH = 32
_LONGEST_LINE = 60  # characters
_LINES_IN_TRAINING = 16  # sampled from a page each time that it is trained on
_PAGES_PER_STEP = 16
_LINES_PER_STEP = 128
_PRETRAINING_LINES = 20_000

Page = Sequence[str]  # its lines


def content_models(
    pages: Sequence[Page], positive: np.ndarray, texts: KnownTexts, epochs: int, seed: int
) -> dict[str, Scorer]:
    torch.set_num_threads(1)
    joined = np.array([" ".join(page) for page in pages], dtype=object)

    def language_model(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """Score each page by its likelihood ratio, divided by its number of words."""
        model = make_pipeline(CountVectorizer(token_pattern=_TOKEN.pattern), MultinomialNB(fit_prior=False))
        ratio = np.diff(model.fit(joined[train], positive[train]).predict_log_proba(joined[test]))[:, 0]
        return np.asarray(torch.tensor(ratio / [len(text.split()) + 1 for text in joined[test]]).sigmoid())

    return {"Language model": language_model} | {
        f"{unit}-{adapter}": _Neural(unit, adapter, pages, positive, texts, epochs, seed)
        for unit in ("Word", "Char")
        for adapter in ("Sum", "RNN", "LSTM")
    }


class _Network(nn.Module):
    def __init__(self, adapter: str) -> None:
        super().__init__()
        self.embed = nn.Embedding(_BUCKETS + 1, _WIDTH, padding_idx=0)
        self.embed.weight.data *= 0.1
        kind = {"RNN": nn.RNN, "LSTM": nn.LSTM}.get(adapter)
        self.adapter = kind(_WIDTH, _WIDTH // 2, batch_first=True, bidirectional=True) if kind else None
        self.hidden = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Dropout(0.5))
        self.of_line = nn.Linear(_WIDTH, 1)
        self.of_page = nn.Linear(2 * _WIDTH, 1)

    def lines(self, lines: list[Tensor]) -> Tensor:
        tokens = pad_sequence(lines, batch_first=True)
        states = self.adapter(self.embed(tokens))[0] if self.adapter else self.embed(tokens)
        return torch.as_tensor(self.hidden((states * (tokens > 0)[..., None]).sum(1) / tokens.new_tensor(8)))

    def pages(self, pages: Sequence[list[Tensor]]) -> Tensor:
        """Pool the last hidden layer of a page's lines, which the thesis found best."""
        parts = self.lines([line for page in pages for line in page]).split([len(page) for page in pages])  # type: ignore[no-untyped-call]
        return torch.as_tensor(self.of_page(torch.stack([torch.cat([p.mean(0), p.amax(0)]) for p in parts]))[:, 0])


class _Neural:
    def __init__(
        self,
        unit: str,
        adapter: str,
        pages: Sequence[Page],
        positive: np.ndarray,
        texts: KnownTexts,
        epochs: int,
        seed: int,
    ) -> None:
        self._unit = unit
        self._adapter = adapter
        self._texts = texts
        self._epochs = epochs
        self._seed = seed
        self._lines = pages
        self._positive = torch.from_numpy(positive).float()

    def _tokens(self, line: str) -> Tensor:
        line = line[:_LONGEST_LINE]
        marked = f"\2{line}\3"
        trigrams = [marked[start : start + 3] for start in range(max(1, len(line)))]
        tokens = ["\2", *_TOKEN.findall(line), "\3"] if self._unit == "Word" else trigrams
        return torch.tensor([1 + zlib.crc32(token.encode()) % _BUCKETS for token in tokens])

    @cached_property
    def _pages(self) -> list[list[Tensor]]:
        return [[self._tokens(line) for line in page or [""]] for page in self._lines]

    @cached_property
    def _pretrained(self) -> _Network:
        """The network, trained to tell lines of poetry from lines of prose if texts of both were given."""
        torch.manual_seed(self._seed)
        network = _Network(self._adapter)
        random = Random(self._seed)
        verse = [line.strip() for poem in self._texts.poems for line in poem.split("\n") if line.strip()]
        prose = [
            line.strip() for text in self._texts.prose for line in re.findall(r".{25,55}\s", text.replace("\n", " "))
        ]
        optimiser = torch.optim.Adam(network.parameters(), 5e-3, fused=True)
        half = _LINES_PER_STEP // 2
        for _ in range(2 * min(len(verse), len(prose), _PRETRAINING_LINES) // _LINES_PER_STEP):
            lines = network.lines(
                [self._tokens(line) for kind in (prose, verse) for line in random.choices(kind, k=half)]
            )
            _step(optimiser, network.of_line(lines)[:, 0], (torch.arange(2 * half) >= half).float())
        return network

    def __call__(self, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        network = copy.deepcopy(self._pretrained)
        random = Random(self._seed)
        optimiser = torch.optim.Adam(network.parameters(), 5e-3, fused=True)
        rows = [row for _ in range(self._epochs) for row in random.sample(train.tolist(), len(train))]
        for some in np.array_split(rows, len(rows) // _PAGES_PER_STEP + 1):
            pages = [random.sample(page, min(len(page), _LINES_IN_TRAINING)) for page in (self._pages[n] for n in some)]
            _step(optimiser, network.pages(pages), self._positive[some])
        with torch.no_grad():
            return np.array([float(network.eval().pages([self._pages[row]]).sigmoid()) for row in test])


def _step(optimiser: torch.optim.Optimizer, logits: Tensor, wanted: Tensor) -> None:
    optimiser.zero_grad()
    binary_cross_entropy_with_logits(logits, wanted).backward()  # type: ignore[no-untyped-call]
    optimiser.step()
