"""Agreement among answers that each put their item into one category."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from annotations.core.contents import Content
from annotations.core.kind_parts import Agreement, Cell, Compared
from annotations.core.snapshot import Snapshot
from measures.agreement_scores import AgreementScorer, Scores, count_labels


class CoarseView(NamedTuple):
    """A coarser view, in which some categories count as one."""

    title: str
    group_of: Callable[[str], Hashable]


class CategoryAgreement(Agreement):
    span_labels = ()

    def __init__(self, category_of: Callable[[Content], str], coarse: CoarseView | None = None) -> None:
        self._category_of = category_of
        self._coarse = coarse
        self.coarse_title = coarse.title if coarse else ""

    def compare(self, items: Sequence[tuple[int, dict[str, Content]]]) -> Iterator[Compared]:
        for _, answers in items:
            categories = {person: self._category_of(answer) for person, answer in answers.items()}
            yield Compared(answers, count_labels(categories))

    def categories(self, answer: Content) -> list[str]:
        return [self._category_of(answer)]

    def cells(self, first: Content, second: Content) -> list[Cell]:
        return [Cell(self._category_of(first), self._category_of(second))]

    def scores(self, scorer: AgreementScorer) -> Scores:
        return scorer.label_scores()

    def coarse_scores(self, scorer: AgreementScorer) -> Scores | None:
        return scorer.label_scores(self._coarse.group_of) if self._coarse else None

    def category_scores(self, scorer: AgreementScorer, category: str) -> Scores:
        return scorer.label_scores(lambda name: name == category)

    def left_out(self) -> dict[str, int]:
        return {}


def positive_names(snapshot: Snapshot) -> set[str]:
    return {label.name for label in snapshot.labels.values() if label.positive}
