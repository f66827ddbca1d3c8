"""A small convolutional network that runs down a page's lines, in NumPy, and its file."""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from formats.errors import FormatError
from formats.lines import PageLines
from poetry_model.finder.features import Lines, describe_lines

FORMAT_VERSION = 1
STARTER = Path(__file__).parent / "starter" / "finder.npz"
REACHES = (1, 2, 4, 1)  # how many lines up and down each layer looks
PAGE_LAYER = 2  # the layer that also looks at the whole page
RUN = 2  # a page is scored by its best run of so many lines
VERSE, TITLE, OPENING = range(3)  # the outputs for each line; an opening is a poem's first line
START_WEIGHTS = "starts"  # an array that only a finder adapted to people's roles has
NO_LINES = -12.0  # the logit of an empty page
_LINES_AT_ONCE = 1500  # so that they stay in the processor's cache
_LARGEST_FILE = 50 * 2**20

Floats = NDArray[np.float32]


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


@dataclass(frozen=True, eq=False)
class BookPrediction:
    """A finder's predictions for a book's lines and pages."""

    lines: Lines
    logits: Floats  # a row for each line; its columns are VERSE, TITLE and OPENING
    scores: NDArray[np.float64]  # the probability that each page has poetry
    verse: NDArray[np.bool_]  # for each line. A page has verse lines exactly if its score is 0.5 or more
    start_shifts: Floats  # for each line, a change to the log odds that a poem starts there

    def verse_lines(self) -> list[list[int]]:
        """For each page, the numbers of its lines of verse."""
        numbers = self.lines.numbers[self.verse].tolist()
        ends = np.searchsorted(self.lines.pages[self.verse], np.arange(self.lines.page_count + 1)).tolist()
        return [numbers[start:end] for start, end in pairwise(ends)]


@dataclass(frozen=True, eq=False)
class Finder:
    weights: dict[str, Floats]
    card: dict[str, Any] = field(default_factory=dict)  # what it learned from, and how it scored

    def predict(self, lines: Lines) -> BookPrediction:
        states = self.states(lines)
        logits = self.logits(lines.features, states)
        best = best_runs(logits[:, VERSE], lines.pages, lines.page_count)[0]
        slope, shift = self.weights["calibration"]
        scores = np.where(np.diff(lines.starts) > 0, sigmoid(slope * best + shift), 0)
        verse = (scores >= 0.5)[lines.pages] & (logits[:, VERSE] >= np.minimum(best, 0)[lines.pages])
        return BookPrediction(lines, logits, scores, verse, self._start_shifts(lines.features, states))

    def _start_shifts(self, features: Floats, states: Floats) -> Floats:
        if START_WEIGHTS not in self.weights:
            return np.zeros(len(features), np.float32)
        weights = self.weights[START_WEIGHTS]
        return np.asarray(np.hstack([states, features]) @ weights[:-1] + weights[-1])

    def logits(self, features: Floats, states: Floats) -> Floats:
        return states @ self.weights["out"] + features @ self.weights["direct"] + self.weights["out_bias"]

    def states(self, lines: Lines) -> Floats:
        """The last hidden layer's output for each line."""
        cuts = np.unique(lines.starts[lines.pages[::_LINES_AT_ONCE]])[1:]
        return np.concatenate(list(map(self._states, np.split(lines.features, cuts), np.split(lines.pages, cuts))))

    def _states(self, features: Floats, pages: NDArray[np.intp]) -> Floats:
        weights = self.weights
        states = np.maximum(features @ weights["in"] + weights["in_bias"], 0)
        for layer, reach in enumerate(REACHES if len(pages) else ()):
            above, own, below = weights["layers"][layer]
            change = states @ own + weights["layer_biases"][layer]
            apart = np.flatnonzero(pages[reach:] != pages[:-reach])
            from_above = states[:-reach] @ above
            from_below = states[reach:] @ below
            from_above[apart] = from_below[apart] = 0
            change[reach:] += from_above
            change[:-reach] += from_below
            if layer == PAGE_LAYER:
                _, firsts, sizes = np.unique(pages, return_index=True, return_counts=True)
                means = np.add.reduceat(states, firsts) / sizes[:, None].astype(np.float32)
                change += np.repeat(means @ weights["page"], sizes, axis=0)
            states += np.maximum(change, 0, out=change)
        return np.asarray(states)

    def to_bytes(self) -> bytes:
        """An .npz file of plain arrays."""
        buffer = io.BytesIO()
        arrays: dict[str, Any] = self.weights | {"card": json.dumps(self.card).encode()}
        np.savez_compressed(buffer, finder_format=FORMAT_VERSION, **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Finder":
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as packed:
                if sum(entry.file_size for entry in packed.infolist()) > _LARGEST_FILE:
                    raise ValueError
            with np.load(io.BytesIO(content), allow_pickle=False) as stored:
                version = int(stored["finder_format"])
                if version > FORMAT_VERSION:
                    raise FormatError(f"the model has format {version}, which needs a newer Scansion")
                names = [*_WEIGHTS, START_WEIGHTS] if START_WEIGHTS in stored else _WEIGHTS
                finder = cls({name: stored[name] for name in names}, json.loads(stored["card"].item()))
            # Weights of the wrong shape show up when a page is scored.
            trial_page = describe_lines([PageLines(["."], np.zeros((1, 4)))])
            if not np.isfinite(finder.predict(trial_page).scores).all():
                raise ValueError
            return finder
        except (zipfile.BadZipFile, zlib.error, LookupError, TypeError, ValueError, EOFError) as error:
            raise FormatError("it is not a poetry finder's model, or it is damaged") from error


_WEIGHTS = ("in", "in_bias", "layers", "layer_biases", "page", "out", "direct", "out_bias", "calibration")


@cache
def starter() -> Finder:
    return Finder.from_bytes(STARTER.read_bytes())


def run_rows(pages: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each line, the rows of the run that starts there. Near the foot of a page, it is the page's last run."""
    sizes = np.bincount(pages)
    ends = np.cumsum(sizes)[pages]
    firsts = ends - sizes[pages]
    opens = np.maximum(np.minimum(np.arange(len(pages)), ends - RUN), firsts)
    return np.asarray(np.minimum(opens[:, None] + np.arange(RUN), ends[:, None] - 1))


def best_runs(logits: np.ndarray, pages: NDArray[np.intp], page_count: int) -> tuple[np.ndarray, NDArray[np.intp]]:
    """For each page, the mean logit of its best run of lines, and that run's rows."""
    runs = run_rows(pages)
    means = logits[runs].mean(axis=1)
    best = np.full(page_count, NO_LINES)
    rows = np.zeros((page_count, RUN), dtype=np.intp)
    firsts = np.flatnonzero(np.diff(pages, prepend=-1))
    best[pages[firsts]] = np.maximum.reduceat(means, firsts)
    winners = np.flatnonzero(means == best[pages])
    rows[pages[winners]] = runs[winners]
    return best, rows
