"""Bringing an index up to date with its collection. Only new books are read, and only new documents are encoded."""

import tempfile
import time
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from django.core.files import File
from django.core.files.storage import default_storage
from more_itertools import chunked

from corpus.languages import settle_languages
from corpus.models import Book
from corpus.storage import delete_folder, listing
from formats.languages import ENGLISH
from jobs.progress import ProgressCallback
from retrieval.indexes.documents import BookState, book_states, documents_of, indexed_states, rows_of, text_versions
from retrieval.indexes.encoder import installed_encoder, load_encoder
from retrieval.indexes.loading import delete_stale_copies, load_search_space, load_segment
from retrieval.models import StoredIndex
from retrieval.ranking.segments import ARRAYS, FORMAT_VERSION, Document, Segment, build_segment, merge_segments

LARGEST_SEGMENT = 100_000  # documents; it bounds a worker's memory
_ENCODING_SECONDS = 20  # in one job, so that imports get their turn
_ENCODED_AT_ONCE = 16


def is_behind(stored: StoredIndex) -> bool:
    """Whether a book has been added, deleted or changed since the index was last updated."""
    indexed: dict[int, BookState] = {}
    for segment in load_search_space(stored).index.segments:
        indexed |= indexed_states(stored.unit, segment)
    has_corrections = stored.text_versions != text_versions(stored.unit, stored.collection_id)
    books = stored.collection.books.only("language", "text_language")
    in_other_language = stored.languages is None or any(stored.language_of(book.pk) != book.read_as for book in books)
    return has_corrections or in_other_language or indexed != book_states(stored.unit, stored.collection_id)


