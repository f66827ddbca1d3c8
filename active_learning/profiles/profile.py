"""The features and terms of some pages, as arrays."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from active_learning.profiles.terms import count_terms, signature, term_ids
from formats.languages import ENGLISH
from formats.page import PageText
from poetry_model.features import FEATURES_VERSION, book_features

VERSION = 100 * FEATURES_VERSION + 1  # raise the last number whenever terms or signatures change


@dataclass(frozen=True, eq=False)
class Profile:
    # A row per page:
    page_ids: NDArray[np.int64]
    book_ids: NDArray[np.int64]
    features: NDArray[np.float32]
    signatures: NDArray[np.uint32]
    distinct_terms: NDArray[np.int32]
    # An entry per distinct term of each page, page after page:
    terms: NDArray[np.uint32]
    counts: NDArray[np.int32]

    @classmethod
    def of_book(
        cls, book_id: int, page_ids: Sequence[int], pages: Sequence[PageText], language: str = ENGLISH
    ) -> "Profile":
        counted = [count_terms(page.text, language) for page in pages]
        ids = [term_ids(counts) for counts in counted]
        return cls(
            page_ids=np.array(page_ids, dtype=np.int64),
            book_ids=np.full(len(pages), book_id, dtype=np.int64),
            features=book_features(pages),
            signatures=np.array([signature(page) for page in ids]),
            distinct_terms=np.array([len(page) for page in ids], dtype=np.int32),
            terms=np.concatenate(ids),
            counts=np.array([count for counts in counted for count in counts.values()], dtype=np.int32),
        )

    @classmethod
    def of_features(cls, book_ids: NDArray[np.int64], features: NDArray[np.float32]) -> "Profile":
        """For pages whose text is not known."""
        no_terms = term_ids([])
        count = len(features)
        return cls(
            page_ids=np.arange(count),
            book_ids=book_ids,
            features=features,
            signatures=np.tile(signature(no_terms), (count, 1)),
            distinct_terms=np.zeros(count, np.int32),
            terms=no_terms,
            counts=np.zeros(0, np.int32),
        )

    def only(self, kept: NDArray[np.bool_]) -> "Profile":
        entries = kept[self.term_rows]
        return Profile(
            page_ids=self.page_ids[kept],
            book_ids=self.book_ids[kept],
            features=self.features[kept],
            signatures=self.signatures[kept],
            distinct_terms=self.distinct_terms[kept],
            terms=self.terms[entries],
            counts=self.counts[entries],
        )

    @classmethod
    def joined(cls, profiles: Sequence["Profile"]) -> "Profile":
        names = [field.name for field in fields(cls)]
        return cls(**{name: np.concatenate([getattr(profile, name) for profile in profiles]) for name in names})

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **{field.name: getattr(self, field.name) for field in fields(self)})
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Profile":
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            return cls(**arrays)

    def __len__(self) -> int:
        return len(self.page_ids)

    @cached_property
    def term_rows(self) -> NDArray[np.int64]:
        """The page that each entry of `terms` belongs to."""
        return np.repeat(np.arange(len(self)), self.distinct_terms)

    @cached_property
    def lengths(self) -> NDArray[np.float64]:
        return np.bincount(self.term_rows, self.counts, len(self)).astype(np.float64)
