"""A table of poems with their categories."""

import ast
import csv
import re
from collections import defaultdict
from dataclasses import dataclass

from formats.errors import FormatError
from formats.tables import OnUnread, table_rows

_COLUMNS = {
    "text": ("poemtext", "text", "content", "poem"),
    "tags": ("tags", "categories", "keywords", "category", "tag", "subjects"),
    "title": ("poemtitle", "title"),
}
_LONGEST_POEM = 2**21
_LONGEST_TAGS = 10_000


@dataclass(frozen=True)
class TaggedPoems:
    texts: list[str]  # each with its title
    categories: dict[str, list[int]]  # for each, the indexes of its poems in `texts`


def read_tagged_poems(text: str, on_unread: OnUnread | None = None) -> TaggedPoems:
    """A poem that has several rows gets the tags of them all."""
    csv.field_size_limit(max(_LONGEST_POEM, csv.field_size_limit()))
    poems: dict[str, tuple[int, str]] = {}
    categories: dict[str, set[int]] = defaultdict(set)
    for line, row in table_rows(text, _COLUMNS, "text", str.strip, on_unread):
        if "tags" not in row:
            raise FormatError("no header row names a column of tags, categories or keywords")
        if words := " ".join(row["text"].casefold().split()):
            place, _ = poems.setdefault(words, (len(poems), f"{row.get('title', '')}\n{row['text']}"))
            for tag in _tags(row["tags"], line):
                categories[tag].add(place)
    return TaggedPoems(
        [text for _, text in poems.values()], {tag: sorted(categories[tag]) for tag in sorted(categories)}
    )


def _tags(cell: str, line: int) -> set[str]:
    """A Python or JSON list, or names with commas, semicolons or bars between."""
    if len(cell) > _LONGEST_TAGS:
        raise FormatError(f"a poem's tags may have at most {_LONGEST_TAGS:,} characters", line=line)
    if cell.startswith("["):
        try:
            tags = list(map(str, ast.literal_eval(cell)))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            raise FormatError(f"the list of tags is damaged: {cell[:40]!r}", line=line) from None
    else:
        tags = re.split("[;|]" if re.search("[;|]", cell) else ",", cell)
    return {" ".join(tag.casefold().split()) for tag in tags} - {""}
