"""What a judging project's answers come to: grades for each candidate, and preferences between pairs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from annotations.adjudication.cases import Case, cases
from annotations.core.snapshot import Snapshot
from annotations.labels.templates import GRADES, LEFT, RIGHT
from annotations.models import Candidate, Draw, DrawState
from formats.trec import Grades


class Grading(StrEnum):
    LOWEST = "lowest"  # as in the thesis
    HIGHEST = "highest"
    ADJUDICATED = "adjudicated"


@dataclass(frozen=True)
class Judged:
    candidate: Candidate
    lowest: int
    highest: int
    adjudicated: int | None  # what all gave, or the gold; None while it is disputed


def _judged_cases(snapshot: Snapshot) -> Iterator[tuple[Candidate, Case]]:
    served = snapshot.project.draws.filter(state=DrawState.SERVED).order_by("candidate__topic", "candidate")
    related = served.select_related("candidate__topic", "candidate__passage", "candidate__rival")
    draws: dict[int, Draw] = {
        draw.pk: draw for draw in related.defer("candidate__passage__text", "candidate__rival__text")
    }
    for case in cases(snapshot, draws):
        if candidate := draws[case.draw_id].candidate:
            yield candidate, case


def judged_candidates(snapshot: Snapshot) -> Iterator[Judged]:
    for candidate, case in _judged_cases(snapshot):
        if grades := [GRADES[version.content.label] for version in case.versions]:
            yield Judged(
                candidate, min(grades), max(grades), GRADES[case.right_answer.label] if case.right_answer else None
            )


def qrels(judged: list[Judged], grading: Grading) -> Grades:
    """Not poetry is 0 here, since trec_eval takes a negative grade as unjudged."""
    grades: Grades = defaultdict(dict)
    for each in judged:
        if (grade := getattr(each, grading)) is not None:
            grades[each.candidate.topic.key][each.candidate.passage.name] = max(grade, 0)
    return dict(grades)


def preferences(snapshot: Snapshot) -> Iterator[tuple[str, str, str]]:
    """A query's key, the better passage's name and the worse one's. Ties and open disputes give none."""
    for candidate, case in _judged_cases(snapshot):
        if case.right_answer and case.right_answer.label in (LEFT, RIGHT):
            names = (str(candidate.passage), str(candidate.rival))
            yield candidate.topic.key, names[case.right_answer.label == RIGHT], names[case.right_answer.label == LEFT]
