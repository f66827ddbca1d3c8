"""x"""

from collections.abc import Sequence
from dataclasses import dataclass

from annotations.models import Draw, Kind, Project, Status
from api_base.refusals import Refusal
from corpus.texts import page_text


@dataclass(frozen=True)
class NewSpan:
    start: int
    end: int
    label: int
    note: str = ""
    unsure: bool = False


def check_content(project: Project, draw: Draw, status: Status, label: int | None, spans: Sequence[NewSpan]) -> None:
    if project.kind != Kind.SPAN:
        if spans or (status == Status.LABELLED) != (label is not None):
            raise Refusal("Give a label when the status is labelled, and only then; this project takes no spans.")
    elif label:
        raise Refusal("A span project takes spans, not a label for the page.")
    elif spans:
        length = len(page_text(draw.page_id))
        if astray := next((span for span in spans if not span.start < span.end <= length), None):
            raise Refusal(f"The span {astray.start} to {astray.end} is empty, or does not lie in the page's text.")
