"""Bringing an index up to date with its collection. Only new books are read, and only new documents are encoded."""

import tempfile
import time
import uuid
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from django.core.files import File
from django.core.files.storage import default_storage
from more_itertools import chunked

from corpus.storage import delete_folder, listing
from jobs.progress import ProgressCallback
from retrieval.indexes.documents import Version, book_versions, documents_of, indexed_versions, rows_of
from retrieval.indexes.encoder import installed_encoder, load_encoder
from retrieval.indexes.loading import drop_copies, load_search_space, load_segment
from retrieval.models import StoredIndex
from retrieval.ranking.segments import ARRAYS, FORMAT_VERSION, Document, Segment, build_segment, merge_segments

LARGEST_SEGMENT = 100_000  # documents; it bounds a worker's memory
_ENCODING_SECONDS = 20  # at a stretch, so that imports get their turn


def is_behind(stored: StoredIndex) -> bool:
    """Some book has come, gone or changed since it was last updated."""
    indexed: dict[int, Version] = {}
    for segment in load_search_space(stored).index.segments:
        indexed |= indexed_versions(stored.unit, segment)
    return indexed != book_versions(stored.unit, stored.collection_id)


class Update:
    def __init__(self, stored: StoredIndex, on_progress: ProgressCallback) -> None:
        self._stored, self._on_progress, self._encoder = stored, on_progress, installed_encoder()
        current = stored.segments if stored.format_version == FORMAT_VERSION else []
        self._segments = {folder: load_segment(folder) for folder in current}
        if stored.encoder != str(self._encoder or ""):  # another model's vectors mean nothing to this one
            for folder, segment in list(self._segments.items()):
                if segment.vectors.shape[1]:
                    self._swap([folder], replace(segment, vectors=segment.vectors[:, :0]))

    def read_books(self) -> None:
        wanted = book_versions(self._stored.unit, self._stored.collection_id)
        for folder, segment in list(self._segments.items()):
            books = indexed_versions(self._stored.unit, segment)
            same = [book for book, version in books.items() if wanted.get(book) == version]
            if len(same) < len(books):
                self._swap([folder], merge_segments([(segment, np.isin(segment.books, same))]))
            for book in same:
                del wanted[book]
        waiting = sorted(wanted, reverse=True)
        while waiting:
            self._add(build_segment(self._next_documents(waiting, len(wanted))))
            if waiting:  # what has been read can be searched meanwhile
                self._publish()
        self._publish()

    def _next_documents(self, waiting: list[int], books: int) -> Iterator[Document]:
        count = 0
        while waiting and count < LARGEST_SEGMENT:
            self._on_progress(1 - len(waiting) / books, "Reading the books")
            documents = documents_of(self._stored.unit, waiting.pop())
            count += len(documents)
            yield from documents

    def _add(self, segment: Segment) -> None:
        """Segments of a size are merged, so that there are few, and a document is rewritten only a few times."""
        merged, size = [], len(segment)
        for folder, other in sorted(self._segments.items(), key=lambda each: len(each[1])):
            if len(other) <= 2 * size and size + len(other) <= LARGEST_SEGMENT:
                merged.append(folder)
                size += len(other)
        parts = [(each, np.ones(len(each), bool)) for each in (*map(self._segments.__getitem__, merged), segment)]
        self._swap(merged, merge_segments(parts) if merged else segment)

    def encode_some(self) -> bool:
        """Says whether there may be more."""
        unread = (folder for folder, each in self._segments.items() if len(_unencoded(each)))
        if not (self._encoder and (folder := next(unread, None))):
            return False
        segment, encoder = self._segments[folder], load_encoder(self._encoder.folder)
        until = time.monotonic() + _ENCODING_SECONDS * max(1, len(segment) / 20_000)  # it is then written out whole
        vectors = np.zeros((len(segment), len(encoder.encode(""))), np.int8)
        vectors[:, : segment.vectors.shape[1]] = segment.vectors
        for done, rows in enumerate(chunked(_unencoded(segment).tolist(), 16)):
            self._on_progress(
                min(1, (self._stored.encoded + 16 * done) / self._stored.documents), "Reading for meaning"
            )
            ids = segment.ids[rows].tolist()
            texts = dict(rows_of(self._stored.unit).filter(pk__in=ids).values_list("pk", "words"))
            vectors[rows] = [encoder.stored_form(texts.get(each, "")) for each in ids]
            if time.monotonic() > until:
                break
        self._swap([folder], replace(segment, vectors=vectors))
        self._publish()
        return self._stored.encoded < self._stored.documents

    def _swap(self, old: list[str], segment: Segment) -> None:
        for folder in old:
            del self._segments[folder]
        if len(segment):
            folder = f"{self._stored.folder}/{uuid.uuid4().hex}"
            for name in ARRAYS:
                with tempfile.TemporaryFile() as file:
                    np.save(file, getattr(segment, name))
                    default_storage.save(f"{folder}/{name}.npy", File(file))
            self._segments[folder] = load_segment(folder)

    def _publish(self) -> None:
        stored, segments = self._stored, self._segments.values()
        stored.format_version, stored.segments = FORMAT_VERSION, list(self._segments)
        stored.documents, stored.encoder = sum(map(len, segments)), str(self._encoder or "")
        stored.encoded = stored.documents - sum(len(_unencoded(segment)) for segment in segments)
        stored.save(force_update=True)
        for folder in {f"{stored.folder}/{name}" for name in listing(stored.folder)[0]} - {*stored.segments}:
            delete_folder(folder)
        drop_copies(stored)


def _unencoded(segment: Segment) -> np.ndarray:
    return np.flatnonzero(~segment.vectors.any(axis=1))
