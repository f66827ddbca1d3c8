"""A part of an index that never changes: counts by term and by document, as arrays that can be memory-mapped."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from formats.languages import ENGLISH
from formats.search_terms import LONGEST_TERM, terms_of

FORMAT_VERSION = 1  # raise it when terms or arrays change, and every index is made again
MOST_COUNTED = 255  # uses of a term in one document
TERM = np.dtype(f"S{LONGEST_TERM}")


class Document(NamedTuple):
    id: int
    book: int
    text: str
    language: str = ENGLISH


@dataclass(frozen=True)
class Segment:
    ids: np.ndarray
    books: np.ndarray
    lengths: np.ndarray
    vectors: np.ndarray  # a row of int8 for each document; all 0 until it has been encoded
    terms: np.ndarray  # sorted
    uses: np.ndarray  # how often each term occurs
    # The counts as a sparse matrix by term (CSC):
    term_starts: np.ndarray
    term_rows: np.ndarray
    term_counts: np.ndarray
    # The same counts by document (CSR):
    row_starts: np.ndarray
    row_terms: np.ndarray
    row_counts: np.ndarray

    def __len__(self) -> int:
        return len(self.ids)

    @classmethod
    def load(cls, path_of: Callable[[str], Path]) -> "Segment":
        return cls(*(np.asarray(np.load(path_of(name), mmap_mode="r")) for name in ARRAYS))

    def counts(self, start: int = 0, stop: int | None = None) -> sparse.csr_array:
        """A row for each of those documents, and a column for each term."""
        starts = self.row_starts[start : None if stop is None else stop + 1]
        entries = slice(starts[0], starts[-1])
        shape = (len(starts) - 1, len(self.terms))
        return sparse.csr_array((self.row_counts[entries], self.row_terms[entries], starts - starts[0]), shape)

    def places(self, terms: np.ndarray) -> np.ndarray:
        """Each term's column, or -1."""
        if not len(self.terms):
            return np.full(len(terms), -1)
        places = np.searchsorted(self.terms, terms).clip(max=len(self.terms) - 1)
        return np.where(self.terms[places] == terms, places, -1)


ARRAYS = [field.name for field in fields(Segment)]


def build_segment(documents: Iterable[Document]) -> Segment:
    numbers: dict[bytes, int] = defaultdict(count().__next__)
    ids = array("q")
    books = array("q")
    starts = array("i", [0])
    columns = array("i")
    counts = array("i")
    for document in documents:
        found = terms_of(document.text, document.language)
        ids.append(document.id)
        books.append(document.book)
        columns.extend(map(numbers.__getitem__, found))
        counts.extend(found.values())
        starts.append(len(columns))
    terms, sorted_places = np.unique(np.array(list(numbers), TERM), return_inverse=True)
    counted = np.asarray(counts).clip(max=MOST_COUNTED).astype(np.uint8)
    matrix = sparse.csr_array((counted, sorted_places.astype(np.int32)[columns], starts), (len(ids), len(terms)))
    return _segment(np.array(ids), np.array(books), np.zeros((len(ids), 0), np.int8), terms, matrix)


def merge_segments(parts: Sequence[tuple[Segment, np.ndarray]]) -> Segment:
    """Join segments, keeping the documents that each one's mask selects. Nothing is read or encoded again."""
    kept = [(segment, mask, segment.counts()[mask]) for segment, mask in parts]
    used = [segment.terms[np.bincount(rows.indices, minlength=len(segment.terms)) > 0] for segment, _, rows in kept]
    terms = np.unique(np.concatenate(used))
    width = max(segment.vectors.shape[1] for segment, _ in parts)
    matrices = []
    vectors = []
    for segment, mask, rows in kept:
        columns = np.searchsorted(terms, segment.terms).astype(np.int32)[rows.indices]
        matrices.append(sparse.csr_array((rows.data, columns, rows.indptr), (rows.shape[0], len(terms))))
        vectors.append(np.pad(segment.vectors[mask], ((0, 0), (0, width - segment.vectors.shape[1]))))
    ids = np.concatenate([segment.ids[mask] for segment, mask in parts])
    books = np.concatenate([segment.books[mask] for segment, mask in parts])
    return _segment(ids, books, np.concatenate(vectors), terms, sparse.vstack(matrices, format="csr"))


def _segment(
    ids: np.ndarray, books: np.ndarray, vectors: np.ndarray, terms: np.ndarray, rows: sparse.csr_array
) -> Segment:
    columns = rows.tocsc()
    return Segment(
        ids=ids,
        books=books,
        lengths=rows.sum(axis=1).astype(np.float32),
        vectors=vectors,
        terms=terms,
        uses=columns.sum(axis=0).astype(np.int64),
        term_starts=columns.indptr,
        term_rows=columns.indices,
        term_counts=columns.data,
        row_starts=rows.indptr,
        row_terms=rows.indices,
        row_counts=rows.data,
    )
