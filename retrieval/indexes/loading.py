"""Loading stored indexes. Each is memory-mapped, once in a process."""

import shutil
import time
from contextlib import suppress

from corpus.storage import cached_copy, local_path
from retrieval.indexes.reprint_keys import reprint_keys_of
from retrieval.models import StoredIndex
from retrieval.ranking.base import SearchSpace
from retrieval.ranking.index import Index
from retrieval.ranking.segments import FORMAT_VERSION, Segment

_COPY_KEPT_SECONDS = 600
_loaded: dict[str, tuple[list[str], Index]] = {}  # by folder


def load_segment(folder: str) -> Segment:
    return Segment.load(lambda name: local_path(f"{folder}/{name}.npy"))


def load_search_space(stored: StoredIndex) -> SearchSpace:
    segments, index = _loaded.get(stored.folder, (None, None))
    if index is None or segments != stored.segments:
        try:
            index = Index(list(map(load_segment, stored.segments)))
        except FileNotFoundError:  # an update may just have replaced them
            stored.refresh_from_db()
            index = Index(list(map(load_segment, stored.segments)))
        _loaded[stored.folder] = stored.segments, index
        delete_stale_copies(stored)
    return SearchSpace(index, reprint_keys_of(stored.unit, index))


def delete_stale_copies(stored: StoredIndex) -> None:
    """Delete this machine's copies of replaced segments. Recent ones stay: another process may be about to use them."""
    for folder in set(cached_copy(stored.folder).glob("*")) - set(map(cached_copy, stored.segments)):
        with suppress(FileNotFoundError):
            if folder.stat().st_mtime < time.time() - _COPY_KEPT_SECONDS:
                shutil.rmtree(folder)


def is_ready(stored: StoredIndex) -> bool:
    return stored.format_version == FORMAT_VERSION
