"""Agreement on roles, counted in lines."""

from collections import Counter
from collections.abc import Iterator, Sequence

from annotations.core.contents import Content
from annotations.core.kind_parts import Agreement, Cell, Compared
from measures.agreement_scores import AgreementScorer, Counts, Scores, count_labels
from poems.role_spans import weakest_first
from poetry_model.finder.roles import VERSE_ROLES


def _by_line(answer: Content) -> dict[int, str]:
    """Each line's role, by the line's offset."""
    return {span.start: span.label for span in weakest_first(answer.spans)}


class LineAgreement(Agreement):
    span_labels = ()
    coarse_title = "As verse or not"

    def __init__(self) -> None:
        self._unshared_lines = 0

    def compare(self, items: Sequence[tuple[int, dict[str, Content]]]) -> Iterator[Compared]:
        for _, answers in items:
            roles = {person: _by_line(answer) for person, answer in answers.items()}
            counts: Counts = Counter()
            for line in set().union(*roles.values()):
                if all(line in own for own in roles.values()):
                    counts.update(count_labels({person: own[line] for person, own in roles.items()}))
                else:
                    self._unshared_lines += 1
            yield Compared(answers, counts)

    def categories(self, answer: Content) -> list[str]:
        return answer.label_names

    def cells(self, first: Content, second: Content) -> list[Cell]:
        theirs = _by_line(second)
        return [Cell(role, theirs[line]) for line, role in _by_line(first).items() if line in theirs]

    def scores(self, scorer: AgreementScorer) -> Scores:
        return scorer.label_scores()

    def coarse_scores(self, scorer: AgreementScorer) -> Scores:
        return scorer.label_scores(lambda role: role in VERSE_ROLES)

    def category_scores(self, scorer: AgreementScorer, category: str) -> Scores:
        return scorer.label_scores(lambda role: role == category)

    def left_out(self) -> dict[str, int]:
        return {"Lines that someone did not see, since the page's text has changed": self._unshared_lines}
