"""Grouping search results, so that a reprinted poem or a copied page is shown once."""

from collections.abc import Hashable, Sequence

import numpy as np
from more_itertools import chunked
from scipy import sparse

from poems.models import Poem
from retrieval.indexes.documents import IDS_AT_ONCE
from retrieval.models import Unit
from retrieval.ranking.index import Index, ReprintKeys

_ALIKE_FROM = 0.75  # two pages are copies if they share this much of their terms
_FEWEST_TERMS = 12
_PAGES_AT_ONCE = 256


def reprint_keys_of(unit: str, index: Index) -> ReprintKeys:
    return lambda rows: _reprints(index.ids[rows].tolist()) if unit == Unit.POEMS else _near_copies(index, rows)


def _reprints(ids: list[int]) -> Sequence[Hashable]:
    reprinted = Poem.objects.filter(reprint__isnull=False).values_list("pk", "reprint")
    clusters = {poem: reprint for some in chunked(ids, IDS_AT_ONCE) for poem, reprint in reprinted.filter(pk__in=some)}
    return [clusters.get(poem) or -poem for poem in ids]  # a negative key cannot clash with a cluster's


def _near_copies(index: Index, rows: np.ndarray) -> Sequence[Hashable]:
    """For each page, the place of its first near copy. Reprint ids will not do: a long poem's pages all share one."""
    if not len(rows):
        return []
    terms = [index.terms_in(row)[0] for row in rows]
    sizes = np.array([len(each) for each in terms])
    _, columns = np.unique(np.concatenate(terms), return_inverse=True)
    row_starts = np.append(0, sizes.cumsum())
    has_term = sparse.csr_array((np.ones(len(columns), np.int32), columns, row_starts), (len(rows), sizes.sum() + 1))
    firsts: list[int] = []
    for start in range(0, len(rows), _PAGES_AT_ONCE):
        end = min(len(rows), start + _PAGES_AT_ONCE)
        shared = (has_term[start:end] @ has_term[:end].T).toarray()
        alike = (shared >= _ALIKE_FROM * np.maximum.outer(sizes[start:end], sizes[:end])) & (shared >= _FEWEST_TERMS)
        itself = np.eye(end - start, end, start, dtype=bool)
        firsts += (alike | itself).argmax(axis=1).tolist()
    return firsts
