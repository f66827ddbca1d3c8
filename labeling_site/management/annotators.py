"""Whose work the files given to `agreement` are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from formats.annotated.documents import LABELLED, Document, Reading
from formats.errors import FormatError, blaming
from formats.zips import unpack_zip
from labeling_site.management.reading import Files

People = dict[str, list[Document]]
_RELEASED = ("annotations.jsonl", "before-feedback.jsonl")


def opened_source(source: Path, scratch: Path) -> Path:
    """A ZIP is unpacked. Of a release, only the annotators' own answers are taken."""
    with blaming(str(source)):
        if source.suffix.lower() == ".zip":
            unpack_zip(source, scratch)
            source = scratch
        if not all((source / name).is_file() for name in ("SHA256SUMS", _RELEASED[0])):
            return source
        answers = scratch.with_suffix(".jsonl")
        answers.write_bytes(b"".join((source / name).read_bytes() for name in _RELEASED if (source / name).exists()))
        return answers


def people_of(sources: Sequence[Path], read: Sequence[Files], reading: Reading) -> People:
    people: People = defaultdict(list)
    reading.note("Files given more than once, which agree with themselves", len(sources) - len(set(sources)))
    for number, (source, files) in enumerate(zip(sources, read, strict=True), start=1):
        documents = [document for found in files.values() for document in found]
        answered = [document for document in documents if document.status == LABELLED]
        reading.note("Texts left out as skipped or not annotated", len(documents) - len(answered))
        reading.note("Answers left out as given after feedback", sum(each.after_feedback for each in answered))
        if not (answered := [document for document in answered if not document.after_feedback]):
            raise FormatError("it has no annotated text", file=str(source))
        name = f"{source} ({number})" if sources.count(source) > 1 else str(source)
        several = len({document.annotator for document in answered}) > 1
        prefix = f"{name}:" if len(sources) > 1 else ""
        for document in answered:
            people[prefix + document.annotator if several else name].append(document)
    if len(people) < 2:
        raise FormatError("it holds one person's work; give a file for each annotator", file=str(sources[0]))
    _spell_labels_alike([document for theirs in people.values() for document in theirs])
    return people


def _spell_labels_alike(documents: list[Document]) -> None:
    spellings: dict[str, str] = {}
    for each in documents:
        each.page_label = spellings.setdefault(each.page_label.casefold(), each.page_label)
        each.spans = [replace(s, label=spellings.setdefault(s.label.casefold(), s.label)) for s in each.spans]
