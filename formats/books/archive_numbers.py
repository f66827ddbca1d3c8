"""The printed page numbers in the Internet Archive's files: scandata, and `_page_numbers.json`."""

import json
from collections.abc import Sequence
from pathlib import Path

from formats.books.files import Kind
from formats.books.grouping import BookFiles
from formats.errors import FormatError, errors_naming
from formats.messages import counted
from formats.printed_numbers import number_in_label
from formats.text import read_text
from formats.xml import numbers, stream_elements

Labels = dict[int, str]  # by leaf, for every page of the book in order


def stated_numbers(book: BookFiles, leaves: Sequence[int], are_true_leaves: bool) -> list[str]:
    """The number of each leaf, from the first of the book's files that gives any. Problems go in the book's notes."""
    for file in book.number_files:
        try:
            with errors_naming(file.shown):
                labels = _read_scandata(file.path) if file.kind is Kind.SCANDATA else _read_json(file.path)
                matched = _matched(labels, leaves, are_true_leaves)
        except FormatError as error:
            book.notes.append(f"no page numbers were taken from {file.place.name}: {error.placed_cause}")
            continue
        found = list(map(number_in_label, matched))
        if unread := sum(bool(label and not number) for label, number in zip(matched, found, strict=True)):
            book.notes.append(f"{file.place.name} gives {counted(unread, 'page')} a label that is not a page number")
        if any(found):
            return found
    return [""] * len(leaves)


def _matched(labels: Labels, leaves: Sequence[int], are_true_leaves: bool) -> list[str]:
    if len(labels) == len(leaves):  # a JSON file that was made without scandata counts its own leaves from 0
        return list(labels.values())
    if any(labels.values()) and not are_true_leaves:
        raise FormatError(f"it lists {counted(len(labels), 'page')}, and the book has {len(leaves):,}")
    return [labels.get(leaf, "") for leaf in leaves]


def _read_scandata(path: Path) -> Labels:
    return {
        int(numbers(page, "leafNum")[0]): (page.findtext("{*}pageNumber") or "").strip()
        for page in stream_elements(path, "page")
        if (page.findtext("{*}addToAccessFormats") or "").strip().lower() != "false"
    }


def _read_json(path: Path) -> Labels:
    """The Archive may count on to both covers. Numbers outside those it read, which have a confidence, are dropped."""
    try:
        pages = json.loads(read_text(path))["pages"]
        labels = {int(page["leafNum"]): str(page["pageNumber"] or "").strip() for page in pages}
        read = [int(page["leafNum"]) for page in pages if page["pageNumber"] and page.get("confidence")]
    except json.JSONDecodeError as error:
        raise FormatError(f"the JSON is damaged or cut short ({error.msg})", line=error.lineno) from error
    except (KeyError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise FormatError("it is not a list of pages, each with a leafNum and a pageNumber") from error
    if not read:
        return labels
    return {leaf: label if read[0] <= leaf <= read[-1] else "" for leaf, label in labels.items()}
