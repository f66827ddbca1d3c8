"""Text and tables for a data card, in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence


def escaped(value: object) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~])", r"\\\1", " ".join(str(value).split()))


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [[f"{cell:,}" if isinstance(cell, int) else escaped(cell) for cell in row] for row in [headings, *rows]]
    lines.insert(1, ["---"] * len(headings))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if len(lines) > 2 else ""
