"""Answers that are a set of spans."""

from collections.abc import Sequence

from annotations.core.contents import Content, NewContent, text_of
from annotations.core.kind_parts import Answers
from annotations.models import Status
from api_base.refusals import Refusal
from measures.disputes import Dispute, find_disputes


class SpanAnswers(Answers):
    takes_label = False
    takes_spans = True
    takes_value = False
    is_one_key_press = False

    def check(self, content: NewContent, status: Status, page_id: int) -> None:
        if not content.spans:
            return
        length = len(text_of(content, page_id))
        for span in content.spans:
            if not span.start < span.end <= length:
                raise Refusal(f"The span {span.start} to {span.end} is empty, or does not lie in the page's text.")

    def disputes(self, answers: Sequence[Content]) -> list[Dispute]:
        return find_disputes([answer.spans for answer in answers])

    def score(self, given: Content, right: Content) -> float:
        """F1 of exact spans. Finding nothing, where there is nothing to find, is wholly right."""
        if given == right:
            return 1
        return 2 * len(given.spans & right.spans) / (len(given.spans) + len(right.spans))

    def summary(self, answer: Content) -> str:
        return ""
