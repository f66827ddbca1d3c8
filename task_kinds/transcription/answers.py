"""Answers whose value is a list with the text of each line of the page."""

import unicodedata
from collections.abc import Mapping, Sequence

from annotations.core.contents import Content, NewContent, text_of
from annotations.core.kind_parts import Answers
from annotations.models import Status
from api_base.refusals import Refusal
from formats.page import printable_words
from measures.disputes import Dispute, whole_answer_disputes
from measures.error_rates import count_errors

_MOST_ADDED_CHARACTERS = 50_000  # beyond the length of the page's text


def whole_text(answer: Content) -> str:
    return "\n".join(answer.value)


def as_typed(line: str) -> str:
    """The one form that a line may have in an answer, so that two which look the same are equal."""
    return unicodedata.normalize("NFC", " ".join(printable_words(line)))


class TranscriptionAnswers(Answers):
    takes_label = False
    takes_spans = False
    takes_value = True
    is_one_key_press = False

    def check(self, content: NewContent, status: Status, page_id: int) -> None:
        lines = content.value
        if status != Status.LABELLED:
            if lines is not None:
                raise Refusal("A skip or an undo has no transcription.")
            return
        if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
            raise Refusal("A transcription is a list with the text of each line.")
        text = text_of(content, page_id)
        line_count = text.count("\n") + 1
        if len(lines) != line_count:
            raise Refusal(f"The transcription must have an entry for each line of the page, which has {line_count}.")
        if sum(map(len, lines)) > len(text) + _MOST_ADDED_CHARACTERS:
            raise Refusal("The transcription is far longer than a page.")
        for number, line in enumerate(lines, 1):
            if line != as_typed(line):
                raise Refusal(
                    f"Line {number} must have single spaces, only between its words, and no control characters. "
                    "Its accents must be composed, as in Unicode's form NFC."
                )

    def carry_value(self, value: list[str], lines: Mapping[int, int], text: str) -> list[str]:
        """Nothing typed is dropped: a line that the new OCR lacks joins the one before it."""
        pieces: list[list[str]] = [[] for _ in text.split("\n")]
        target = 0
        for old, typed in enumerate(value):
            target = lines.get(old, target)
            pieces[target].append(typed)
        return [as_typed(" ".join(line)) for line in pieces]

    def disputes(self, answers: Sequence[Content]) -> list[Dispute]:
        return whole_answer_disputes(answers)

    def score(self, given: Content, right: Content) -> float:
        """The share of characters that are right."""
        errors = count_errors(whole_text(right), whole_text(given))
        return max(0, 1 - errors.character_edits / max(1, errors.characters))

    def summary(self, answer: Content) -> str:
        return ""
