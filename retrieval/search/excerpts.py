"""Choosing the lines of a result that best show why it was found."""

from collections.abc import Sequence
from dataclasses import dataclass

from corpus.highlighting import HighlightedLine, Highlighter, highlight_boxes
from corpus.models import Page
from corpus.replies import PageInfo, page_info
from formats.lines import lines_of
from retrieval.ranking.index import Weights

LINES_SHOWN = 8
_ADDED_TERMS_HIGHLIGHTED = 8
_ENOUGH_CONTEXT = 2  # lines on each side of a highlight


@dataclass
class Piece:
    text: str
    lit: str  # "asked" for a word of the query, "added" for a word that expansion added, or empty


@dataclass
class HighlightedExcerpt:
    page: PageInfo
    lines: list[list[Piece]]
    cut_before: bool
    cut_after: bool
    line_boxes: list[list[int]]
    asked_boxes: list[list[int]]
    added_boxes: list[list[int]]


def highlighter_with_expansion(query: Weights, expanded: Weights) -> Highlighter:
    """Highlights the query's terms, and the weightiest of those that expansion added."""
    added = sorted(expanded.keys() - query.keys(), key=lambda term: (-expanded[term], term))
    return Highlighter(query, added[:_ADDED_TERMS_HIGHLIGHTED])


def best_excerpt(highlighter: Highlighter, parts: Sequence[tuple[Page, Sequence[int]]]) -> HighlightedExcerpt:
    """`parts` are the result's pages, each with the numbers of its lines that belong to the result."""
    highlighted = [highlighter.lines(page.text, page.book.read_as, line_numbers) for page, line_numbers in parts]
    windows = {
        (part, first): lines[first : first + LINES_SHOWN]
        for part, lines in enumerate(highlighted)
        for first in range(max(1, len(lines) - LINES_SHOWN + 1))
    }
    part, first = max(windows, key=lambda place: _merit(windows[place]))
    shown = windows[part, first]
    page, line_numbers = parts[part]
    shown_numbers = list(line_numbers[first : first + LINES_SHOWN])
    layout = page.with_layout()
    highlights = [each for line in shown for each in line.highlights]
    return HighlightedExcerpt(
        page=page_info(page),
        lines=[_pieces(page.text, line) for line in shown],
        cut_before=part > 0 or first > 0,
        cut_after=part + 1 < len(parts) or first + LINES_SHOWN < len(line_numbers),
        line_boxes=lines_of(layout).boxes[shown_numbers].round().astype(int).tolist(),
        asked_boxes=highlight_boxes(layout, (each for each in highlights if each.in_query)),
        added_boxes=highlight_boxes(layout, (each for each in highlights if not each.in_query)),
    )


def _merit(window: list[HighlightedLine]) -> tuple[int, int, int]:
    """The best window has the most query terms, then the most context around them, then the most highlights."""
    highlights = [(place, each) for place, line in enumerate(window) for each in line.highlights]
    of_query = [(place, each.term) for place, each in highlights if each.in_query]
    context = min((min(place, LINES_SHOWN - 1 - place, _ENOUGH_CONTEXT) for place, _ in of_query), default=0)
    return len({term for _, term in of_query}), context, len(highlights)


def _pieces(text: str, line: HighlightedLine) -> list[Piece]:
    pieces = []
    start = line.start
    for highlight in line.highlights:
        pieces.append(Piece(text[start : highlight.start], ""))
        pieces.append(Piece(text[highlight.start : highlight.end], "asked" if highlight.in_query else "added"))
        start = highlight.end
    pieces.append(Piece(text[start : line.end], ""))
    return [piece for piece in pieces if piece.text]
