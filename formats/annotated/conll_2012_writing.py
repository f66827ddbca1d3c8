"""Writing CoNLL-2012. The spans with one link make a chain, and the labels go in the column of names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from more_itertools import map_reduce

from formats.annotated.chains import MENTION
from formats.annotated.conll_2012 import COLUMNS, PART, part_ending
from formats.annotated.documents import Document, Span
from formats.annotated.layers import into_layers
from formats.annotated.token_rows import TokenRows
from formats.annotated.writing import Writing

_FIRST_PART = "000"


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    next_parts: dict[str, int] = {}
    written: set[tuple[str, int]] = set()
    earlier_links: set[str] = set()
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for number, document in enumerate(writing.answered(documents), start=1):
            rows = TokenRows(document, writing)
            if not len(rows):
                writing.leave_out("Texts with no token")
                continue
            name, part = _name_and_part(document, number)
            if (name, int(part or 0)) in written:  # a scorer would keep only one of them
                part = f"{next_parts[name]:03}"
            written.add((name, int(part or 0)))
            next_parts[name] = max(next_parts.get(name, 0), int(part or 0) + 1)
            links = {span.link for span in rows.spans if span.link}
            writing.note("Links written as numbered chains, without their ids", len(links - earlier_links))
            writing.leave_out("Ties between the chains of different documents", len(links & earlier_links))
            earlier_links |= links
            writing.leave_out_keys("Columns", document.columns, COLUMNS)
            file.write(f"#begin document ({name});{f' part {part}' if part else ''}\n")
            file.writelines(_lines(rows, name, int(part or 0), writing))
            file.write("\n#end document\n")


def _name_and_part(document: Document, number: int) -> tuple[str, str]:
    part = document.meta.get(PART)
    if not isinstance(part, str) or not re.fullmatch("[0-9]{0,9}", part):
        part = _FIRST_PART
    name = document.name.removesuffix(part_ending(part))
    return re.sub(r'[\s"]+|^#', "_", name) or str(number), part


def _lines(rows: TokenRows, name: str, part: int, writing: Writing) -> Iterator[str]:
    mentions = _mentions(rows.spans, writing)
    columns = [
        ["_".join(word.split()) for word in rows.words()],
        *(_column(rows, column, blank) for column, blank in COLUMNS.items()),
        _name_cells(rows, mentions, writing),
        _chain_cells(len(rows), mentions),
    ]
    sentence_starts = rows.sentence_starts()
    first = 0
    for index, cells in enumerate(zip(*columns, strict=True)):
        if index in sentence_starts:
            first = index
            yield "\n"
        yield "\t".join([name, str(part), str(index - first), *cells]) + "\n"


def _column(rows: TokenRows, name: str, blank: str) -> list[str]:
    if name not in rows.document.columns:
        return [blank] * len(rows)
    return ["_".join(cell.split()) for cell in rows.cells(name)]


def _mentions(spans: list[Span], writing: Writing) -> dict[tuple[int, int], str]:
    """The link of each mention, by its tokens. Brackets cannot show two mentions of one chain that cross."""
    mentions: dict[tuple[int, int], str] = {}
    in_order = sorted((span for span in spans if span.link), key=lambda span: (span.start, -span.end))
    open_ends: dict[str, list[int]] = defaultdict(list)
    for span in in_order:
        ends = open_ends[span.link]
        while ends and ends[-1] <= span.start:
            ends.pop()
        crosses = bool(ends) and ends[-1] < span.end
        if crosses or mentions.setdefault((span.start, span.end), span.link) != span.link:
            writing.leave_out("Links")
        else:
            ends.append(span.end)
    return mentions


def _name_cells(rows: TokenRows, mentions: dict[tuple[int, int], str], writing: Writing) -> list[str]:
    """Names may not overlap. A span that has no room here is still written as a mention, if it has a link."""

    def is_mention(span: Span) -> bool:
        return mentions.get((span.start, span.end)) == span.link

    named = [span for span in rows.spans if span.label != MENTION or not is_mention(span)]
    layers = into_layers(span for span in named if not span.region)
    outermost = layers[0] if layers else []
    cells = ["*"] * len(rows)
    for span in outermost:
        label = re.sub(r"[\s()*]+", "_", span.label)
        if span.end - span.start == 1:
            cells[span.start] = f"({label})"
        else:
            cells[span.start] = f"({label}*"
            cells[span.end - 1] = "*)"
    placed = set(outermost)
    shown = {(span.start, span.end) for span in outermost}
    for span in rows.spans:
        if span in placed:
            continue
        if not is_mention(span) or (span.start, span.end) in shown:
            writing.leave_out("Regions" if span.region else "Overlapping spans", name=span.label)
            continue
        shown.add((span.start, span.end))
        if span.label != MENTION:
            writing.leave_out("Labels of mentions inside other names", name=span.label)
    return cells


def _chain_cells(length: int, mentions: dict[tuple[int, int], str]) -> list[str]:
    """In a cell, the brackets that open come first, then the mentions of one token, then those that close."""
    chains = map_reduce(mentions, mentions.__getitem__)
    marks: list[list[tuple[int, int, str]]] = [[] for _ in range(length)]
    for number, extents in enumerate(chains.values()):
        for start, end in extents:
            if end - start == 1:
                marks[start].append((1, 0, f"({number})"))
            else:
                marks[start].append((0, -end, f"({number}"))
                marks[end - 1].append((2, -start, f"{number})"))
    return ["|".join(mark for *_, mark in sorted(cell)) or "-" for cell in marks]
