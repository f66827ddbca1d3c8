"""Annotated texts as TEI P5. Names are marked in the text, and all that is said of them follows in standOff."""

from formats.annotated.tei.reading import is_tei, read
from formats.annotated.tei.writing import write

__all__ = ["is_tei", "read", "write"]
