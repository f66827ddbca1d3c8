"""A project's cycle of choosing, labelling and retraining, replayed on texts whose spans are known."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from random import Random

from ner_model.experiments.thesis import Row, Study
from ner_model.network import Network
from ner_model.tagging import tag_texts
from ner_model.texts import NEWLINE, TokenizedText
from ner_model.training import TrainingSetup, train
from ner_model.uncertainty_sampling import MIN_PAGES_SCORED, UNCERTAIN_SHARE, mixed_draws

_PAGE = 250  # tokens; a page then goes on to the end of its line
_ROUNDS = (10, 20, 40, 60, 80)  # pages labelled
_SHARES = {"random": 0.0, "mixed": UNCERTAIN_SHARE, "uncertain": 1.0}


def pages_of(text: TokenizedText) -> Iterator[TokenizedText]:
    within = {at for span in text.entities for at in range(span.first, span.last)}
    start = 0
    for at, word in enumerate(text.words):
        if word == NEWLINE and at - start >= _PAGE and at not in within:
            yield text.part(start, at)
            start = at + 1
    yield text.part(start, len(text.words))


def sampling(study: Study) -> Iterator[Row]:
    """Each strategy starts from the same random pages and the same first model."""
    pages = [page for text in study.texts for page in pages_of(text)]
    rounds = sorted({min(count, len(pages)) for count in _ROUNDS})
    for seed in range(study.seeds):
        recipe = replace(study.recipe, seed=seed)
        order = Random(seed).sample(pages, len(pages))
        if not any(page.entities or page.regions for page in order[: rounds[0]]):
            continue
        first = train(recipe, TrainingSetup(order[: rounds[0]]))
        for name, share in _SHARES.items():
            network = deepcopy(first)
            labelled = order[: rounds[0]]
            random = Random(seed)
            for count in rounds:
                if count > len(labelled):
                    left = [page for page in order if page not in labelled]
                    labelled += _choose(network, left, count - len(labelled), share, random)
                    network = train(recipe.warm(), TrainingSetup(labelled), network)
                row = {"setting": name, "pages": count, "seed": seed, "words": network.card["words"]}
                yield row | {"span F1": study.scores(network)["span F1"]}


def _choose(
    network: Network, left: Sequence[TokenizedText], count: int, share: float, random: Random
) -> list[TokenizedText]:
    scored = random.sample(left, min(MIN_PAGES_SCORED, len(left))) if share else []
    uncertainty = {tagged.text: tagged.uncertainty() for tagged in tag_texts(network, scored)}
    draws = mixed_draws(uncertainty, {page: page.book for page in left}, share, random)
    chosen = list[TokenizedText]()
    while len(chosen) < count:
        page = next(draws) or next(each for each in left if each not in chosen)
        if page not in chosen:
            chosen.append(page)
    return chosen
