"""Putting a book's pages in the order in which its METS lists them."""

from collections.abc import Callable
from itertools import zip_longest
from typing import TypeVar

from more_itertools import map_reduce

from formats.books.files import SourceFile
from formats.books.grouping import BookFiles
from formats.books.leaves import Leaf, check_length, frames_of, notes_on_scans, read_leaves, try_numbers
from formats.books.mets_volumes import MetsPage, Volume
from formats.errors import FormatError, errors_naming
from formats.file_names import last_number
from formats.xml import stream_elements

Part = TypeVar("Part")


def listed_leaves(book: BookFiles, volume: Volume, lines_only: bool) -> list[Leaf]:
    with errors_naming(book.shown):
        if volume.damage:
            raise volume.damage
        check_length(len(volume.pages))
        texts = _shared_out(volume.pages, lambda page: page.text, lambda file: read_leaves(book, file, lines_only))
        frames = _shared_out(volume.pages, lambda page: page.image, frames_of)
    leaves: list[Leaf] = []
    for page, its_texts, its_frames in zip(volume.pages, texts, frames, strict=True):
        pairs = list(zip_longest(its_texts, its_frames)) or [(None, None)]  # a page that was never read is blank
        for place, (text, frame) in enumerate(pairs):
            leaf = text or Leaf(frame.file.stem if frame else "")
            leaf.frame = frame or leaf.frame
            leaf.printed_number = "" if place else page.listed.printed_number
            leaves.append(leaf)
    if not try_numbers(leaves, [last_number(leaf.name) for leaf in leaves]):
        try_numbers(leaves, range(1, len(leaves) + 1))
    book.notes += notes_on_scans(leaves, book.images)
    return leaves


def _shared_out(
    pages: list[MetsPage], file_of: Callable[[MetsPage], SourceFile | None], read: Callable[[SourceFile], list[Part]]
) -> list[list[Part]]:
    """What each page has of its file. Pages that share a file take its own pages in turn."""
    shares: list[list[Part]] = [[] for _ in pages]
    for file, places in map_reduce(range(len(pages)), lambda place: file_of(pages[place])).items():
        parts = read(file) if file else []
        if len(places) == 1:
            shares[places[0]] = parts
        elif file and len(parts) != len(places):
            raise FormatError(
                f"{len(places):,} of its pages share the file {file.place.name}, which has {len(parts):,}"
            )
        elif file:
            for place, part in zip(_in_order_of_file(file, pages, places), parts, strict=True):
                shares[place] = [part]
    return shares


def _in_order_of_file(file: SourceFile, pages: list[MetsPage], places: list[int]) -> list[int]:
    """The places of pages that share a file, in the order in which the file has them, if they say where they begin."""
    if not file.format or file.format.root != "alto":
        return places
    ranks = {page.get("ID"): rank for rank, page in enumerate(stream_elements(file.path, "Page"))}
    return sorted(
        places, key=lambda place: min((ranks.get(each, 0) for each in pages[place].listed.begins_at), default=0)
    )
