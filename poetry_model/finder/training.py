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

from poetry_model.finder.augmenting import Augmenter, KnownTexts
from poetry_model.finder.examples import UNKNOWN, Example, describe_examples
from poetry_model.finder.network import PAGE_LAYER, REACHES, VERSE, Finder, best_runs

WIDTH = 48
_PAGES_PER_ROUND = {"labelled": 1000, "pseudo_labelled": 800, "synthetic": 1752}
_PAGES_PER_STEP = 32
_OUTPUT_WEIGHTS = torch.tensor([1.0, 2.0, 2.0])  # titles and openings are rare
_CONFIDENT = 1.5  # a logit this far from 0 on an unlabelled line becomes that line's target


class _Network(nn.Module):
    """The same network as `Finder.states` and `Finder.logits`, in PyTorch so that it can be trained."""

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
    pages: Sequence[Example],
    texts: KnownTexts,
    rounds: int,
    seed: int = 0,
    on_round: Callable[[], object] = lambda: None,
) -> Finder:
    """Each round trains on labelled and made-up pages. Later rounds add unlabelled pages, with predicted targets."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # the steps are too small to gain from more threads
    random = Random(seed)
    labelled = [page for page in pages if len(page) and page.is_labelled]
    unlabelled = [page for page in pages if len(page) and not page.is_labelled]
    augmenter = Augmenter(labelled, texts, seed)
    network = _Network(torch.from_numpy(describe_examples(labelled).features))
    averaged = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(1 - 1 / (8 * rounds)))  # type: ignore[no-untyped-call]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    size = sum(_PAGES_PER_ROUND.values())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, rounds * size // _PAGES_PER_STEP, pct_start=0.1)
    pseudo_labelled: list[Example] = []
    for done in range(rounds):
        if done and done % max(1, rounds // 4) == 0 and unlabelled:
            pseudo_labelled = _pseudo_label(averaged.module.as_finder(), unlabelled)  # type: ignore[operator]
            augmenter = Augmenter(labelled + pseudo_labelled, texts, seed + done)
        chosen = _sample(labelled, "labelled", random) + _sample(pseudo_labelled or labelled, "pseudo_labelled", random)
        chosen += [augmenter.new_page() for _ in range(_PAGES_PER_ROUND["synthetic"])]
        chosen = list(map(augmenter.varied, random.sample(chosen, size)))
        lines = describe_examples(chosen)
        targets = np.concatenate([page.targets for page in chosen]).astype(np.float32)
        for first in range(0, size, _PAGES_PER_STEP):
            rows = slice(lines.starts[first], lines.starts[first + _PAGES_PER_STEP])
            page_of = lines.pages[rows] - first
            logits = network(torch.from_numpy(lines.features[rows]), torch.from_numpy(page_of))
            optimiser.zero_grad()
            _loss(logits, targets[rows], page_of).backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            schedule.step()
            averaged.update_parameters(network)
        on_round()
    return averaged.module.as_finder()  # type: ignore[operator, no-any-return]


def _sample(pages: list[Example], kind: str, random: Random) -> list[Example]:
    """Pages of large books are drawn less often, so that no one book decides what verse looks like."""
    sizes = Counter(page.book for page in pages)
    return random.choices(pages, [sizes[page.book] ** -0.4 for page in pages], k=_PAGES_PER_ROUND[kind])


def _pseudo_label(finder: Finder, pages: list[Example]) -> list[Example]:
    lines = describe_examples(pages)
    logits = finder.predict(lines).logits[:, VERSE]
    targets = np.full((len(logits), 3), UNKNOWN)
    targets[:, VERSE] = np.where(abs(logits) > _CONFIDENT, logits > 0, UNKNOWN)
    return [replace(page, targets=own) for page, own in zip(pages, np.split(targets, lines.starts[1:-1]), strict=True)]


def _loss(logits: Tensor, targets: np.ndarray, pages: np.ndarray) -> Tensor:
    """The loss on each line's targets, plus the loss on each page's score."""
    known = torch.from_numpy(~np.isnan(targets))
    wanted = torch.from_numpy(np.nan_to_num(targets))
    of_lines = (binary_cross_entropy_with_logits(logits, wanted, reduction="none") * known).mean(0) @ _OUTPUT_WEIGHTS

    verse = targets[:, VERSE]
    _, runs = best_runs(logits[:, VERSE].detach().numpy(), pages, _PAGES_PER_STEP)
    verse_lines = np.bincount(pages, verse == 1, _PAGES_PER_STEP)
    unknown_lines = np.bincount(pages, np.isnan(verse), _PAGES_PER_STEP)
    sizes = np.bincount(pages, minlength=_PAGES_PER_STEP)
    is_known = torch.from_numpy((sizes > 0) & ((verse_lines > 1) | (unknown_lines == 0)))
    best = logits[:, VERSE][torch.from_numpy(runs)].mean(1)
    has_verse = torch.from_numpy(verse_lines > 0).float()
    return of_lines + 0.3 * (binary_cross_entropy_with_logits(best, has_verse, reduction="none") * is_known).mean()
