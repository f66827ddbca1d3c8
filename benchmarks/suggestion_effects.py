"""How often the intervals on the effect of suggestions contain the truth, in made-up projects."""

from collections.abc import Callable

import numpy as np

from measures.experiments import Effect, Observation, effect, relative_effect

RUNS = 1000
SIZES = (80, 300)  # pages
_SHARES_WITHHELD = (0.5, 0.1)  # for the first and the second half of the pages
_PACES = (0.6, 1.0, 1.9)  # of the annotators
_OVERLAP = 0.2
Random = np.random.Generator
Outcome = Callable[[bool, float, float, float], float]


def project(pages: int, outcome: Outcome, random: Random) -> list[Observation]:
    """The share without suggestions is lowered halfway, and some pages go to two people.

    `outcome` is given the arm, how far the project has come, the annotator's pace, and the page's difficulty.
    """
    observations = []
    for page in range(pages):
        share = _SHARES_WITHHELD[2 * page // pages]
        treated = bool(random.random() >= share)
        difficulty = random.normal()
        for annotator in random.permutation(len(_PACES))[: 2 if random.random() < _OVERLAP else 1]:
            value = outcome(treated, page / pages, _PACES[annotator], difficulty)
            observations.append(Observation(page, (share, annotator), treated, value))
    return observations


def seconds(pages: int, change: float, random: Random) -> Effect:
    """People become twice as fast as they go, whatever they are shown."""

    def outcome(treated: bool, progress: float, pace: float, difficulty: float) -> float:
        usual = 60 * pace * 0.5**progress * np.exp(0.5 * difficulty + random.normal(0, 0.3))
        return float(usual * (1 + change * treated))

    return relative_effect(project(pages, outcome, random))


def matching(pages: int, change: float, random: Random) -> Effect:
    """Whether a page's label is the suggested one, as 70% are without suggestions."""

    def outcome(treated: bool, _progress: float, _pace: float, difficulty: float) -> float:
        return float(random.random() < 0.7 - 0.1 * np.sign(difficulty) + change * treated)

    return effect(project(pages, outcome, random))


def rare_label(pages: int, change: float, random: Random) -> Effect:
    """Whether a page gets a label that one page in twenty has."""
    return effect(project(pages, lambda treated, *_: float(random.random() < 0.05 + change * treated), random))


def check(trial: Callable[[int, float, Random], Effect], truth: float, pages: int, runs: int = RUNS) -> list[float]:
    """Among the trials that give an interval: the mean estimate, and the shares that hold the truth and exclude 0."""
    random = np.random.default_rng(pages)
    rows = [
        (found.change, found.low <= truth <= found.high, found.is_clear)
        for found in (trial(pages, truth, random) for _ in range(runs))
        if found.change is not None and found.low is not None and found.high is not None
    ]
    return list(np.mean(rows, axis=0))


def main() -> None:
    print(f"{'outcome':12}{'truth':>7}{'pages':>7}{'estimate':>10}{'held':>7}{'clear':>7}")
    for trial, truth in ((seconds, 0), (seconds, -0.25), (matching, 0), (matching, 0.15), (rare_label, 0)):
        for pages in SIZES:
            mean, held, clear = check(trial, truth, pages)
            print(f"{trial.__name__:12}{truth:7.2f}{pages:7}{mean:10.3f}{held:7.0%}{clear:7.0%}")


if __name__ == "__main__":
    main()
