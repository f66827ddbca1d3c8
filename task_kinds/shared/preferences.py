"""Preferences between pairs of results. The preference kind collects them, and the relevance leaderboard reads them."""

from collections.abc import Iterator
from typing import NamedTuple

from annotations.core.snapshot import Snapshot
from task_kinds.shared.candidates import judged_cases

LEFT = "LEFT"
RIGHT = "RIGHT"


class Preferred(NamedTuple):
    query: str  # its key
    better: str  # a passage's name
    worse: str


def preferences(snapshot: Snapshot) -> Iterator[Preferred]:
    """Ties and open disputes give none."""
    for pair, case in judged_cases(snapshot):
        label = case.settled_answer.label if case.settled_answer else None
        if label == LEFT:
            yield Preferred(pair.topic.key, better=str(pair.passage), worse=str(pair.rival))
        elif label == RIGHT:
            yield Preferred(pair.topic.key, better=str(pair.rival), worse=str(pair.passage))


def preferences_file(snapshot: Snapshot) -> Iterator[bytes]:
    return (" ".join(row).encode() + b"\n" for row in preferences(snapshot))
