"""Writing the TSV of the HIPE shared tasks."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from formats.annotated.documents import UNLABELLED, Document, Span
from formats.annotated.hipe import DOCUMENT_ID, LAYERS, misc_for
from formats.annotated.hipe_links import link_columns
from formats.annotated.hipe_rows import LINK_COLUMNS, MISC, TAG_COLUMNS, TOKEN
from formats.annotated.layers import into_layers
from formats.annotated.metadata import BOOKKEEPING
from formats.annotated.token_rows import BLANK, TokenRows, column_names, comment_line
from formats.annotated.writing import Writing
from formats.notes import has_value

# The labels that each column takes. A span goes to the first column that suits it.
# The metonymic columns are absent, since a label does not show that it is metonymic.
_FINE = r"[a-z]+(\.[a-z]+)+"
_LABELS_OF = {
    "NE-FINE-COMP": re.compile(r"comp\..+"),
    "NE-COARSE-LIT": re.compile(f"(?!{_FINE}$).+", re.DOTALL),
    "NE-FINE-LIT": re.compile(_FINE),
    "NE-NESTED": re.compile(".+", re.DOTALL),
}


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    all_rows = [TokenRows(document, writing) for document in writing.answered(documents)]
    others = [*LINK_COLUMNS, *column_names(all_rows, but=(TOKEN, *TAG_COLUMNS, *LINK_COLUMNS, MISC))]
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write("\t".join([TOKEN, *TAG_COLUMNS, *(" ".join(name.split()) for name in others), MISC]) + "\n")
        for number, rows in enumerate(all_rows, start=1):
            if not len(rows):
                writing.leave_out("Texts with no token")
                continue
            layers = _layers(rows, writing)
            tags = [rows.tags(layers[name]) if name in layers else [BLANK] * len(rows) for name in TAG_COLUMNS]
            cells_by_name = {name: rows.cells(name) for name in others} | link_columns(rows, layers, writing)
            columns = [rows.words(), *tags, *cells_by_name.values(), _misc(rows)]
            if number > 1:
                file.write("\n")
            file.writelines(_metadata(rows.document, number))
            for comments, *cells in zip(rows.comments(), *columns, strict=True):
                file.write(comments + "\t".join(cells) + "\n")


def _metadata(document: Document, number: int) -> Iterator[str]:
    """The comment lines above a document. They always include an id, since that is what starts a document."""
    if not any(DOCUMENT_ID.fullmatch(key) and has_value(value) for key, value in document.meta.items()):
        yield comment_line(f"hipe2022:document_id = {document.name or number}")
    for key, value in document.meta.items():
        if key not in BOOKKEEPING and value is not None:
            shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            yield comment_line(f"{'_'.join(key.split())} = {shown}")


def _misc(rows: TokenRows) -> list[str]:
    if MISC in rows.document.columns and len(rows) == len(rows.document.columns[MISC]):
        return rows.cells(MISC)
    return [misc_for(rows.gap_after(index)) for index in range(len(rows))]


def _layers(rows: TokenRows, writing: Writing) -> dict[str, list[Span]]:
    """The spans of each tag column. A span that was read from HIPE goes back to the columns that it came from."""
    if rows.document.status == UNLABELLED and not rows.spans:
        return {}
    layers = _recorded_layers(rows)
    placed = {span for layer in layers.values() for span in layer}
    unplaced = [span for span in rows.spans if span not in placed]
    for name, labels in _LABELS_OF.items():
        taken = {index for span in layers.get(name, []) for index in range(span.start, span.end)}
        suited = [span for span in unplaced if labels.fullmatch(span.label)]
        free = [span for span in suited if taken.isdisjoint(range(span.start, span.end))]
        if name == "NE-COARSE-LIT":
            free = _linked_first(free)
        elif name == "NE-FINE-LIT":
            free = _sharing_links(free, layers.get("NE-COARSE-LIT", []))
        # Entities are placed before regions, which would otherwise push them out.
        if fitting := into_layers([span for span in free if not span.region] or free):
            layers[name] = sorted([*layers.get(name, []), *fitting[0]])
            placed.update(fitting[0])
            unplaced = [span for span in unplaced if span not in placed]
    for span in unplaced:
        writing.leave_out("Overlapping spans", name=span.label)
    if not rows.document.meta.get(LAYERS):
        layers.setdefault(TAG_COLUMNS[0], [])  # O, not _, says that nothing was found
    return layers


def _linked_first(spans: list[Span]) -> list[Span]:
    """A nested span has no place for a link. So of two on the same tokens, the one without a link gives way."""
    linked = {(span.start, span.end) for span in spans if span.link}
    return [span for span in spans if span.link or (span.start, span.end) not in linked]


def _sharing_links(fine: list[Span], coarse: list[Span]) -> list[Span]:
    """A fine span would get the link of a coarse one on the same tokens. That is right only for the same entity."""
    linked = {(span.start, span.end): span for span in coarse if span.link}

    def may_share(span: Span) -> bool:
        other = linked.get((span.start, span.end))
        if other is None or other.link == span.link:
            return True
        return not span.link and span.label.partition(".")[0] == other.label

    return list(filter(may_share, fine))


def _recorded_layers(rows: TokenRows) -> dict[str, list[Span]]:
    """The columns that the spans were read from. The file may have been edited since, so each span is checked."""
    recorded = rows.document.meta.get(LAYERS)
    if not isinstance(recorded, dict):
        return {}
    by_place = {str([span.start, span.end - 1, span.label]): span for span in rows.spans}
    layers = {}
    for name in TAG_COLUMNS:
        places = recorded.get(name)
        if isinstance(places, list):
            spans = [by_place[place] for place in map(str, places) if place in by_place]
            layers[name] = next(iter(into_layers(spans)), [])
    return layers
