"""Writing Markdown. Users' text is escaped, so that it stays text."""

import re
from collections.abc import Iterable, Sequence


def escaped(value: object) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~])", r"\\\1", " ".join(str(value).split()))


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Empty if there are no rows."""
    body = [[_cell(value) for value in row] for row in rows]
    if not body:
        return ""
    lines = [[_cell(heading) for heading in headings], ["---"] * len(headings), *body]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else escaped(value)
