"""Segments searched as one. A row is a document's place among them all, and scores have an entry for each row."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence

import numpy as np

from retrieval.ranking.segments import MOST_COUNTED, TERM, Segment

UNMATCHED = np.float32(-np.inf)
Weights = Mapping[bytes, float]
ReprintKeys = Callable[[np.ndarray], Sequence[Hashable]]  # from rows to keys, which the printings of one poem share
COUNTS = np.arange(MOST_COUNTED + 1, dtype=np.float32)
_ROWS_AT_ONCE = 2048


class Index:
    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self._starts = np.cumsum([0, *map(len, segments)])
        self.ids = self._joined("ids", np.int64)
        self.books = self._joined("books", np.int64)
        self.lengths = self._joined("lengths", np.float32)
        self.total_length = float(self.lengths.sum(dtype=np.float64))

    def __len__(self) -> int:
        return len(self.ids)

    def _joined(self, name: str, kind: type) -> np.ndarray:
        return np.concatenate([np.empty(0, kind), *(getattr(segment, name) for segment in self.segments)])

    def parts(self) -> Iterator[tuple[Segment, slice]]:
        return zip(self.segments, map(slice, self._starts, self._starts[1:]), strict=False)

    def frequencies(self, terms: Sequence[bytes]) -> tuple[np.ndarray, np.ndarray]:
        """For each term, how many documents have it, and how often it is used."""
        wanted = np.array(terms, TERM)
        documents = np.zeros(len(terms))
        uses = np.zeros(len(terms))
        for segment in self.segments:
            places = segment.places(wanted)
            found = places[places >= 0]
            documents[places >= 0] += segment.term_starts[found + 1] - segment.term_starts[found]
            uses[places >= 0] += segment.uses[found]
        return documents, uses

    def postings(self, terms: Sequence[bytes]) -> Iterator[tuple[int, slice, np.ndarray, np.ndarray]]:
        """For each term in each segment: the term's number, the segment's slice, the rows with it, and its counts."""
        wanted = np.array(terms, TERM)
        for segment, part in self.parts():
            for number, place in enumerate(segment.places(wanted).tolist()):
                if place >= 0:
                    entries = slice(segment.term_starts[place], segment.term_starts[place + 1])
                    yield number, part, segment.term_rows[entries], segment.term_counts[entries]

    def _locate(self, row: int) -> tuple[Segment, int]:
        number = int(np.searchsorted(self._starts, row, side="right")) - 1
        return self.segments[number], row - self._starts[number]

    def terms_in(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """A document's terms, and their counts."""
        segment, row = self._locate(row)
        entries = slice(segment.row_starts[row], segment.row_starts[row + 1])
        return segment.terms[segment.row_terms[entries]], segment.row_counts[entries]

    def weigh(self, terms: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """For each row, the sum of its words' weights."""
        totals = np.zeros(len(self), np.float32)
        for segment, part in self.parts():
            places = segment.places(terms)
            by_column = np.zeros(len(segment.terms), np.float32)
            by_column[places[places >= 0]] = weights[places >= 0]
            for first in range(0, len(segment), _ROWS_AT_ONCE):
                totals[part][first : first + _ROWS_AT_ONCE] = segment.counts(first, first + _ROWS_AT_ONCE) @ by_column
        return totals

    def vectors_of(self, rows: np.ndarray, width: int) -> np.ndarray:
        vectors = np.zeros((len(rows), width), np.float32)
        for vector, (segment, row) in zip(vectors, map(self._locate, rows), strict=True):
            vector[: segment.vectors.shape[1]] = segment.vectors[row]
        return vectors

    def project(self, vector: np.ndarray) -> np.ndarray:
        """The dot product of each document's vector with this one."""
        totals = np.zeros(len(self), np.float32)
        for segment, part in self.parts():
            if not segment.vectors.shape[1]:  # not encoded yet
                continue
            for first in range(0, len(segment), _ROWS_AT_ONCE):
                some = slice(first, first + _ROWS_AT_ONCE)
                totals[part][some] = segment.vectors[some].astype(np.float32) @ vector
        return totals


def best_rows(scores: np.ndarray, most: int) -> np.ndarray:
    """The rows with the highest scores, best first. Ties keep the order of the rows."""
    # Sorting every row is slow. A sample gives a lower bound for the best scores, which rules most rows out.
    sample = scores[::32]
    floor = np.partition(sample, -most)[-most] if len(sample) > most else UNMATCHED
    rows = np.flatnonzero(scores >= floor if floor > UNMATCHED else scores > UNMATCHED)
    if len(rows) > most:
        rows = rows[scores[rows] >= np.partition(scores[rows], -most)[-most]]
    return rows[np.argsort(-scores[rows], kind="stable")[:most]]


def best_distinct(scores: np.ndarray, most: int, reprint_keys: ReprintKeys | None) -> np.ndarray:
    """Like `best_rows`, but with only the best printing of each poem."""
    if reprint_keys is None:
        return best_rows(scores, most)
    for looked_at in (2 * most + 20, 4 * most + 1000):
        rows = best_rows(scores, looked_at)
        firsts: dict[Hashable, int] = {}
        for row, key in zip(rows.tolist(), reprint_keys(rows), strict=True):
            firsts.setdefault(key, row)
        if len(firsts) >= most or len(rows) < looked_at:
            break
    return np.array(list(firsts.values())[:most], np.intp)
