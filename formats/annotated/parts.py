"""Texts of which only a part was to be annotated, such as the poems on a page. Nobody has checked the rest."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from formats.annotated.documents import Document, Place, Span, TokenScores
from formats.annotated.relations import follow_targets, without_loose_relations
from formats.errors import FormatError
from formats.notes import Notes
from formats.tokens import Token, tokenize, trimmed

Part = Sequence[tuple[int, int]]  # the starts and ends of its stretches, in order

PART_RANGES = "part_ranges"  # the key of a document's metadata that gives its part
CUT_FROM = "cut_from"  # the key that gives those ranges once the text has been cut down to them
OUTSIDE_THE_PART = "Spans outside the part that was to be annotated"
_BETWEEN_STRETCHES = "\n\n"
_OF_THE_WHOLE_TEXT = {PART_RANGES, "offset", "text_version"}


def joined(text: str, ranges: Iterable[tuple[int, int]]) -> Part:
    """Make a part of the ranges. Those that overlap, or have only white space between them, become one stretch."""
    part: list[tuple[int, int]] = []
    for start, end in sorted(trimmed(text, *each) for each in ranges):
        if start == end:
            continue
        if part and not text[part[-1][1] : start].strip():
            part[-1] = (part[-1][0], max(end, part[-1][1]))
        else:
            part.append((start, end))
    return part


def is_inside(part: Part | None, start: int, end: int) -> bool:
    """Whether the range lies within one stretch. None stands for the whole text."""
    return part is None or any(first <= start and end <= last for first, last in part)


def spans_inside(part: Part | None, spans: Iterable[Span]) -> list[Span]:
    if part is None:
        return list(spans)
    return without_loose_relations(span for span in spans if is_inside(part, span.start, span.end))


def tokens_inside(part: Part | None, tokens: Sequence[Token]) -> list[Token]:
    """A token that crosses the edge of a stretch, as a word broken by a line end may, is cut there."""
    if part is None:
        return list(tokens)
    return [
        (max(start, first), min(end, last))
        for first, last in part
        for start, end in tokens
        if start < last and first < end
    ]


def part_metadata(part: Part | None) -> dict[str, object]:
    return {} if part is None else {PART_RANGES: [list(stretch) for stretch in part]}


def part_of(document: Document) -> Part | None:
    """None if the whole text was to be annotated."""
    given = document.meta.get(PART_RANGES)
    if given is None:
        return None
    if not _are_ranges(given, len(document.text)):
        raise FormatError(f"{PART_RANGES} must list starts and ends within the text, in order, like [[0, 120]]")
    return [(start, end) for start, end in given]


def _are_ranges(given: object, length: int) -> bool:
    if not isinstance(given, list) or not all(isinstance(pair, list) and len(pair) == 2 for pair in given):
        return False
    edges = [edge for pair in given for edge in pair]
    return all(type(edge) is int for edge in edges) and all(a <= b for a, b in pairwise([0, *edges, length]))


def cut_to_parts(documents: Iterable[Document], notes: Notes) -> Iterator[Document]:
    """For a format or a measure that would take the rest of a text for one in which nothing was found."""
    for document in documents:
        part = part_of(document)
        if part is None:
            yield document
            continue
        cut = _cut(document, part)
        notes.note("Texts cut down to the part that was to be annotated")
        notes.leave_out(OUTSIDE_THE_PART, len(document.spans) - len(cut.spans))
        yield cut


def text_of_part(text: str, part: Part) -> str:
    """The stretches follow each other, with an empty line between."""
    return _BETWEEN_STRETCHES.join(text[start:end] for start, end in part)


def _once_cut(part: Part) -> Part:
    """Where the stretches are in `text_of_part`."""
    stretches = []
    offset = 0
    for start, end in part:
        stretches.append((offset, offset + end - start))
        offset += end - start + len(_BETWEEN_STRETCHES)
    return stretches


def _cut(document: Document, part: Part) -> Document:
    meta = {key: value for key, value in document.meta.items() if key not in _OF_THE_WHOLE_TEXT}
    moved = _moved(document, part, _once_cut(part))
    return replace(moved, text=text_of_part(document.text, part), meta=meta | {CUT_FROM: document.meta[PART_RANGES]})


def excerpt_of(document: Document, start: int, end: int) -> Document:
    """That range of the text. A region that it cuts is shortened, and any other span that it cuts is dropped."""
    spans = [
        replace(span, start=max(start, span.start), end=min(end, span.end)) if span.region else span
        for span in document.spans
        if span.start < end and start < span.end
    ]
    moved = _moved(replace(document, spans=spans), [(start, end)], [(0, end - start)])
    return replace(moved, text=document.text[start:end])


def put_back(document: Document, whole_text: str, part: Part) -> Document:
    """Reverse the cutting: the document's text is that of this part of `whole_text`."""
    moved = _moved(document, _once_cut(part), part)
    return replace(moved, text=whole_text, meta=document.meta | part_metadata(part))


def _moved(document: Document, old: Part, new: Part) -> Document:
    """Move the spans and tokens that are in the old stretches to the new ones, and drop the rest."""
    starts = [start for start, _ in old]

    def moved(start: int, end: int) -> tuple[int, int]:
        stretch = bisect_right(starts, start) - 1
        shift = new[stretch][0] - old[stretch][0]
        return start + shift, end + shift

    kept = spans_inside(old, document.spans)
    places = {span.place: Place(*moved(span.start, span.end), span.label) for span in kept}
    spans = [replace(span, start=places[span.place].start, end=places[span.place].end) for span in kept]
    tokens = document.tokens or []
    numbers = _numbers_inside(old, tokens)
    if scores := document.token_scores:
        scored = _numbers_inside(old, scores.tokens)
        by_label = {label: [values[number] for number in scored] for label, values in scores.labels.items()}
        scores = TokenScores([moved(*token) for token in tokens_inside(old, scores.tokens)], by_label)
    return replace(
        document,
        spans=follow_targets(spans, places),
        tokens=[moved(*token) for token in tokens_inside(old, tokens)] or None,
        columns={name: [cells[number] for number in numbers] for name, cells in document.columns.items()},
        token_scores=scores,
    )


def _numbers_inside(part: Part, tokens: Sequence[Token]) -> list[int]:
    return [n for first, last in part for n, (start, end) in enumerate(tokens) if start < last and first < end]


def tokens_of_part(document: Document) -> list[Token]:
    return tokens_inside(part_of(document), document.tokens or tokenize(document.text))