class IndexUpdate:
    def __init__(self, stored: StoredIndex, on_progress: ProgressCallback) -> None:
        self._stored = stored
        self._on_progress = on_progress
        self._encoder = installed_encoder()
        current = stored.segments if stored.format_version == FORMAT_VERSION else []
        self._segments = {folder: load_segment(folder) for folder in current}
        if stored.encoder != str(self._encoder or ""):  # another model's vectors mean nothing to this one
            for folder, segment in list(self._segments.items()):
                if segment.vectors.shape[1]:
                    self._replace([folder], replace(segment, vectors=segment.vectors[:, :0]))

    def read_books(self) -> None:
        wanted = book_states(self._stored.unit, self._stored.collection_id)
        versions = text_versions(self._stored.unit, self._stored.collection_id)
        corrected = [int(page) for page, number in versions.items() if self._stored.text_versions.get(page) != number]
        self._stored.text_versions = versions
        in_other_language = self._update_languages(wanted, corrected)
        spare_vectors: dict[int, np.ndarray] = {}  # of the pages that are read again only since their book is
        for folder, segment in list(self._segments.items()):
            books = indexed_states(self._stored.unit, segment)
            is_corrected = np.isin(segment.ids, corrected)
            corrected_books = set(segment.books[is_corrected].tolist())
            read_again = corrected_books | in_other_language
            is_spare = np.isin(segment.books, list(read_again)) & ~is_corrected
            spare_vectors.update(zip(segment.ids[is_spare].tolist(), segment.vectors[is_spare], strict=True))
            same = [book for book, state in books.items() if wanted.get(book) == state and book not in read_again]
            if len(same) < len(books):
                self._replace([folder], merge_segments([(segment, np.isin(segment.books, same))]))
            for book in same:
                del wanted[book]
        waiting = sorted(wanted, reverse=True)
        while waiting:
            self._add(_with_vectors(build_segment(self._next_documents(waiting, len(wanted))), spare_vectors))
            if waiting:  # what has been read can be searched meanwhile
                self._publish()
        self._publish()

    def _update_languages(self, wanted: dict[int, BookState], corrected: list[int]) -> set[int]:
        """Returns the books whose language is no longer the one that they were indexed in."""
        stored = self._stored
        changed = set()  # new OCR may have turned noise into German
        for segment in self._segments.values():
            changed |= {
                book for book, state in indexed_states(stored.unit, segment).items() if wanted.get(book) != state
            }
            changed |= set(segment.books[np.isin(segment.ids, corrected)].tolist())
        books = Book.objects.filter(collection=stored.collection_id)
        languages = settle_languages(books, self._on_progress, changed)
        in_other_language = {book for book, language in languages.items() if language != stored.language_of(book)}
        stored.languages = {str(book): language for book, language in languages.items() if language != ENGLISH}
        return in_other_language

    def _next_documents(self, waiting: list[int], books: int) -> Iterator[Document]:
        count = 0
        while waiting and count < LARGEST_SEGMENT:
            self._on_progress(1 - len(waiting) / books, "Reading the books")
            book = waiting.pop()
            documents = documents_of(self._stored.unit, book)
            count += len(documents)
            yield from (each._replace(language=self._stored.language_of(book)) for each in documents)

    def _add(self, segment: Segment) -> None:
        """Merge segments of similar size, so that they stay few and a document is rewritten only a few times."""
        merged = []
        size = len(segment)
        for folder, other in sorted(self._segments.items(), key=lambda each: len(each[1])):
            if len(other) <= 2 * size and size + len(other) <= LARGEST_SEGMENT:
                merged.append(folder)
                size += len(other)
        if merged:
            parts = [self._segments[folder] for folder in merged] + [segment]
            segment = merge_segments([(part, np.ones(len(part), bool)) for part in parts])
        self._replace(merged, segment)

    def encode_some(self) -> bool:
        """Encode documents for one turn. Returns whether any are left."""
        if not self._encoder:
            return False
        folder = next((folder for folder, each in self._segments.items() if len(_unencoded(each))), None)
        if not folder:
            return False
        segment = self._segments[folder]
        encoder = load_encoder(self._encoder.folder)
        # The whole segment is rewritten afterwards, so a large one gets a longer turn.
        until = time.monotonic() + _ENCODING_SECONDS * max(1, len(segment) / 20_000)
        vectors = np.zeros((len(segment), len(encoder.encode(""))), np.int8)
        vectors[:, : segment.vectors.shape[1]] = segment.vectors
        for done, rows in enumerate(chunked(_unencoded(segment).tolist(), _ENCODED_AT_ONCE)):
            encoded = self._stored.encoded + _ENCODED_AT_ONCE * done
            self._on_progress(min(1, encoded / self._stored.documents), "Reading for meaning")
            ids = segment.ids[rows].tolist()
            texts = dict(rows_of(self._stored.unit).filter(pk__in=ids).values_list("pk", "words"))
            vectors[rows] = [encoder.stored_form(texts.get(each, "")) for each in ids]
            if time.monotonic() > until:
                break
        self._replace([folder], replace(segment, vectors=vectors))
        self._publish()
        return self._stored.encoded < self._stored.documents

    def _replace(self, old: list[str], segment: Segment) -> None:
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
        """Make searches use the new segments, and delete those that they replace."""
        stored = self._stored
        segments = self._segments.values()
        stored.format_version = FORMAT_VERSION
        stored.segments = list(self._segments)
        stored.documents = sum(map(len, segments))
        stored.language_sizes = _language_sizes(stored, segments)
        stored.encoder = str(self._encoder or "")
        stored.encoded = stored.documents - sum(len(_unencoded(segment)) for segment in segments)
        stored.save(force_update=True)
        in_storage = {f"{stored.folder}/{name}" for name in listing(stored.folder)[0]}
        for folder in in_storage - set(stored.segments):
            delete_folder(folder)
        delete_stale_copies(stored)


def _language_sizes(stored: StoredIndex, segments: Iterable[Segment]) -> dict[str, int]:
    sizes = Counter[str]()
    for segment in segments:
        books, numbers = np.unique(segment.books, return_inverse=True)
        for book, size in zip(books.tolist(), np.bincount(numbers, segment.lengths).tolist(), strict=True):
            sizes[stored.language_of(book)] += int(size)
    return dict(sizes)


def _with_vectors(segment: Segment, known: dict[int, np.ndarray]) -> Segment:
    if not known:
        return segment
    vectors = np.zeros((len(segment), max(map(len, known.values()))), np.int8)
    for row, document in enumerate(segment.ids.tolist()):
        if document in known:
            vectors[row, : len(known[document])] = known[document]
    return replace(segment, vectors=vectors)


def _unencoded(segment: Segment) -> np.ndarray:
    return np.flatnonzero(~segment.vectors.any(axis=1))
