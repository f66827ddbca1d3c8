"""An entry of a word list, and the limits on entries."""

from dataclasses import dataclass

MOST_ENTRIES = 200_000
MOST_PATTERNS = 500
LONGEST_ENTRY = 500  # characters
MOST_LABELS = 200


@dataclass(frozen=True)
class Entry:
    text: str
    label: str
    is_pattern: bool = False
