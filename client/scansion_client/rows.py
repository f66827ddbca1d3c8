"""Turning texts, answers and suggestions, as a notebook has them, into files that the site reads."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from scansion_client.connection import Row, as_json
from scansion_client.errors import warn
from scansion_client.uploads import FilePath, Files, files_at

Rows = pd.DataFrame | Iterable[Mapping[str, Any]]
Texts = Iterable[str] | Mapping[str, str] | Rows

_KEYS_OF_A_TEXT = ("text", "book", "leaf", "name")


def text_files(texts: Texts, name: str) -> Files:
    """Only the texts are kept, so that a column of labels cannot become somebody's answers."""
    if isinstance(texts, str | os.PathLike):
        raise TypeError("Give a list of texts, even if there is only one. For files, use Collection.add_books.")
    given: Iterable[Any]
    if isinstance(texts, Mapping):
        given = [{"book": book, "leaf": 1, "text": text} for book, text in texts.items()]
    elif isinstance(texts, pd.DataFrame):
        given = _records(texts)
    else:
        given = texts
    rows = []
    for number, each in enumerate(given, start=1):
        row = _filled(each if isinstance(each, Mapping) else {"text": each})
        if not isinstance(row.get("text"), str):
            raise ValueError(f"Row {number} has no text. In a frame, the column must be called text.")
        rows.append({key: row[key] for key in _KEYS_OF_A_TEXT if key in row})
    with_text = [row["text"] for row in rows if row["text"].strip()]
    if repeats := len(with_text) - len(set(with_text)):
        warn(f"Texts left out, since they repeat an earlier one: {repeats:,}.")
    return _as_file(rows, name)


def answer_files(source: Rows | FilePath, name: str) -> Files:
    """A path is sent as it is. Rows become one file of JSON Lines."""
    if isinstance(source, str | os.PathLike):
        return files_at([source])
    if isinstance(source, Mapping):
        raise TypeError("Give a list of rows, even if there is only one.")
    rows = _records(source) if isinstance(source, pd.DataFrame) else source
    return _as_file([_answer(_filled(row)) for row in rows], name)


def _records(frame: pd.DataFrame) -> list[Row]:
    return [{str(key): value for key, value in row.items()} for row in frame.to_dict("records")]


def _filled(row: Mapping[str, Any]) -> Row:
    """Without the cells that pandas counts as missing. A book's name is a text, even if pandas read it as a number."""
    filled = {key: value for key, value in row.items() if not (pd.api.types.is_scalar(value) and pd.isna(value))}
    for key in ("book", "leaf", "name", "annotator"):
        if isinstance(filled.get(key), float) and filled[key].is_integer():  # as in a column with gaps
            filled[key] = int(filled[key])
    if "book" in filled:
        filled["book"] = str(filled["book"])
    return filled


def _answer(row: Row) -> Row:
    if "start" in row and "spans" not in row:
        raise ValueError("Give a row for each text, with a list in spans. These have a row for each span.")
    if "spans" in row:
        row["spans"] = [_span(span) for span in row["spans"]]
    elif "text" in row and "label" in row:
        row["page_label"] = row.pop("label")
        row["spans"] = []
    return row


def _span(span: Any) -> Row:
    if isinstance(span, Mapping):
        return _filled(span)
    if isinstance(span, str) or len(span) != 3:
        raise ValueError(f"A span must be (start, end, label), or a dict with those keys, and not {span!r}.")
    start, end, label = span
    return {"start": start, "end": end, "label": label}


def _as_file(rows: list[Row], name: str) -> Files:
    if not rows:
        raise ValueError("There is nothing to send.")
    return {f"{name.replace('/', '-')}.jsonl": b"".join(as_json(row) + b"\n" for row in rows)}
