"""INCEpTION's and WebAnno's project exports: a folder for each document, with a file for each person.

annotation/DOCUMENT/PERSON.tsv         one of them is INITIAL_CAS, the document as it was put in
curation/DOCUMENT/CURATION_USER.tsv    the answer that the team settled on
exportedproject.json                   how far each person had got
"""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from formats.annotated.documents import SKIPPED, UNLABELLED, Document
from formats.annotated.records import optional_text
from formats.errors import FormatError
from formats.notes import Notes
from formats.text import read_text

INITIAL_CAS = "INITIAL_CAS"
CURATION = "CURATION_USER"
_ANSWERS = ("annotation", "curation")
_BINARY_COPIES = ("annotation_ser", "curation_ser")
_OTHER_PARTS = {*_BINARY_COPIES, "source", "log", "guideline", "kb", "META-INF"}
_MANIFEST = re.compile(r"exportedproject.*\.json")
_READABLE = (".tsv", ".conll")
_DOCUMENT_NAME = re.compile(r".+\.(txt|tsv|xmi|xml|tcf|conllu?|html?|pdf|json)", re.IGNORECASE)
_HOW_TO_EXPORT = "export the project again with WebAnno TSV v3 as its secondary format"


@dataclass(frozen=True)
class AnswerFile:
    """Where one person's file belongs in a project export."""

    document: str
    person: str
    export: Path | None  # None if the document's folder was copied out of the export


def as_answer_file(path: Path) -> AnswerFile | None:
    """None unless the file is someone's answer in a project export."""
    path = path.absolute()
    folder = path.parent
    # A format of several files comes as a ZIP for each person, which may have been unpacked where it lay.
    for document in path.parents[:2]:
        part = document.parent
        if part.name in _BINARY_COPIES or (part.name in _ANSWERS and _is_in_export(document)):
            return AnswerFile(document.name, CURATION if part.name == "curation" else path.stem, part.parent)
    if path.suffix.lower() not in _READABLE:
        return AnswerFile(folder.name, path.stem, None) if path.stem in (INITIAL_CAS, CURATION) else None
    if _has_special_files(folder) or _is_in_folder_named_like_a_file(path):
        return AnswerFile(folder.name, path.stem, None)
    return None


def _is_in_export(document: Path) -> bool:
    is_named_so = _DOCUMENT_NAME.fullmatch(document.name) is not None
    return is_named_so or _has_special_files(document) or _manifest(document.parent.parent) is not None


def _has_special_files(folder: Path) -> bool:
    return any((folder / f"{name}{suffix}").is_file() for name in (INITIAL_CAS, CURATION) for suffix in _READABLE)


def _is_in_folder_named_like_a_file(path: Path) -> bool:
    if path.name == path.parent.name or not _DOCUMENT_NAME.fullmatch(path.parent.name) or not path.is_file():
        return False
    with path.open("rb") as file:
        return b"#FORMAT=WebAnno" in file.read(100)


def _manifest(export: Path) -> Path | None:
    return min(export.glob("exportedproject*.json"), default=None)


def without_other_parts(files: list[Path], notes: Notes) -> list[Path]:
    """Drop the files of a project export that are not answers.

    If an export cannot be read, one of its files is kept, so that `check_readable` refuses the export once.
    """
    found = {file: answer for file in files if (answer := as_answer_file(file))}
    with_manifest = {file.absolute().parent for file in files if _MANIFEST.fullmatch(file.name)}
    exports = with_manifest | {answer.export for answer in found.values() if answer.export}
    if not found and not exports:
        return files
    answers = {file: answer for file, answer in found.items() if file.suffix.lower() in _READABLE}
    opened = {(answer.export, answer.document) for answer in answers.values() if answer.person != INITIAL_CAS}
    refused = _files_to_refuse(files, found, answers)
    kept = []
    for file in files:
        answer = answers.get(file)
        part = _part_of(file, exports, with_manifest)
        if answer and answer.person == INITIAL_CAS and (answer.export, answer.document) in opened:
            notes.leave_out("Files that are nobody's work", name=INITIAL_CAS)
        elif answer or file in refused or not (part or file in found):
            kept.append(file)
        else:
            notes.leave_out("Other files of the project export", name=part or file.name)
    return kept


