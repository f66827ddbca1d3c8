"""How often an audit's intervals contain the truth, and how many labels they cost, on made-up collections."""

from statistics import NormalDist

import numpy as np

from measures.audit_plans import CUTS, Aim, Goal, PlannedStratum, allocate, is_flagged, plan_rounds, stratum_of
from measures.shares import ALPHA, Interval, Stratum, findings, prevalence

PAGES = 100_000
PREVALENCE = 0.047
RUNS = 1000
PLAIN_RANDOM = round(1.96**2 * PREVALENCE * (1 - PREVALENCE) / 0.01**2)
# Each finder's AUC, and its blind spot: the share of the poetry that it scores as if it were prose.
FINDERS = {"strong": (0.99, 0), "strong, with a blind spot": (0.99, 0.05), "middling": (0.96, 0), "weak": (0.85, 0)}


class Collection:
    def __init__(self, auc: float, blind: float) -> None:
        self._random = random = np.random.default_rng(0)
        apart = 2**0.5 * NormalDist().inv_cdf(auc)
        positive = np.arange(PAGES) < PREVALENCE * PAGES
        evidence = random.normal(apart * (positive & (random.random(PAGES) >= blind)))
        scores = 1 / (1 + (1 / PREVALENCE - 1) * np.exp(apart**2 / 2 - apart * evidence))
        members = [stratum_of(scores) == number for number in range(len(CUTS) + 1)]
        self.prospects = [PlannedStratum(int(m.sum()), is_flagged(n), scores[m].mean()) for n, m in enumerate(members)]
        self.positives = [int(positive[each].sum()) for each in members]
        self.found = int(positive[scores >= 0.5].sum())
        self.truths = (PREVALENCE, positive[scores >= 0.5].mean(), self.found / positive.sum())

    def label(self, counts: list[int], so_far: list[Stratum] | None = None) -> list[Stratum]:
        strata = []
        so_far = so_far or [Stratum(each.size, each.flagged) for each in self.prospects]
        for old, positives, count in zip(so_far, self.positives, counts, strict=True):
            left = int(positives - old.hits), int(old.size - positives - old.misses)
            hits = old.hits + self._random.hypergeometric(*left, count - old.sampled)
            strata.append(Stratum(old.size, old.flagged, hits, count - hits))
        return strata

    def audit(self, rounds: list[list[int]], goal: Goal) -> list[float]:
        """Label in rounds until the goal is met. Return whether each interval held the truth, and the labels spent."""
        strata: list[Stratum] = []
        for counts in rounds:
            strata = self.label(counts, strata)
            if goal.is_met(strata, ALPHA / len(rounds)):
                break
        found = findings(strata, ALPHA / len(rounds))
        known = self.found + sum(each.hits for each in strata if not each.flagged)
        held = map(_holds, (found.prevalence, found.precision, found.recall), self.truths)
        return [*held, found.completeness <= known / sum(self.positives), sum(each.sampled for each in strata)]

    def labels_for_one_point(self) -> int:
        """The fewest labels that give, on average, an interval of at most one percentage point either way."""
        pages = 300
        while True:
            counts = allocate(self.prospects, pages, Aim.SHARE)
            intervals = [prevalence(self.label(counts)) for _ in range(100)]
            if np.mean([each.high - each.low for each in intervals]) <= 0.02:
                return sum(counts)
            pages = round(pages * 1.04)


def _holds(share: Interval | None, truth: float) -> bool:
    return share is not None and share.low <= truth <= share.high


def main() -> None:
    print("Coverage is of the share, precision, recall and completeness.")
    for name, finder in FINDERS.items():
        collection = Collection(*finder)
        labels = collection.labels_for_one_point()
        print(f"{name}: {labels} labels for 1 point, {labels / PLAIN_RANDOM:.2f} of plain random's {PLAIN_RANDOM}")
        for goal, count in ((Goal(Aim.SHARE, 0.01), 1), (Goal(Aim.COMPLETENESS, 0.8 * collection.truths[2]), 3)):
            rounds = plan_rounds(collection.prospects, [], goal, count)
            *held, spent = np.mean([collection.audit(rounds, goal) for _ in range(RUNS)], axis=0)
            print(
                f"  {goal.aim} {goal.figure:.2f}, rounds {count}: {spent:.0f} labels; coverage:",
                np.round(held, 3),
            )


if __name__ == "__main__":
    main()
