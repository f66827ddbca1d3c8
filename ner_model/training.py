"""Training a model, from scratch or from an earlier model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import ceil
from random import Random

import torch
from more_itertools import interleave
from torch import Tensor

from ner_model.augmenting import Augmenter
from ner_model.hardware import best_device
from ner_model.heads import Head, Loss
from ner_model.languages import language_of_texts
from ner_model.likely_errors import FOLDS, FoldTagger
from ner_model.network import Network
from ner_model.recipes import Recipe
from ner_model.scoring import TaggerScores, score_tagged
from ner_model.tagged_texts import TaggedText
from ner_model.tagging import tag_texts
from ner_model.texts import Scheme, TokenizedText
from ner_model.windows import by_length, passages

Batch = list[tuple[int, TokenizedText]]
Corpora = Sequence[Sequence[TokenizedText]]
_WARM_UP = 0.08  # the share of the steps over which the learning rate rises
_MOST_DEV_TESTS = 12


@dataclass
class TrainingSetup:
    """What a model is trained on, for how long at most, and how it reports its progress."""

    texts: Sequence[TokenizedText]
    dev: Sequence[TokenizedText] = ()  # the epoch that scores best on these is kept
    others: Corpora = ()  # to cross-train on, each through a head that is dropped
    most_steps: int | None = None
    on_step: Callable[[float], object] = lambda done: None
    on_epoch: Callable[[int, TaggerScores], object] = lambda epoch, result: None


def train(recipe: Recipe, setup: TrainingSetup, earlier: Network | None = None) -> Network:
    """Train a new model, or go on training `earlier` in place. The texts must have at least one span."""
    torch.manual_seed(recipe.seed)
    random = Random(recipe.seed)
    language = language_of_texts(setup.texts)
    network = _prepared(recipe.for_language(language), setup, earlier)
    epochs = planned_epochs(network, setup, random)
    with network.reader.frozen(recipe.frozen_layers):
        history = _fit(network, setup, epochs, random)
    network.card = {
        "encoder": network.recipe.encoder,
        "language": language,
        "texts": len(setup.texts),
        "words": sum(text.word_count for text in setup.texts),
        "spans": sum(len(text.entities) + len(text.regions) for text in setup.texts),
        "cross_training_words": sum(text.word_count for texts in setup.others for text in texts),
        "steps": sum(map(len, epochs)),
        "dev_by_epoch": history,
    }
    return network.eval()


def _fit(network: Network, setup: TrainingSetup, epochs: list[list[Batch]], random: Random) -> list[dict[str, float]]:
    """Leave the network with the weights of its best epoch. Returns the F1 on dev of each epoch that was tested."""
    steps = sum(map(len, epochs))
    done = 0
    own = _Corpus(network, network.head, setup.texts)
    others = [_Corpus(network, Head(Scheme.of(texts), network.width), texts) for texts in setup.others]
    other_batches = interleave(*(corpus.endless_batches(random) for corpus in others))
    optimiser = _optimiser(network, [corpus.head for corpus in others])
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps + 1), 1 - step / steps)
    )
    parameters = [weights for group in optimiser.param_groups for weights in group["params"]]
    history: list[dict[str, float]] = []
    best: list[Tensor] = []
    for epoch, batches in enumerate(epochs, start=1):
        network.train()
        for batch in batches:
            own.learn(batch)
            if others and random.random() > done / steps / 2:  # it helps most at the start (Foley §4.5.4.1)
                other, other_batch = next(other_batches)
                other.learn(other_batch)
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            done += 1
            setup.on_step(done / steps)
        if setup.dev and (len(epochs) - epoch) % ceil(len(epochs) / _MOST_DEV_TESTS) == 0:
            result = score_tagged(tag_texts(network, setup.dev))
            if all(result.f1 >= each["f1"] for each in history):
                best = [weights.detach().clone() for weights in parameters]
            history.append({"epoch": epoch, "f1": result.f1})
            setup.on_epoch(epoch, result)
    for weights, best_weights in zip(parameters, best, strict=False):
        weights.data = best_weights
    return history


def fold_tagger(
    recipe: Recipe, most_steps: int | None = None, on_step: Callable[[float], object] = lambda done: None
) -> FoldTagger:
    """Make the tagger that `errors_by_cross_validation` needs. `on_step` is given the share done, over all folds."""

    def tag_fold(
        training_texts: Sequence[TokenizedText], tested: Sequence[TokenizedText], fold: int
    ) -> list[TaggedText]:
        setup = TrainingSetup(
            training_texts, most_steps=most_steps, on_step=lambda done: on_step((fold + done) / FOLDS)
        )
        return list(tag_texts(train(recipe, setup), tested))

    return tag_fold


class _Corpus:
    """A corpus's head and loss. The layers below the head are shared."""

    def __init__(self, network: Network, head: Head, texts: Sequence[TokenizedText]) -> None:
        self._network = network
        self.head = head.to(network.reader.device)
        self._texts = texts
        self._loss = Loss(head, texts, network.recipe.without)

    def endless_batches(self, random: Random) -> Iterator[tuple["_Corpus", Batch]]:
        while True:
            for batch in _batches(self._network, self._texts, random):
                yield self, batch

    def learn(self, batch: Batch) -> None:
        starts, texts = zip(*batch, strict=True)
        scores = self.head(self._network([text.words for text in texts], starts))
        torch.autograd.backward(self._loss(scores, texts) / self._network.recipe.words_per_step)


