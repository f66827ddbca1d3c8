"""Stored indexes, tables and the sentence model, opened once in a process. An index is mapped, not read."""

import shutil
import time
from contextlib import suppress

from corpus.storage import cached_copy, local_path
from retrieval.indexes.documents import reprint_keys_of
from retrieval.models import StoredIndex
from retrieval.ranking.base import SearchSpace
from retrieval.ranking.index import Index
from retrieval.ranking.segments import FORMAT_VERSION, Segment

_COPY_KEPT_SECONDS = 600
_open: dict[str, tuple[list[str], Index]] = {}  # by folder


def load_segment(folder: str) -> Segment:
    return Segment.load(lambda name: local_path(f"{folder}/{name}.npy"))


def load_search_space(stored: StoredIndex) -> SearchSpace:
    segments, index = _open.get(stored.folder, (None, None))
    if index is None or segments != stored.segments:
        try:
            index = Index(list(map(load_segment, stored.segments)))
        except FileNotFoundError:  # an update may just have replaced them
            stored.refresh_from_db()
            index = Index(list(map(load_segment, stored.segments)))
        _open[stored.folder] = stored.segments, index
        drop_copies(stored)
    return SearchSpace(index, reprint_keys_of(stored.unit, index))


def drop_copies(stored: StoredIndex) -> None:
    """This machine's, of segments that have been replaced. A new one may be another process's, not yet published."""
    for folder in set(cached_copy(stored.folder).glob("*")) - set(map(cached_copy, stored.segments)):
        with suppress(FileNotFoundError):
            if folder.stat().st_mtime < time.time() - _COPY_KEPT_SECONDS:
                shutil.rmtree(folder)


def is_ready(stored: StoredIndex) -> bool:
    return stored.format_version == FORMAT_VERSION
