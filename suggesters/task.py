"""What a project asks for, as far as a suggester needs to know it."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class LabellingTask:
    labels: Sequence[str]
    regions: Sequence[str] = ()  # those of the labels that mark whole lines, such as POETRY
    whole_page: bool = False  # a page gets one label, and no spans
    guidelines: str = ""