def _prepared(recipe: Recipe, setup: TrainingSetup, earlier: Network | None) -> Network:
    scheme = Scheme.of(setup.texts)
    words = list(dict.fromkeys(word for text in chain(setup.texts, *setup.others) for word in text.words))
    network = earlier or Network.new(recipe, scheme, words)
    if earlier:
        head = Head(scheme, earlier.width)
        head.inherit(earlier.head)
        earlier.head = head
        # Its encoder stays, and so must the way in which that reads.
        kept = earlier.recipe
        earlier.recipe = replace(recipe, encoder=kept.encoder, spaced_as_in_print=kept.spaced_as_in_print)
    network.reader.extend_vocabulary(words)
    return network.to(best_device())


def _batches(
    network: Network, texts: Sequence[TokenizedText], random: Random, augmenter: Augmenter | None = None
) -> list[Batch]:
    cut = [passage for text in texts for passage in passages(text, random)]
    if augmenter:
        cut = [(start, augmenter.varied(passage)) for start, passage in cut]
    random.shuffle(cut)
    batches = by_length([network.reader.cost(text.words) for _, text in cut], network.recipe.words_per_step)
    random.shuffle(batches)
    return [[cut[index] for index in batch] for batch in batches]


def planned_epochs(network: Network, setup: TrainingSetup, random: Random) -> list[list[Batch]]:
    """Every epoch's batches. They are made in advance, since the learning rate's schedule needs their number."""
    recipe = network.recipe
    epochs: list[list[Batch]] = []
    steps = 0
    augmenter = Augmenter(setup.texts, recipe.misread_share, random)
    while len(epochs) < recipe.epochs or (steps < recipe.least_steps and len(epochs) < recipe.most_epochs):
        steps_left = None if setup.most_steps is None else setup.most_steps - steps
        is_varied = recipe.plain_epochs is not None and len(epochs) >= recipe.plain_epochs
        batches = _batches(network, setup.texts, random, augmenter if is_varied else None)[:steps_left]
        if not batches:
            break
        epochs.append(batches)
        steps += len(batches)
    return epochs


def _optimiser(network: Network, other_heads: Sequence[Head]) -> torch.optim.Optimizer:
    pretrained = set(network.reader.pretrained())
    parameters = list(network.parameters())
    for head in other_heads:
        parameters += head.parameters()
    trainable = [each for each in parameters if each.requires_grad]
    groups = [
        {"params": [each for each in trainable if each in pretrained], "lr": network.recipe.encoder_rate},
        {"params": [each for each in trainable if each not in pretrained], "lr": network.recipe.rate},
    ]
    return torch.optim.AdamW(groups, weight_decay=0.01, betas=(0.9, 0.98), fused=True)
