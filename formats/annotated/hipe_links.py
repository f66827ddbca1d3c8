"""HIPE's links, which stand in columns of their own beside the tags. NIL says that Wikidata lacks an entity."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from formats.annotated.documents import Document, Entity, Span
from formats.annotated.hipe_rows import BLANKS
from formats.annotated.token_rows import BLANK, TokenRows
from formats.annotated.wikidata import wikidata_id
from formats.annotated.writing import Writing

NIL = "NIL"
# For each column of links, the coarse and the fine tag column whose spans it links.
LINKED_BY = {"NEL-LIT": ("NE-COARSE-LIT", "NE-FINE-LIT"), "NEL-METO": ("NE-COARSE-METO", "NE-FINE-METO")}
_RANKED = re.compile(r"(Q\d+|NIL)(?:\|(?:Q\d+|NIL))+")  # a system's candidates, the best first


class Marked(NamedTuple):
    """A span of a tag column. It counts tokens."""

    start: int
    end: int
    label: str


def links_in(layers: Mapping[str, Sequence[Marked]], columns: Mapping[str, list[str]]) -> dict[Marked, str]:
    """The link of each span that has one."""
    links: dict[Marked, str] = {}
    for name in LINKED_BY:
        if cells := columns.get(name):
            for span in _linkable(layers, name):
                if link := next(filter(None, map(_link_of, cells[span.start : span.end])), ""):
                    links.setdefault(span, link)
    return links


def columns_of_links(documents: list[Document]) -> set[str]:
    """Those of HIPE's columns that have given some span its link."""
    return {
        name
        for each in documents
        for name in LINKED_BY
        if not {span.link for span in each.spans if span.link}.isdisjoint(each.columns.get(name, ()))
    }


def _link_of(cell: str) -> str:
    ranked = _RANKED.fullmatch(cell)
    best = ranked[1] if ranked else cell
    return "" if best in BLANKS or best.upper() == NIL else best


def _linkable(layers: Mapping[str, Sequence[Marked]], name: str) -> list[Marked]:
    """A token has one link. So a fine span has none if it shares only some of its tokens with a coarse one."""
    coarse, fine = (layers.get(column, []) for column in LINKED_BY[name])
    extents = {(span.start, span.end) for span in coarse}
    taken = {index for span in coarse for index in range(span.start, span.end)}
    free = [span for span in fine if (span.start, span.end) in extents or taken.isdisjoint(range(span.start, span.end))]
    return [*coarse, *free]


def link_columns(rows: TokenRows, layers: Mapping[str, list[Span]], writing: Writing) -> dict[str, list[str]]:
    """The cells of each column of links. Those that were read from HIPE stay, unless the spans' links have changed."""
    columns = {name: rows.cells(name) for name in LINKED_BY}
    linked = {_marked(span): span.link for span in rows.spans if span.link}
    marked = {name: list(map(_marked, layer)) for name, layer in layers.items()}
    if not linked or links_in(marked, columns) == linked:
        return columns
    wanted = {span: _cell(link, rows.document, writing) for span, link in linked.items()}
    columns = {name: _relinked(cells, _linkable(marked, name), wanted) for name, cells in columns.items()}
    written = links_in(marked, columns)
    writing.leave_out("Links", sum(written.get(span) != link for span, link in wanted.items()))
    return columns


def _marked(span: Span) -> Marked:
    return Marked(span.start, span.end, span.label)


def _cell(link: str, document: Document, writing: Writing) -> str:
    """HIPE names entities by Wikidata's bare ids. Any other link is written as it is."""
    ids = (link, *document.entities.get(link, Entity()).outside_ids)
    cell = next(filter(None, map(wikidata_id, ids)), "") or " ".join(link.split())
    if cell != link:
        writing.note("Links written as bare Wikidata ids" if wikidata_id(cell) else "Links whose spacing was changed")
    return cell


def _relinked(cells: list[str], spans: list[Marked], wanted: Mapping[Marked, str]) -> list[str]:
    relinked = list(cells)
    for span in spans:
        for index in range(span.start, span.end):
            if _link_of(cells[index]):
                relinked[index] = BLANK
    for span in reversed(spans):  # the coarse ones last, so that theirs stand
        if span in wanted:
            relinked[span.start : span.end] = [wanted[span]] * (span.end - span.start)
    return relinked


def unlinked_cells(document: Document, name: str) -> int:
    """How many tokens have more in this column than their spans' links say, such as NIL."""
    links = {span.link for span in document.spans}
    return sum(cell not in BLANKS and cell not in links for cell in document.columns[name])
