"""brat standoff: NAME.txt holds the text, and NAME.ann its spans."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from itertools import pairwise, product
from pathlib import Path

from formats.annotated.brat_details import OTHER_LINE, Details, detail_lines
from formats.annotated.chains import with_chains
from formats.annotated.documents import Document, Span
from formats.annotated.losses import without_white_spans
from formats.annotated.offsets import same_words
from formats.annotated.reading import Reading
from formats.annotated.spans_by_id import SpansById
from formats.annotated.text_files import file_for_each
from formats.annotated.writing import Writing
from formats.errors import FormatError
from formats.text import read_text

SPAN_LINE = re.compile(r"(T\d+)\s+(\S+) +(\d+ +\d+(?:; *\d+ +\d+)*)(?:\s(.*))?")
_BOM = "\ufeff"  # the byte-order mark, which brat counts as a character
_ONE_LINE = re.compile(r"\S(?:[^\r\n\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")

Fragments = list[tuple[int, int]]


def partner(path: Path, suffix: str) -> Path | None:
    """The file of the same name with that suffix, in lower or upper case, if there is one."""
    candidates = (path.with_suffix(spelling) for spelling in (suffix, suffix.upper()))
    return next((candidate for candidate in candidates if candidate.is_file()), None)


def read(path: Path, reading: Reading) -> Iterator[Document]:
    if not (text_file := partner(path, ".txt")):
        raise FormatError(f"brat needs its text in {path.stem}.txt beside it")
    marked: list[tuple[int, re.Match[str]]] = []
    others = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if found := SPAN_LINE.fullmatch(line):
            marked.append((number, found))
        elif found := OTHER_LINE.fullmatch(line):
            others.append(found)
        elif line.strip():
            raise FormatError(f"{line[:40]!r} is no brat annotation", line=number)

    annotated_text = _text_that_fits(text_file, marked)
    text = annotated_text.removeprefix(_BOM)
    shift = len(annotated_text) - len(text)
    spans = SpansById(reading)
    for _, found in marked:
        fragments = [(max(start - shift, 0), max(end - shift, 0)) for start, end in _fragments(found)]
        if any(text[end:start].strip() for (_, end), (start, _) in pairwise(fragments)):
            reading.note("Discontinuous spans read as one span for each part")
        else:  # only white space between the parts, as at a line break
            fragments = [(fragments[0][0], fragments[-1][1])]
        for start, end in fragments:
            spans.add(found[1], reading.spans(text, start, end, found[2]))
    details = Details(text, spans, reading)
    details.read(others)
    linked = with_chains(spans.spans(), details.chains, path.stem, text, reading)
    yield Document(text, linked, name=path.stem, entities=details.entities)


def _fragments(found: re.Match[str]) -> Fragments:
    return sorted((int(start), int(end)) for start, end in map(str.split, found[3].split(";")))


def _text_that_fits(text_file: Path, marked: list[tuple[int, re.Match[str]]]) -> str:
    """The text as it was when it was annotated.

    Its line ends or its byte-order mark may have changed since. Each span quotes its words, which shows how it was.
    """
    saved = read_text(text_file, keep_line_ends=True).removeprefix(_BOM)
    plain = saved.replace("\r\n", "\n")
    with text_file.open("rb") as file:
        has_bom = file.read(3).startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE))
    starts = (_BOM, "") if has_bom else ("", _BOM)
    mismatches = []
    for start, body in product(starts, (saved, plain, plain.replace("\n", "\r\n"))):
        mismatch = _first_mismatch(start + body, marked)
        if mismatch is None:
            return start + body
        mismatches.append(mismatch)
    raise mismatches[0]


def _first_mismatch(text: str, marked: list[tuple[int, re.Match[str]]]) -> FormatError | None:
    for line, found in marked:
        here = " ".join(text[int(start) : int(end)] for start, end in map(str.split, found[3].split(";")))
        quoted = (found[4] or "").lstrip(_BOM)
        runs_past_the_end = _fragments(found)[-1][1] > len(text)
        if runs_past_the_end or (quoted and not same_words(here.lstrip(_BOM), quoted)):
            return FormatError(f"the text there is {here[:40]!r}, not {quoted[:40]!r}", line=line)
    return None


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    """One document goes to NAME.ann; any number go into a folder."""
    kept = list(writing.answered(documents))
    for document, target in zip(kept, file_for_each(kept, path, ".ann", "brat"), strict=True):
        target.with_suffix(".txt").write_bytes(document.text.encode())
        numbers = {span.place: number for number, span in enumerate(document.spans, start=1)}
        lines = [line for n, span in enumerate(document.spans, 1) for line in _lines(n, span, document.text)]
        lines += detail_lines(without_white_spans(document, writing), numbers, writing)
        target.write_bytes("".join(f"{line}\n" for line in lines).encode())


def check_texts(staged: Path, path: Path) -> None:
    """Refuses to move what was written at `staged` to `path` if that would replace a .txt that is not brat's."""
    pairs = [(each, path / each.name) for each in staged.glob("*.ann")] if staged.is_dir() else [(staged, path)]
    for written, target in pairs:
        text_file = target.with_suffix(".txt")
        is_foreign = text_file.is_file() and not target.exists()
        if is_foreign and text_file.read_bytes() != written.with_suffix(".txt").read_bytes():
            raise FormatError(f"its text would overwrite {text_file.name}, which holds something else")


def _lines(number: int, span: Span, text: str) -> Iterator[str]:
    parts = list(_ONE_LINE.finditer(text, span.start, span.end))  # brat cannot hold a line break in a span
    if not parts:
        return
    offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
    yield f"T{number}\t{'_'.join(span.label.split())} {offsets}\t{' '.join(part[0] for part in parts)}"
    if span.note:
        yield f"#{number}\tAnnotatorNotes T{number}\t{' '.join(span.note.split())}"
    if span.unsure:
        yield f"A{number}\tUnsure T{number}"
