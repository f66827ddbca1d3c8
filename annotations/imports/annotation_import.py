"""One import of annotation files. All are read and checked before anything is saved."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from django.contrib.auth.models import User

from annotations.imports.options import Options
from annotations.imports.page_matching import PageMatcher
from annotations.imports.parts import PartFitter
from annotations.imports.planning import Planner
from annotations.imports.reading import read_for
from annotations.imports.saving import ImportSaver
from annotations.imports.texts import add_texts, pool_texts_again
from annotations.labels.actions import labels_by_name
from annotations.models import Project
from api_base.refusals import Refusal
from corpus.import_report import Failure
from corpus.texts import book_name, leaf_of
from formats.annotated.authors import work_and_author
from formats.annotated.documents import Document
from formats.annotated.files import annotation_files, recognise, text_quota
from formats.annotated.reading import Reading
from formats.annotated.tag_typos import MalformedTags
from formats.books.files import printable
from formats.errors import FormatError, errors_naming
from formats.messages import counted, first_few
from formats.notes import Notes
from formats.zips import unpack_zip
from jobs.progress import ProgressCallback
from operations.models import Operation


@dataclass
class Report:
    texts: int = 0
    added: int = 0
    machine_answers: int = 0
    unchanged: int = 0
    failed: list[Failure] = field(default_factory=list)
    fixes: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # those notes that say what was left out or assumed

    def warn(self, note: str) -> None:
        self.notes.append(note)
        self.warnings.append(note)

    def summary(self, dry_run: bool) -> str:
        added = "to add" if dry_run else "added"
        counts = {
            f"texts {added}": self.texts,
            f"answers {added}": self.added,
            f"machine answers {added}": self.machine_answers,
            "already here": self.unchanged,
            "files refused": len(self.failed),
        }
        return "; ".join(f"{name}: {n:,}" for name, n in counts.items() if n).capitalize() or "Nothing new"


class AnnotationImport:
    """`check` fills in the report and saves nothing. `save` then carries out what it planned."""

    def __init__(self, project: Project, options: Options, on_progress: ProgressCallback) -> None:
        self.report = Report()
        self._project = project
        self._options = options
        self._on_progress = on_progress
        self._matcher = PageMatcher(project)
        self._parts = PartFitter(project, self._matcher)
        self._plan = Planner(project, options, self._matcher)
        self._notes: dict[PurePath, list[str]] = {}
        self._credits: dict[PurePath, list[str]] = {}  # for each accepted file, sentences on whose work it is
        self._formats: dict[PurePath, str] = {}
        self._ignored_files = Notes()
        self._accepted_files: list[str] = []
        self._new_books: dict[str, dict[str, Document]] = defaultdict(dict)  # by name: a document for each text
        self._unpooled_pages: set[int] = set()

    def check(self, folder: Path) -> None:
        files = self._read(folder)
        names = work_and_author(files, folder)
        self._matcher.look_up([document for documents in files.values() for document in documents])
        accepted: dict[PurePath, list[Document]] = {}
        for done, (path, documents) in enumerate(files.items()):
            self._on_progress(0.2 + 0.1 * done / len(files), f"Checking {path}")
            with self._reporting(path):
                _, author = names[path]
                plan = self._plan.add(documents, self._formats[path], named_by_path=author)
                self.report.unchanged += plan.unchanged
                self._credits[path] = plan.credits
                self._notes[path] = plan.notes + self._notes[path]
                accepted[path] = documents
        self._plan_texts(accepted, {path: work for path, (work, _) in names.items()})
        self._accepted_files = [printable(str(path)) for path in accepted]
        self._fill_report()

    def save(self, by: User, operation: Operation) -> None:
        for done, (work, texts) in enumerate(self._new_books.items()):
            self._on_progress(0.3 + 0.1 * done / len(self._new_books), f"Storing {work}")
            book = add_texts(self._project, work, [self._matcher.cut(each) for each in texts.values()], operation)
            if not work.startswith(book.identifier):  # a long name is only cut short
                self.report.warn(f"There is a book called {work} already, so its new texts are in {book.identifier}")
        pool_texts_again(self._project, self._unpooled_pages, operation)
        self._matcher.find_stored(text for texts in self._new_books.values() for text in texts)
        saver = ImportSaver(self._project, self._plan, self._matcher, operation)
        saved_count = saver.run(by, lambda share, doing: self._on_progress(0.4 + 0.6 * share, doing))
        if saved_count < self.report.added:
            late = self.report.added - saved_count
            self.report.warn(f"Answers left out, since their authors began those pages meanwhile: {late:,}")
            self.report.added = saved_count

    @contextmanager
    def _reporting(self, path: PurePath) -> Iterator[None]:
        """If the file is refused, note that in the report and go on."""
        try:
            with errors_naming(printable(str(path))):
                yield
        except FormatError as error:
            self.report.failed.append(Failure(error.file, error.placed_cause.replace("--map ", "")))
            if isinstance(error, MalformedTags):
                self.report.fixes |= error.fixes
        except Refusal as refusal:
            self.report.failed.append(Failure(printable(str(path)), str(refusal)))

    def _read(self, folder: Path) -> dict[PurePath, list[Document]]:
        for archive in [path for path in folder.rglob("*") if path.suffix.lower() == ".zip" and path.is_file()]:
            with self._reporting(archive.relative_to(folder)):
                packed = archive.rename(folder.parent / "packed.zip")
                unpack_zip(packed, archive.with_suffix(""))
        known_labels = [label.name for label in labels_by_name(self._project).values()]
        quota = text_quota()
        files: dict[PurePath, list[Document]] = {}
        paths = annotation_files(folder, self._ignored_files)
        for done, path in enumerate(paths):
            shown = PurePath(path.relative_to(folder))
            reading = Reading(self._options.mapping, known_labels)
            self._on_progress(0.2 * done / len(paths), f"Reading {shown}")
            with self._reporting(shown):
                self._formats[shown] = self._options.format or recognise(path)
                documents = read_for(self._project, path, self._formats[shown], self._options, reading, quota)
                files[shown] = self._parts.fit(documents, reading)
                self._notes[shown] = reading.notes
        if not paths and not self.report.failed:
            self.report.failed.append(Failure("The upload", "it has no annotation files"))
        return files

    def _plan_texts(self, files: dict[PurePath, list[Document]], works: dict[PurePath, str]) -> None:
        """Group the new texts into books, one for each work. A text goes with the first file that has it."""
        seen = set()
        books: dict[tuple[str, str], list[Document]] = defaultdict(list)  # by the book that they name, and their work
        for path, documents in files.items():
            for document in documents:
                if document.text not in seen and self._matcher.is_new(document):
                    seen.add(document.text)
                    book = str(document.meta.get("book") or "")
                    # Pages of one book stay together, whichever files they are in.
                    work = "" if book and leaf_of(self._matcher.cut(document)) is not None else printable(works[path])
                    books[book, work].append(document)
        for (book, work), documents in books.items():
            name = book_name(book, work, [self._matcher.cut(document) for document in documents])
            self._new_books[name] |= {document.text: document for document in documents}
        self._unpooled_pages = self._matcher.unpooled_texts(each for documents in files.values() for each in documents)

    def _fill_report(self) -> None:
        report = self.report
        report.texts = sum(map(len, self._new_books.values())) + len(self._unpooled_pages)
        report.machine_answers = sum(answer_key.by_machine for answer_key in self._plan.answers)
        report.added = len(self._plan.answers) - report.machine_answers
        if labels := [name for name, _ in self._plan.new_labels.values()]:
            report.notes.append(f"New labels, which Settings can rename or merge: {', '.join(labels)}")
        report.notes += self._plan.details.notes(self._project.links_spans)
        if authors := sorted(self._plan.new_authors):
            report.notes.append(f"New members, who cannot sign in until they are invited: {', '.join(authors)}")
        for note in self._ignored_files.notes:
            report.warn(note)
        for path, credits in self._credits.items():
            note = f"{printable(str(path))}: {'. '.join(credits + self._notes[path])}"
            if self._notes[path]:
                report.warn(note)
            elif credits:
                report.notes.append(note)

    def description(self) -> str:
        counts = {"text": self.report.texts, "answer": len(self._plan.answers)}
        what = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
        authors = sorted({answer_key.author for answer_key in self._plan.answers})
        by = f" by {first_few(authors)}" if authors else ""
        return f"Imported {what}{by} from {first_few(self._accepted_files)}."
