"""Answers that are a set of spans."""

from collections.abc import Hashable, Iterator, Sequence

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
        """F1 of exact spans and their details. Finding nothing, where there is nothing to find, is wholly right."""
        if given == right:
            return 1
        said = set(_statements(given))
        true = set(_statements(right))
        return 2 * len(said & true) / (len(said) + len(true))

    def summary(self, answer: Content) -> str:
        return ""


def _statements(answer: Content) -> Iterator[Hashable]:
    """A span counts once, and so do its link and each of its attributes and relations."""
    for span in answer.spans:
        yield span.place
        if span.link:
            yield span.place, span.link
        yield from ((span.place, attribute) for attribute in span.attributes)
        yield from ((span.place, relation) for relation in span.relations)
