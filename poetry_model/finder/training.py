"""Fitting a finder to labelled lines, in PyTorch."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, dropout, pad, relu
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from poetry_model.finder.augmenting import Augmenter, Texts
from poetry_model.finder.examples import UNKNOWN, Example, described
from poetry_model.finder.network import PAGE_LAYER, REACHES, VERSE, Finder, best_runs

WIDTH = 48
_PAGES_PER_ROUND = {"labelled": 1000, "guessed": 800, "made": 1752}
_PAGES_PER_STEP = 32
_WEIGHTS = torch.tensor([1.0, 2.0, 2.0])  # titles and openings are rare
_SURE = 1.5  # the logit from which the network's own answer on an unlabelled line is learned from


class _Network(nn.Module):
    """`Finder.states` and `Finder.answer`, with gradients."""

    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        self.centre = sample.mean(0)
        self.spread = sample.std(0) + 0.1
        self.first = nn.Linear(sample.shape[1], WIDTH)
        self.last = nn.Linear(WIDTH, 3)
        self.layers = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in REACHES)
        self.page = nn.Linear(WIDTH, WIDTH, bias=False)

    def forward(self, features: Tensor, pages: Tensor) -> Tensor:
        states = relu(self.first(dropout((features - self.centre) / self.spread, 0.1, self.training)))
        for number, (layer, reach) in enumerate(zip(self.layers, REACHES, strict=True)):
            together = (pages[reach:] == pages[:-reach])[:, None]
            above = pad(states[:-reach] * together, (0, 0, reach, 0))
            below = pad(states[reach:] * together, (0, 0, 0, reach))
            change = layer(torch.cat([above, states, below], dim=1))
            if number == PAGE_LAYER:
                member = (torch.unique(pages)[:, None] == pages).float()
                means = dropout(member @ states / member.sum(1, keepdim=True), 0.2, self.training)
                change = change + member.T @ self.page(means)
            states = states + relu(change)
        return torch.as_tensor(self.last(dropout(states, 0.1, self.training)))

    def as_finder(self) -> Finder:
        given = dict(self.named_parameters())
        first = (self.first.weight / self.spread).T
        layers = range(len(REACHES))
        weights = {
            "in": first,
            "in_bias": self.first.bias - self.centre @ first,
            "layers": torch.stack([given[f"layers.{n}.weight"].T.reshape(3, WIDTH, WIDTH) for n in layers]),
            "layer_biases": torch.stack([given[f"layers.{n}.bias"] for n in layers]),
            "page": self.page.weight.T,
            "out": self.last.weight.T,
            "direct": torch.zeros(len(first), 3),
            "out_bias": self.last.bias,
            "calibration": torch.tensor([1.0, 0.0]),
        }
        return Finder({name: each.detach().numpy().copy() for name, each in weights.items()})


def fit_finder(
    pages: Sequence[Example], texts: Texts, rounds: int, seed: int = 0, on_round: Callable[[], object] = int
) -> Finder:
    """Each round has labelled pages and made-up ones. Later rounds add the unlabelled, with the answers so far."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # its steps are too small to share out
    chance = Random(seed)
    labelled, unlabelled = ([page for page in pages if len(page) and page.is_labelled == it] for it in (True, False))
    augmenter = Augmenter(labelled, texts, seed)
    network = _Network(torch.from_numpy(described(labelled).features))
    averaged = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(1 - 1 / (8 * rounds)))  # type: ignore[no-untyped-call]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    size = sum(_PAGES_PER_ROUND.values())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, rounds * size // _PAGES_PER_STEP, pct_start=0.1)
    guessed: list[Example] = []
    for done in range(rounds):
        if done and done % max(1, rounds // 4) == 0 and unlabelled:
            guessed = _guess(averaged.module.as_finder(), unlabelled)  # type: ignore[operator]
            augmenter = Augmenter(labelled + guessed, texts, seed + done)
        chosen = _sample(labelled, "labelled", chance) + _sample(guessed or labelled, "guessed", chance)
        chosen += [augmenter.new_page() for _ in range(_PAGES_PER_ROUND["made"])]
        chosen = list(map(augmenter.varied, chance.sample(chosen, size)))
        lines = described(chosen)
        answers = np.concatenate([page.answers for page in chosen]).astype(np.float32)
        for first in range(0, size, _PAGES_PER_STEP):
            rows = slice(lines.starts[first], lines.starts[first + _PAGES_PER_STEP])
            page_of = lines.pages[rows] - first
            logits = network(torch.from_numpy(lines.features[rows]), torch.from_numpy(page_of))
            optimiser.zero_grad()
            _loss(logits, answers[rows], page_of).backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            schedule.step()
            averaged.update_parameters(network)
        on_round()
    return averaged.module.as_finder()  # type: ignore[operator, no-any-return]


def _sample(pages: list[Example], kind: str, chance: Random) -> list[Example]:
    """So that no book decides what verse looks like."""
    sizes = Counter(page.book for page in pages)
    return chance.choices(pages, [sizes[page.book] ** -0.4 for page in pages], k=_PAGES_PER_ROUND[kind])


def _guess(finder: Finder, pages: list[Example]) -> list[Example]:
    lines = described(pages)
    logits = finder.predict(lines).logits[:, VERSE]
    answers = np.full((len(logits), 3), UNKNOWN)
    answers[:, VERSE] = np.where(abs(logits) > _SURE, logits > 0, UNKNOWN)
    return [replace(page, answers=own) for page, own in zip(pages, np.split(answers, lines.starts[1:-1]), strict=True)]


def _loss(logits: Tensor, answers: np.ndarray, pages: np.ndarray) -> Tensor:
    """Of each line's answers, and of each page's score."""
    known = torch.from_numpy(~np.isnan(answers))
    wanted = torch.from_numpy(np.nan_to_num(answers))
    of_lines = (binary_cross_entropy_with_logits(logits, wanted, reduction="none") * known).mean(0) @ _WEIGHTS

    verse = answers[:, VERSE]
    _, runs = best_runs(logits[:, VERSE].detach().numpy(), pages, _PAGES_PER_STEP)
    has_verse, sizes, doubts = (np.bincount(pages, of, _PAGES_PER_STEP) for of in (verse == 1, None, np.isnan(verse)))
    settled = torch.from_numpy((sizes > 0) & ((has_verse > 1) | (doubts == 0)))
    best = logits[:, VERSE][torch.from_numpy(runs)].mean(1)
    has = torch.from_numpy(has_verse > 0).float()
    return of_lines + 0.3 * (binary_cross_entropy_with_logits(best, has, reduction="none") * settled).mean()
