"""Precision, recall and F1 from counts. As in conlleval, a share of nothing is 0."""

from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Matches:
    gold: int = 0
    predicted: int = 0
    correct: int = 0

    def __add__(self, other: "Matches") -> "Matches":
        return Matches(self.gold + other.gold, self.predicted + other.predicted, self.correct + other.correct)

    @property
    def precision(self) -> float:
        return self.correct / (self.predicted or 1)

    @property
    def recall(self) -> float:
        return self.correct / (self.gold or 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.gold + self.predicted or 1)

    def figures(self) -> dict[str, float]:
        return asdict(self) | {"precision": self.precision, "recall": self.recall, "f1": self.f1}
