"""Wording that many messages share."""

import re

_NAMES_SHOWN = 5


def counted(number: int, noun: str) -> str:
    """As in "1 query" and "1,200 queries". The noun's plural must be regular."""
    if number == 1:
        return f"1 {noun}"
    stem = re.sub(r"(?<![aeiou])y$", "ie", noun)
    return f"{number:,} {stem}s"


def first_few(names: list[str]) -> str:
    """As in "a, b, c, d, e and 3 more"."""
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more
