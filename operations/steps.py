"""How each kind of step is undone. A package lists its own in a module named `step_kinds`."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class Undone:
    """Counts by singular noun, such as answer or book."""

    taken_back: Counter[str] = field(default_factory=Counter)
    kept: Counter[str] = field(default_factory=Counter)  # since later work rests on it


def taken_back(noun: str, count: int = 1) -> Undone:
    return Undone(taken_back=Counter({noun: count}))


def kept(noun: str, count: int = 1) -> Undone:
    return Undone(kept=Counter({noun: count}))


# Each function takes a step's details, and runs in a transaction. It must allow for rows that have gone, and for being
# called again if it kept something. The names and details are stored, so they can change only through a migration.
STEP_KINDS: dict[str, Callable[..., Undone]] = {}
