"""The options for writing annotation files, and the notes on what was left out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from formats.annotated.documents import SKIPPED, Document
from formats.notes import Notes


@dataclass
class Writing(Notes):
    flatten: bool = False
    scheme: str = "iob2"
    licence: str = ""  # for a format that states one

    @property
    def spans_flattened_away(self) -> int:
        return self.left_out["Overlapping spans"] + self.left_out["Regions"]

    def answered(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Leave out skipped texts, for formats in which they would look like texts with nothing found."""
        for document in documents:
            if document.status == SKIPPED:
                self.leave_out("Skipped texts")
            else:
                yield document
