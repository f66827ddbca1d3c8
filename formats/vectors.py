"""Word vectors as GloVe writes them: a word and its numbers on each line, the commonest words first."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from formats.errors import FormatError, errors_naming
from formats.messages import counted

COMMONEST = 100_000


def read_vectors(path: Path, wanted: Collection[str]) -> tuple[list[str], np.ndarray]:
    """The commonest words and any others that are wanted, in lower case, and their vectors.

    A word2vec header is skipped.
    """
    vectors: dict[str, np.ndarray] = {}
    width = 0
    with errors_naming(str(path)), path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, start=1):
            cells = line.rstrip().replace("\t", " ").split(" ")
            if not line.strip() or (not width and len(cells) == 2 and "".join(cells).isdecimal()):
                continue
            width = width or len(cells) - 1
            word = " ".join(cells[:-width]).lower()
            if not word or width < 2:
                raise FormatError(f"expected a word and {width if width > 1 else 'its'} numbers", line=number)
            if word not in vectors and (len(vectors) < COMMONEST or word in wanted):
                vectors[word] = _numbers(cells[-width:], number)
        if not vectors:
            raise FormatError("it holds no word vectors")
    return list(vectors), np.stack(list(vectors.values()))


def _numbers(cells: list[str], line: int) -> np.ndarray:
    try:
        return np.asarray_chkfinite(cells, np.float32)
    except ValueError:
        raise FormatError(f"expected a word and {counted(len(cells), 'number')}", line=line) from None
