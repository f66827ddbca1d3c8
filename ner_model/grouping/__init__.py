"""Grouping the names of a text by the entity that they name."""

from collections.abc import Hashable, Sequence

from formats.annotated.documents import Span


def group_names(text: str, spans: Sequence[Span]) -> list[int]:
    """A group number for each span, counted from 0. Spans with one number name one entity. Links are not read."""
    names = [
        (span.label, frozenset(text[span.start : span.end].casefold().replace(".", " ").split())) for span in spans
    ]
    distinct = set(names)
    keys: dict[tuple[str, frozenset[str]], Hashable] = {}
    for label, words in distinct:
        longer = [other for other in distinct if other[0] == label and words < other[1]]
        keys[label, words] = longer[0] if len(longer) == 1 else (label, words)
    numbers: dict[Hashable, int] = {}
    groups = []
    for index, (span, name) in enumerate(zip(spans, names, strict=True)):
        is_name = not text[span.start : span.end].islower()
        groups.append(numbers.setdefault(keys[name] if is_name else index, len(numbers)))
    return groups
