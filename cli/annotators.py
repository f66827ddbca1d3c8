"""Sorting the documents given to `agreement` by annotator."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from cli.annotation_files import Files
from corpus.naming import name_key
from formats.annotated.documents import LABELLED, MACHINE, Document, Place
from formats.annotated.files import unpacked
from formats.annotated.inception import CURATION, INITIAL_CAS
from formats.annotated.reading import Reading
from formats.errors import FormatError, errors_naming
from measures.spans import moved_spans

People = dict[str, list[Document]]
_RELEASE_ANSWER_FILES = ("annotations.jsonl", "before-feedback.jsonl")


def annotators_source(source: Path, scratch: Path) -> Path:
    """The path to read. For a release, zipped or not, it is a scratch file of just the annotators' own answers."""
    with errors_naming(str(source)), unpacked(source) as root:
        if not all((root / name).is_file() for name in ("SHA256SUMS", _RELEASE_ANSWER_FILES[0])):
            return source
        answers = scratch.with_suffix(".jsonl")
        answers.write_bytes(
            b"".join((root / name).read_bytes() for name in _RELEASE_ANSWER_FILES if (root / name).exists())
        )
        return answers


def people_of(sources: Sequence[Path], read: Sequence[Files], reading: Reading) -> People:
    """The labelled documents of each annotator. There must be at least two annotators."""
    people: People = defaultdict(list)
    reading.note("Files given more than once, which agree with themselves", len(sources) - len(set(sources)))
    for number, (source, documents) in enumerate(_annotators_work(sources, read, reading), start=1):
        answered = [document for document in documents if document.status == LABELLED]
        reading.note("Texts left out as skipped or not annotated", len(documents) - len(answered))
        reading.note("Answers left out as given after feedback", sum(each.after_feedback for each in answered))
        answered = [document for document in answered if not document.after_feedback]
        by_machine = sum(each.meta.get("made_by") == MACHINE for each in answered)
        reading.note("Answers made by a machine, so this is not agreement among people", by_machine)
        if not answered:
            raise FormatError("it has no annotated text", file=str(source))
        name = f"{source} ({number})" if sources.count(source) > 1 else str(source)
        _spell_annotators_alike(answered)
        several = len({document.annotator for document in answered}) > 1
        prefix = f"{name}:" if len(sources) > 1 else ""
        for document in answered:
            people[prefix + document.annotator if several else name].append(document)
    if len(people) < 2:
        holds = "one person's work" if people else "no annotator's own work"
        aside = ", and a curation is no annotator" if reading.left_out["Curated answers"] else ""
        raise FormatError(f"it holds {holds}{aside}; give a file for each annotator", file=str(sources[0]))
    all_documents = [document for theirs in people.values() for document in theirs]
    _spell_labels_alike(all_documents)
    _spell_books_alike(all_documents)
    return people


def _annotators_work(
    sources: Sequence[Path], read: Sequence[Files], reading: Reading
) -> Iterator[tuple[Path, list[Document]]]:
    """Each source's documents, without the curated and the blank ones that an INCEpTION export includes."""
    for source, files in zip(sources, read, strict=True):
        documents = [document for found in files.values() for document in found]
        work = [document for document in documents if document.annotator != CURATION]
        reading.leave_out("Curated answers", len(documents) - len(work))
        if source.stem == INITIAL_CAS:
            reading.leave_out("Files that are nobody's work", name=INITIAL_CAS)
        elif work:
            yield source, work


def _spell_annotators_alike(documents: list[Document]) -> None:
    spellings: dict[str, str] = {}
    for each in documents:
        each.annotator = spellings.setdefault(name_key(each.annotator), each.annotator)


def _spell_books_alike(documents: list[Document]) -> None:
    spellings: dict[str, str] = {}
    for each in documents:
        book = each.meta.get("book")
        if isinstance(book, str):
            each.meta["book"] = spellings.setdefault(name_key(book.strip()), book)


def _spell_labels_alike(documents: list[Document]) -> None:
    spellings: dict[str, str] = {}
    for each in documents:
        each.page_label = spellings.setdefault(each.page_label.casefold(), each.page_label)
        labels = [spellings.setdefault(span.label.casefold(), span.label) for span in each.spans]
        places = [Place(span.start, span.end, label) for span, label in zip(each.spans, labels, strict=True)]
        each.spans = moved_spans(list(zip(each.spans, places, strict=True)))
