"""A trained forest as plain arrays, so that its file opens under any version of scikit-learn."""

import io
import json
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

FORMAT_VERSION = 1
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True, eq=False)
class Forest:
    """The nodes of all trees, end to end. A leaf has no children (-1)."""

    roots: NDArray[np.int32]
    left: NDArray[np.int32]
    right: NDArray[np.int32]
    feature: NDArray[np.int32]
    threshold: NDArray[np.float64]
    positive_share: NDArray[np.float64]

    def score(self, features: NDArray[np.float32]) -> NDArray[np.float64]:
        """For each row, the trees' mean vote for the positive class."""
        starts = range(0, max(1, len(features)), _ROWS_AT_ONCE)
        return np.concatenate([self._score(features[start : start + _ROWS_AT_ONCE]) for start in starts])

    def _score(self, features: NDArray[np.float32]) -> NDArray[np.float64]:
        nodes = np.tile(self.roots, len(features))
        walking = np.arange(len(nodes))
        while True:
            walking = walking[self.left[nodes[walking]] >= 0]  # those that have not reached a leaf
            if not len(walking):
                break
            here = nodes[walking]
            goes_left = features[walking // len(self.roots), self.feature[here]] <= self.threshold[here]
            nodes[walking] = np.where(goes_left, self.left[here], self.right[here])
        return np.asarray(self.positive_share[nodes].reshape(-1, len(self.roots)).mean(axis=1))

    def to_bytes(self, card: dict[str, Any]) -> bytes:
        """An .npz file. `card` says what the model was trained on and how it scored."""
        buffer = io.BytesIO()
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        np.savez_compressed(buffer, format_version=FORMAT_VERSION, card=json.dumps(card).encode(), **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Forest":
        with np.load(io.BytesIO(content), allow_pickle=False) as stored:
            version = int(stored["format_version"])
            if version > FORMAT_VERSION:
                raise ValueError(f"the model has format {version}, which needs a newer Scansion")
            return cls(**{field.name: stored[field.name] for field in fields(cls)})
