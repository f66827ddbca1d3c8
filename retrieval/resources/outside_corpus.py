"""An outside corpus, from which queries are expanded as Foley expands them from Wikipedia (§5.2.1)."""

import io
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from corpus.storage import local_path
from formats.annotated.reading import Reading
from formats.errors import FormatError
from formats.messages import counted
from formats.plain_corpus import read_passages
from retrieval.ranking.base import SearchSpace
from retrieval.ranking.index import Index
from retrieval.ranking.segments import ARRAYS, Document, Segment, build_segment
from retrieval.resources.languages import language_among, language_note


class OutsideCorpus:
    def __init__(self, source: Path, languages: Collection[str]) -> None:
        """`languages` has that of each book in the collection that it is for."""
        self._reading = Reading()
        self._passages = read_passages(source, self._reading)
        self._language = language_among(languages, self._passages)

    @property
    def summary(self) -> str:
        words = sum(passage.count(" ") + 1 for passage in self._passages)
        size = f"{counted(words, 'word')} in {counted(len(self._passages), 'passage')}."
        return " ".join([size + language_note(self._language), *(f"{note}." for note in self._reading.notes)])

    def indexed(self, on_progress: Callable[[float], None]) -> Segment:
        def documents() -> Iterator[Document]:
            for number, passage in enumerate(self._passages):
                on_progress(number / len(self._passages))
                yield Document(number, 0, passage, self._language)

        segment = build_segment(documents())
        if not len(segment.terms):
            raise FormatError("it has no words but stop words")
        return segment


def packed(segment: Segment) -> io.BytesIO:
    """All the arrays as one record of a .npy file. Unlike a .npz, that can be memory-mapped by the web process."""
    arrays = {name: getattr(segment, name) for name in ARRAYS}
    layout = np.dtype([(name, array.dtype, array.shape) for name, array in arrays.items()], align=True)
    content = io.BytesIO()
    np.save(content, np.array([tuple(arrays.values())], layout))
    return content


@lru_cache(maxsize=8)
def load_outside_corpus(name: str) -> SearchSpace:
    record = np.asarray(np.load(local_path(name), mmap_mode="r"))
    return SearchSpace(Index([Segment(*(record[array][0] for array in ARRAYS))]))
