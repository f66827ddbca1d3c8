"""Every real OCR file's words are counted again here, by patterns that share nothing with the readers."""

import gzip
import html
import re
from collections import Counter

import pypdfium2 as pdfium
import pytest

from formats.books.files import take_inventory
from formats.lines import lines_of
from formats.ocr import DJVU, EPUB, FORMATS, TEI, djvu


def without_tags(markup, between=""):
    return html.unescape(re.sub(r"<[^>]*>", between, markup))


def markup_of(path):
    content = path.read_bytes()
    return (gzip.decompress(content) if path.suffix == ".gz" else content).decode(errors="replace")


def in_djvu(path):
    return without_tags(markup_of(path), " ")


def in_alto(path):
    return html.unescape(" ".join(re.findall(r'<String\b[^>]*?\sCONTENT="([^"]*)"', markup_of(path))))


def in_page_xml(path):
    lines = re.findall(r"<TextLine\b.*?</TextLine>", markup_of(path), re.DOTALL)
    return " ".join(without_tags(re.findall(r"<Unicode\b.*?(?:</Unicode>|/>)", line, re.DOTALL)[-1]) for line in lines)


def in_hocr(path):
    return without_tags(markup_of(path).partition("<body")[2].partition(">")[2].replace("</span>", " "))


def in_abbyy(path):
    lines = re.findall(r"<line\b.*?</line>", markup_of(path), re.DOTALL)
    return " ".join(without_tags(re.sub(r"[\r\n]+\s*<", "<", line)) for line in lines)


def in_pdf(path):
    with pdfium.PdfDocument(path) as document:
        return " ".join(re.sub("[\x02\ufffe]", "- ", page.get_textpage().get_text_range()) for page in document)


NAIVE_READERS = {
    "DjVu XML": in_djvu,
    "ALTO": in_alto,
    "PAGE XML": in_page_xml,
    "hOCR": in_hocr,
    "ABBYY XML": in_abbyy,
    "PDF": in_pdf,
    "plain text": markup_of,
}


def words(text):
    """Formats differ in how they write a hyphen at a line's end."""
    return Counter(word.rstrip("-\xac\xad") or "-" for word in text.split())


@pytest.mark.parametrize("kind", [kind for kind in FORMATS if kind not in (TEI, EPUB)], ids=lambda kind: kind.name)
def test_the_words_read_are_the_words_in_the_file(shared_data, tmp_path, kind):
    folders = [shared_data / name for name in ("ocr", "books", "scans", "iiif", "novels/editions")]
    paths = [file.path for file in take_inventory(folders, tmp_path).files if file.format is kind]
    assert paths
    for path in paths:
        pages = list(kind.read(path))
        read = words(" ".join(page.text for page in pages))
        counted = words(NAIVE_READERS[kind.name](path))
        assert (read - counted, counted - read) == ({}, {}), path
        assert not any(page.notes.total() for page in pages), path
        if kind is DJVU:
            assert [page.texts for page in djvu.read_lines(path)] == [lines_of(page).texts for page in pages]
