"""Turning a relevance project's answers into grades for each candidate."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from annotations.core.snapshot import Snapshot
from annotations.models import Candidate
from formats.trec import Grades, qrels_lines
from task_kinds.relevance.templates import GRADES
from task_kinds.shared.candidates import judged_cases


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


def judged_candidates(snapshot: Snapshot) -> Iterator[Judged]:
    for candidate, case in judged_cases(snapshot):
        if grades := [GRADES[each.content.label] for each in case.answers]:
            settled = GRADES[case.settled_answer.label] if case.settled_answer else None
            yield Judged(candidate, lowest=min(grades), highest=max(grades), adjudicated=settled)


def qrels(judged: list[Judged], grading: Grading) -> Grades:
    """ "Not poetry" becomes 0 here, since trec_eval takes a negative grade as unjudged."""
    grades: Grades = defaultdict(dict)
    for each in judged:
        grade = getattr(each, grading)
        if grade is not None:
            grades[each.candidate.topic.key][each.candidate.passage.name] = max(grade, 0)
    return dict(grades)


def qrels_file(grading: Grading, snapshot: Snapshot) -> Iterator[bytes]:
    return qrels_lines(qrels(list(judged_candidates(snapshot)), grading))