def _files_to_refuse(files: list[Path], found: dict[Path, AnswerFile], answers: dict[Path, AnswerFile]) -> set[Path]:
    """One file of each export that has no answers, or has some only in a format that is not read."""
    readable = {(answer.export, answer.document) for answer in answers.values()}
    unread: dict[Path | None, Path] = {}
    for file in sorted(found, key=lambda file: file.suffix == ".ser"):
        if (found[file].export, found[file].document) not in readable and file.suffix != ".bak":
            unread.setdefault(found[file].export, file)
    with_answers = {export for export, _ in readable}
    for file in files:
        if _MANIFEST.fullmatch(file.name) and file.absolute().parent not in with_answers:
            unread.setdefault(file.absolute().parent, file)
    return set(unread.values())


def _part_of(file: Path, exports: set[Path], with_manifest: set[Path]) -> str:
    """The name of the export's top-level folder or file that this file belongs to. Empty if there is none."""
    path = file.absolute()
    for export in exports.intersection(path.parents):
        part = path.relative_to(export).parts[0]
        if export in with_manifest or part in _OTHER_PARTS:
            return part
    return ""


def check_readable(path: Path) -> None:
    if _MANIFEST.fullmatch(path.name):
        raise FormatError(f"this describes a project, and has no answers; give the whole export, or {_HOW_TO_EXPORT}")
    if path.suffix.lower() not in _READABLE and as_answer_file(path):
        raise FormatError(f"this project export has its answers in a format that is not read; {_HOW_TO_EXPORT}")


def apply_export_details(documents: list[Document], path: Path, notes: Notes) -> None:
    """If the file is in a project export, set its documents' name, annotator and status from the export."""
    answer = as_answer_file(path)
    if not answer:
        return
    for document in documents:
        document.name = answer.document
        if answer.person == INITIAL_CAS:
            notes.leave_out("Spans that are nobody's work", len(document.spans), name=INITIAL_CAS)
            document.spans = []
            document.status = UNLABELLED
            continue
        document.annotator = answer.person
        if answer.person == CURATION:
            document.meta["after_feedback"] = True  # a curator sees everyone's answers
        else:
            _set_state(document, _progress(answer), notes)


def _set_state(document: Document, progress: dict[str, Any], notes: Notes) -> None:
    document.comment = optional_text(progress.get("annotatorComment"))
    stamp = progress.get("timestamp")
    if isinstance(stamp, int) and 0 < stamp < 2**43:
        document.time = datetime.fromtimestamp(stamp / 1000, UTC).isoformat()
    state = progress.get("state") or "FINISHED"
    if state == "IGNORE":
        notes.leave_out("Spans in documents that were locked for their annotator", len(document.spans))
        document.spans = []
        document.status = SKIPPED
    elif state != "FINISHED" and document.spans:
        notes.note("Answers that were read, though not marked as finished", name=document.annotator)
    elif state != "FINISHED":
        document.status = UNLABELLED


def _progress(answer: AnswerFile) -> dict[str, Any]:
    manifest = _manifest(answer.export) if answer.export else None
    if not manifest:
        return {}
    return _all_progress(manifest, manifest.stat().st_mtime_ns).get((answer.document, answer.person), {})


@lru_cache(maxsize=1)
def _all_progress(manifest: Path, changed_at: int) -> dict[tuple[str, str], dict[str, Any]]:
    """Progress by document and person. It is cached, since it is needed for each file of the export."""
    try:
        entries = json.loads(read_text(manifest)).get("annotation_documents") or []
        return {(entry["name"], entry["user"]): entry for entry in entries}
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise FormatError(f"{manifest.name} is damaged; export the project again, or remove that file") from error


def curated(documents: list[Document], notes: Notes) -> list[Document]:
    """If any text was curated, keep only the curated answers: they are the gold standard."""
    settled = [document for document in documents if document.annotator == CURATION]
    if not settled:
        return documents
    texts = {document.text for document in settled}
    others = [document for document in documents if document.annotator != CURATION]
    notes.leave_out("Annotators' answers to curated texts", sum(document.text in texts for document in others))
    notes.leave_out("Texts that were not curated", len({document.text for document in others} - texts))
    return settled
