"""What a book's own files say of it."""

from formats.books.grouping import BookFiles
from formats.errors import errors_naming
from formats.metadata import Metadata, read_meta_xml
from formats.mets.metadata import mets_metadata
from formats.xml import read_xml


def metadata_of(book: BookFiles) -> Metadata:
    """A catalogue record outranks the text's own header."""
    metadata = Metadata()
    if book.meta:
        with errors_naming(book.meta.shown):
            metadata = read_meta_xml(book.meta.path)
    for mets in book.volume.mets if book.volume else ():
        with errors_naming(mets.shown):
            metadata = metadata.filled_from(mets_metadata(read_xml(mets.path)))
    for file in book.ocr if book.whole else ():
        if file.format and file.format.read_metadata and not file.damage:
            with errors_naming(file.shown):
                metadata = metadata.filled_from(file.format.read_metadata(file.path))
    return metadata
