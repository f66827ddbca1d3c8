"""Stored indexes, tables and the sentence model, opened once in a process. An index is mapped, not read."""

import shutil
import time
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from django.conf import settings
from django.core.files.storage import default_storage
from scipy import sparse

from corpus.storage import cached_copy, local_path
from retrieval.models import InstalledEncoder, StoredIndex
from retrieval.ranking.base import Shelf, TermTable
from retrieval.ranking.index import Index
from retrieval.ranking.segments import Segment
from retrieval.search.documents import fold_of

if TYPE_CHECKING:
    from retrieval.ranking.encoder import Encoder

_COPY_KEPT_SECONDS = 600
_open: dict[str, tuple[list[str], Index]] = {}  # by folder


def load_segment(folder: str) -> Segment:
    return Segment.load(lambda name: local_path(f"{folder}/{name}.npy"))


def open_shelf(stored: StoredIndex) -> Shelf:
    segments, index = _open.get(stored.folder, (None, None))
    if index is None or segments != stored.segments:
        try:
            index = Index(list(map(load_segment, stored.segments)))
        except FileNotFoundError:  # an update may just have replaced them
            stored.refresh_from_db()
            index = Index(list(map(load_segment, stored.segments)))
        _open[stored.folder] = stored.segments, index
        drop_copies(stored)
    return Shelf(index, fold_of(stored.unit, index))


def drop_copies(stored: StoredIndex) -> None:
    """This machine's, of segments that have been replaced. A new one may be another process's, not yet published."""
    for folder in set(cached_copy(stored.folder).glob("*")) - set(map(cached_copy, stored.segments)):
        with suppress(FileNotFoundError):
            if folder.stat().st_mtime < time.time() - _COPY_KEPT_SECONDS:
                shutil.rmtree(folder)


def installed_encoder() -> InstalledEncoder | None:
    return InstalledEncoder.objects.filter(name=settings.SEARCH_MODEL).first()


@lru_cache(maxsize=1)
def open_encoder(folder: str) -> "Encoder":
    from retrieval.ranking.encoder import FILES, Encoder  # noqa: PLC0415 - large, and most requests need none

    return Encoder(*(local_path(f"{folder}/{name}") for name in FILES))


@lru_cache(maxsize=8)
def open_table(name: str) -> TermTable:
    with default_storage.open(name) as file, np.load(file) as arrays:
        terms, names = arrays["terms"], arrays["names"].tolist()
        weights = sparse.csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), (len(terms), len(names)))
    return TermTable(names, terms, weights)
