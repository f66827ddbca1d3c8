"""One import of annotation files. A file is checked whole before any of its answers is entered."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from django.contrib.auth.models import User

from annotations.actions.labels import label_name
from annotations.actions.projects import texts_collection
from annotations.importing.entering import Entry
from annotations.importing.placing import Placer, spans_by_place
from annotations.models import Kind, Project, Status
from api_base.refusals import Refusal
from corpus.importing import Failure
from corpus.texts import store_texts
from formats.annotated.authors import work_and_author
from formats.annotated.documents import SKIPPED, UNLABELLED, Document, Reading
from formats.annotated.files import annotation_files, read_documents, recognise, room_for_texts
from formats.annotated.tags import MalformedTags, label_meant
from formats.books.files import printable
from formats.errors import FormatError, blaming
from formats.zips import unpack_zip
from jobs.running import Listener

UNKNOWN = "imported"


@dataclass
class Options:
    mapping: dict[str, str] = field(default_factory=dict)  # tags and labels
    people: dict[str, str] = field(default_factory=dict)  # a name in the files, and who that is here
    annotator: str = ""  # for files that name nobody
    format: str = ""
    empty_is_done: bool = False  # a text with no spans is an answer, even where its format cannot say so


@dataclass
class Report:
    texts: int = 0
    added: int = 0
    unchanged: int = 0
    failed: list[Failure] = field(default_factory=list)
    fixes: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def summary(self) -> str:
        counts = {"texts added": self.texts, "answers added": self.added, "already here": self.unchanged}
        counts["files refused"] = len(self.failed)
        return "; ".join(f"{name}: {n:,}" for name, n in counts.items() if n).capitalize() or "Nothing new"


class AnnotationImport:
    def __init__(self, project: Project, by: User, options: Options, on_progress: Listener) -> None:
        self.project, self.options, self.on_progress = project, options, on_progress
        self.report = Report()
        self._entry, self._room = Entry(project, by), room_for_texts()
        self._notes: dict[PurePath, list[str]] = {}
        self._labels_before = list(project.labels.values_list("name", flat=True))

    def run(self, folder: Path) -> None:
        files = self._read(folder)
        names = work_and_author(files, folder)
        placer = Placer(self.project)
        placer.look_up(document for documents in files.values() for document in documents)
        self._store_new_texts(files, names, placer)
        for done, (path, documents) in enumerate(files.items()):
            self.on_progress(0.3 + 0.7 * done / len(files), str(path))
            with self._reporting(path):
                self._enter(path, documents, names[path][1], placer)
        if new := self.project.labels.exclude(name__in=self._labels_before).values_list("name", flat=True):
            self.report.notes.append(f"New labels, which Settings can rename or merge: {', '.join(new)}")
        self.report.notes += [
            f"{printable(str(path))}: {'. '.join(notes)}" for path, notes in self._notes.items() if notes
        ]

    @contextmanager
    def _reporting(self, path: PurePath) -> Iterator[None]:
        try:
            with blaming(printable(str(path))):
                yield
        except FormatError as error:
            self.report.failed.append(Failure(error.file, error.placed_cause.replace("--map ", "")))
            self.report.fixes |= error.fixes if isinstance(error, MalformedTags) else {}
        except Refusal as refusal:
            self.report.failed.append(Failure(printable(str(path)), str(refusal)))

    def _read(self, folder: Path) -> dict[PurePath, list[Document]]:
        for archive in [path for path in folder.rglob("*") if path.suffix.lower() == ".zip" and path.is_file()]:
            with self._reporting(archive.relative_to(folder)):
                packed = archive.rename(folder.parent / "packed.zip")
                unpack_zip(packed, archive.with_suffix(""))
        files: dict[PurePath, list[Document]] = {}
        paths = annotation_files(folder)
        for done, path in enumerate(paths):
            shown, reading = PurePath(path.relative_to(folder)), Reading(self.options.mapping, self._labels_before)
            self.on_progress(0.2 * done / len(paths), f"Reading {shown}")
            with self._reporting(shown):
                files[shown] = self._suitable(path, reading)
                self._notes[shown] = reading.notes
        if not paths and not self.report.failed:
            self.report.failed.append(Failure("The upload", "it has no annotation files"))
        return files

    def _suitable(self, path: Path, reading: Reading) -> list[Document]:
        format_name = self.options.format or recognise(path)
        documents = read_documents(path, reading, format_name, self._room)
        of_spans = self.project.kind == Kind.SPAN
        if of_spans and not any(document.text.strip() for document in documents):
            raise FormatError("it has no texts; page labels belong in a page project")
        if not of_spans and any(each.spans for each in documents) and not any(each.page_label for each in documents):
            raise FormatError("it has spans but no page labels, so it belongs in a span project")
        for document in documents:
            if of_spans and self.options.empty_is_done and format_name != "text" and document.status == UNLABELLED:
                document.status = Status.LABELLED
            elif not of_spans and not document.page_label and document.status != SKIPPED:
                document.status = UNLABELLED
            reading.note("Texts with no answer, left to be labelled", document.status == UNLABELLED)
            reading.note("Class labels left out", of_spans and bool(document.page_label))
            reading.note("Spans left out", 0 if of_spans else len(document.spans))
            document.page_label, document.spans = ("", document.spans) if of_spans else (document.page_label, [])
        self._check_labels(documents)
        return [
            document for document in documents if document.text.strip() or ("book" in document.meta and not of_spans)
        ]

    def _check_labels(self, documents: list[Document]) -> None:
        typed = Counter(
            label for each in documents for label in [each.page_label, *(s.label for s in each.spans)] if label
        )
        names = {label: label_name(self.project, label) for label in typed}
        if self.project.kind == Kind.PAGE:
            counts, vouched = Counter(names[label] for label in typed.elements()), {*self._labels_before}
            vouched |= {names[label] for label in self.options.mapping.values() if label in names}
            fixes = {
                old: meant
                for old, name in names.items()
                if name not in vouched and (meant := label_meant(name, counts, vouched))
            }
            if fixes:
                listing = ", ".join(f"{old}={new}" for old, new in fixes.items())
                raise MalformedTags(f"some labels look like slips; the likely fix is {listing}", None, fixes)

    def _store_new_texts(
        self, files: Mapping[PurePath, list[Document]], names: Mapping[PurePath, tuple[str, str]], placer: Placer
    ) -> None:
        """A book for each work, cut into pages with every annotator's spans in mind."""
        versions: dict[str, list[Document]] = defaultdict(list)
        works: dict[str, dict[str, list[Document]]] = defaultdict(dict)
        for path, documents in files.items():
            for document in documents:
                if document.text and not placer.places(document):
                    if document.text not in versions:
                        work = str(document.meta.get("book") or printable(names[path][0]))
                        works[work][document.text] = versions[document.text]
                    versions[document.text].append(document)
        for done, (work, texts) in enumerate(works.items()):
            self.on_progress(0.2 + 0.1 * done / len(works), f"Storing {work}")
            with self._reporting(PurePath(work)):
                store_texts(texts_collection(self.project), work, texts)
                self.report.texts += len(texts)
        placer.look_up(each for documents in versions.values() for each in documents if each.status != UNLABELLED)

    def _enter(self, path: PurePath, documents: list[Document], unnamed: str, placer: Placer) -> None:
        named = {document.annotator for document in documents if document.annotator}
        unnamed = self.options.annotator or unnamed or (min(named) if len(named) == 1 else UNKNOWN)
        answers: dict[tuple[str, int], Document] = {}
        superseded = 0
        for document in (each for each in documents if each.status != UNLABELLED):
            name = document.annotator or unnamed
            name = self._entry.canonical(self.options.people.get(name, name))
            places = placer.places(document)
            for place, spans in zip(places, spans_by_place(document, places), strict=True):
                on_page = replace(document, spans=spans, seconds=document.seconds / len(places))
                earlier = answers.setdefault((name, place.page_id), on_page)
                superseded += (earlier.spans, earlier.page_label) != (spans, on_page.page_label)
                if on_page.status != SKIPPED:
                    answers[name, place.page_id] = on_page
        added = self._entry.enter(answers)
        self.report.added += added
        self.report.unchanged += len(answers) - added
        if superseded:
            self._notes[path].append(f"Answers left out for another by that person on the same text: {superseded}")
        if answers:
            self._notes[path].insert(0, f"The work of {', '.join(sorted({name for name, _ in answers}))}")
