"""Answers that give each line that is not empty exactly one role."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from annotations.core.contents import Content, NewContent, text_of
from annotations.core.kind_parts import Answers
from annotations.models import Status
from api_base.refusals import Refusal
from measures.disputes import Dispute, find_disputes
from poems.role_spans import filled_lines


class RoleAnswers(Answers):
    takes_label = False
    takes_spans = True
    takes_value = False
    is_one_key_press = False

    def check(self, content: NewContent, status: Status, page_id: int) -> None:
        numbers = {(line.start, line.end): line.number for line in filled_lines(text_of(content, page_id))}
        given = Counter((span.start, span.end) for span in content.spans)
        for start, end in given:
            if (start, end) not in numbers:
                raise Refusal(f"The span {start} to {end} is not one whole line, without white space at its ends.")
        if status != Status.LABELLED:
            return
        for extent, number in numbers.items():
            if given[extent] != 1:
                raise Refusal(f"Each line takes exactly one role, but line {number} (from 0) has {given[extent]}.")

    def disputes(self, answers: Sequence[Content]) -> list[Dispute]:
        return find_disputes([answer.spans for answer in answers])

    def score(self, given: Content, right: Content) -> float:
        """The mean F1 of the roles that either answer uses.

        The share of lines that are right would pass anyone who accepts every suggestion, since a page whose poems are
        cut wrongly has only a line or two wrong.
        """
        used = Counter(given.label_names + right.label_names)
        matched = Counter(span.label for span in given.spans & right.spans)
        return fmean(2 * matched[role] / times for role, times in used.items()) if used else 1

    def summary(self, answer: Content) -> str:
        return ""
