"""The files that a corpus can be exported as."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from poems.export.corpus import PoetryCorpus
from poems.export.tables import csv_table, json_lines
from poems.export.tei import tei
from poems.export.texts import zipped_texts
from poems.works.export import WORK_EXPORTS

Export = Callable[[PoetryCorpus], Iterator[bytes]]


def _works(name: str, corpus: PoetryCorpus) -> Iterator[bytes]:
    return WORK_EXPORTS[name](corpus.poems)


EXPORTS: dict[str, Export] = {
    "poems.xml": tei,
    "poems.zip": zipped_texts,
    "poems.jsonl": json_lines,
    "poems.csv": csv_table,
    **{name: partial(_works, name) for name in WORK_EXPORTS},
}


def write_file(export: Export, corpus: PoetryCorpus, path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(export(corpus))
