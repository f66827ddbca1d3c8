"""Carrying a text's id and metadata through formats that mix them with keys of their own."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from formats.annotated.documents import Document
from formats.annotated.parts import CUT_FROM, PART_RANGES
from formats.annotated.records import optional_text
from formats.notes import Notes

ATTRIBUTE_TYPES = "attribute_types"  # in a project's export: by name, whether each is a choice, a flag or a text
# These say how one answer was made, so they are untrue of another answer to the same text.
ANSWER_KEYS = frozenset(
    {"made_by", "revision", "surplus", "batch", "suggestions_shown", "guidelines", "after_feedback", "ground_truth"}
    | {ATTRIBUTE_TYPES}
)
_PAGE_KEYS = {"collection", "book", "leaf", "page_index", "printed_number", "width", "height", "offset"}
_PAGE_KEYS |= {PART_RANGES, CUT_FROM}
_DRAW_KEYS = {"strategy", "random_sample", "positive", "held_out", "split"}
BOOKKEEPING = frozenset({"hipe_layers", "conll_2012_part"})  # kept by a format's reader for that format's writer


def name_and_metadata(tool_id: object, given: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """A text is named by the id that its tool gave it, unless it brought a name."""
    meta = dict(given)
    name = meta.pop("name") if isinstance(meta.get("name"), str) else None
    if tool_id is not None:
        meta = {"id": tool_id} | meta
    return optional_text(name or tool_id), meta


def is_named_by_id(document: Document) -> bool:
    return "id" in document.meta and str(document.meta["id"]) == document.name


def prefix_reserved(reserved: Collection[str], meta: Mapping[str, Any]) -> dict[str, Any]:
    """The metadata, with `meta_` before each key that means something else in the format."""
    return {f"meta_{key}" if key in reserved else key: value for key, value in meta.items()}


def leave_out_metadata(document: Document, notes: Notes, kept: Collection[str] = ()) -> None:
    """Note the document's metadata as left out. An id that is only a tool's row number is not mentioned."""
    row_number = {"id"} if is_named_by_id(document) and document.name.isdecimal() else set()
    notes.leave_out_keys("Metadata", document.meta, {*kept, *BOOKKEEPING, *row_number})


def note_unstored_fields(
    documents: Iterable[Document], notes: Notes, columns_read: Collection[str], keeps_scores: bool = False
) -> None:
    """Note the metadata, extra columns and scores that a project does not store.

    The keys that Scansion's own exports add are not mentioned, since they can be worked out again.
    """
    for document in documents:
        leave_out_metadata(document, notes, kept=ANSWER_KEYS | _PAGE_KEYS | _DRAW_KEYS)
        notes.leave_out_keys("Columns", document.columns, columns_read)
        if not keeps_scores:
            notes.leave_out("Spans' scores", sum(span.score is not None for span in document.spans))
        notes.leave_out("Texts' token scores", int(document.token_scores is not None))
