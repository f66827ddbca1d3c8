"""Ways to choose a page other than at random. Each is a pure function from a SamplingContext to a Pick."""

from collections.abc import Callable

from active_learning.sampling.strategies import by_model, expansion, matching
from active_learning.sampling.strategies.base import Mask, Pick, SamplingContext

STRATEGIES: dict[str, Callable[[SamplingContext, Mask], Pick]] = {
    "metadata": matching.from_matching_book,
    "text": matching.from_matching_page,
    "expansion": expansion.most_like_the_positives,
    "uncertain": by_model.most_uncertain,
    "certain": by_model.most_certain,
}
