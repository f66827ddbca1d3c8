"""How often the 95% bootstrap intervals contain the truth, on made-up books, documents and queries."""

from collections.abc import Callable

import numpy as np

from measures.agreement_scores import AgreementScorer, count_labels
from measures.paired import paired_differences
from measures.scoring import PassageCount, paired_test

RUNS = 1000
SIZES = (5, 10, 20, 50)
_PAGES = 20  # in a book
Limits = tuple[float | None, float | None]
Random = np.random.Generator


def agreement(books: int, random: Random) -> Limits:
    """Observed agreement. Each book has its own rate, and their mean is 0.8."""
    same = count_labels({"a": "POETRY", "b": "POETRY"})
    different = count_labels({"a": "POETRY", "b": "PROSE"})
    rates = np.repeat(random.beta(8, 2, books), _PAGES)
    pages = [same if random.random() < rate else different for rate in rates]
    found = AgreementScorer(pages, [page // _PAGES for page in range(len(pages))]).label_scores().observed
    return found.low, found.high


def evaluation(documents: int, random: Random) -> Limits:
    """The difference between two runs' F1. Each document has 20 to 200 spans, and its own F1 for each run."""
    sizes = random.integers(20, 200, documents).tolist()

    def run(alpha: float, beta: float) -> list[PassageCount]:
        counts = []
        for number, size in enumerate(sizes):
            correct = random.binomial(size, random.beta(alpha, beta))
            counts.append(PassageCount(str(number), "", tokens=1, gold=size, predicted=size, correct=correct))
        return counts

    test = paired_test(run(7, 3), run(6, 4))
    return (test.low, test.high) if test else (None, None)


def leaderboard(queries: int, random: Random) -> Limits:
    """One run's gain over another: none on half the queries, and large on a few. Its mean is 0.05."""
    gains = random.integers(2, size=queries) * (random.exponential(0.15, queries) - 0.05)
    [found] = paired_differences([gains.tolist()], [0] * queries)
    return found.low, found.high


def coverage(interval: Callable[[int, Random], Limits], truth: float, size: int) -> str:
    random = np.random.default_rng(size)
    limits = [interval(size, random) for _ in range(RUNS)]
    held = [low <= truth <= high for low, high in limits if low is not None and high is not None]
    return f"{np.mean(held):.0%}" if held else "none"


def main() -> None:
    print(f"{'units':12}" + "".join(f"{size:>7}" for size in SIZES))
    for interval, truth in ((agreement, 0.8), (evaluation, 0.1), (leaderboard, 0.05)):
        print(f"{interval.__name__:12}" + "".join(f"{coverage(interval, truth, size):>7}" for size in SIZES))


if __name__ == "__main__":
    main()
