"""Files that are stored beside a book, and are neither its pages nor books themselves."""

import re

from formats.books.files import Kind, SourceFile
from formats.ocr import PDF, PLAIN

TEXT_PAGE_BYTES = 16_000

_NAMED_AS_NOTES = re.compile(
    r"((my|scan|scanning|ocr|transcription|editor|project)[-_ ]?)?"
    r"(notes?|to-?do|log|changelog|info|about|metadata|provenance|credits|comments|read[-_ ]?me)",
    re.IGNORECASE,
)


def notes_beside_books(files: list[SourceFile]) -> set[SourceFile]:
    """Files such as notes.txt that have a book in their folder or below it. One with a scan is a page."""
    scans = {file.stem.casefold() for file in files if file.kind is Kind.IMAGE}
    notes = {
        file
        for file in files
        if file.format in (PLAIN, PDF) and _NAMED_AS_NOTES.fullmatch(file.stem) and file.stem.casefold() not in scans
    }
    if not notes:
        return notes
    folders = {file.place.parent for file in files if file.kind in (Kind.OCR, Kind.IMAGE) and file not in notes}
    with_books = {above for folder in folders for above in (folder, *folder.parents)}
    return {file for file in notes if file.place.parent in with_books}


def extra_texts_in_folder(name: str, whole_books: list[SourceFile], pages: list[SourceFile]) -> list[SourceFile]:
    """The short texts that look like whole books, but lie in a folder that plainly holds one other book."""
    short = [file for file in whole_books if file.format is PLAIN and file.path.stat().st_size <= TEXT_PAGE_BYTES]
    others = [file for file in whole_books if file not in short]
    if len(pages) > 1 and [(file.format, file.stem) for file in others] == [(PLAIN, name)]:
        return whole_books  # HathiTrust's ZIP may have all its pages again in one text
    if others:
        is_one_book = (
            len(others) == 1 and others[0].format is not PLAIN and others[0].stem.casefold() == name.casefold()
        )
    else:
        is_one_book = len({file.stem.casefold() for file in pages}) > len(short)
    return short if is_one_book else []
