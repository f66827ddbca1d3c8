"""Placing files of predictions on a project's pages, as imported answers are placed. It never adds a text."""

import os
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from django.db import transaction
from more_itertools import chunked

from active_learning.models import Suggester
from active_learning.suggesting.labels import note_labels
from active_learning.suggesting.respacing import pages_spaced_otherwise, respaced
from active_learning.suggesting.storing import prediction_row, store_predictions
from annotations.imports.options import Options
from annotations.imports.page_matching import PageMatcher, PageRange
from annotations.imports.parts import PartFitter, spans_asked_for
from annotations.imports.reading import read_for
from annotations.labels.actions import labels_by_name
from corpus.import_report import Failure
from corpus.models import Page
from formats.annotated.documents import LABELLED, Document
from formats.annotated.files import annotation_files, recognise, text_quota
from formats.annotated.reading import Reading
from formats.books.files import printable
from formats.encodings import text_encoding
from formats.errors import FormatError, errors_naming
from formats.notes import Notes
from formats.zips import unpack_zip
from jobs.pacing import let_others_write
from jobs.progress import ProgressCallback
from suggesters.base import PredictedPage, PredictedSpan

_PAGES_AT_ONCE = 500
_MOST_LISTED = 200  # notes, and refused files


@dataclass
class ImportReport:
    pages: int = 0
    not_placed: int = 0
    failed: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class _Placed(NamedTuple):
    on: PageRange
    answer: PredictedPage


class PredictionsImport:
    """`place` fills in the report and saves nothing."""

    def __init__(self, suggester: Suggester, options: Options, on_progress: ProgressCallback) -> None:
        self.report = ImportReport()
        self._suggester = suggester
        self._project = suggester.project
        self._options = options
        self._on_progress = on_progress
        self._matcher = PageMatcher(self._project)
        self._placed: dict[int, _Placed] = {}
        self._spaced_otherwise: dict[str, Page] = {}

    def place(self, folder: Path) -> None:
        with text_encoding(self._options.encoding) as encodings:
            files = self._read(folder)
        self.report.notes += encodings.notes(lambda path: printable(os.path.relpath(path, folder)))
        everything = [document for documents, _ in files.values() for document in documents]
        self._matcher.look_up(everything)
        unmatched = {each.text for each in everything if self._matcher.is_new(each)}
        self._spaced_otherwise = pages_spaced_otherwise(self._project, unmatched)
        for done, (name, (documents, notes)) in enumerate(files.items()):
            for document in documents:
                self._on_progress(0.5 + 0.5 * done / len(files), f"Placing {name}")
                self._place(document, notes)
            if notes.notes:
                self.report.notes.append(f"{name}: {'. '.join(notes.notes)}")
        self.report.pages = len(self._placed)
        self._shorten_report()

    def _shorten_report(self) -> None:
        report = self.report
        too_many = [len(listed) for listed in (report.failed, report.notes) if len(listed) > _MOST_LISTED]
        warnings = [f"Only the first {_MOST_LISTED} of {count:,} files are listed" for count in too_many]
        report.notes = warnings + report.notes[:_MOST_LISTED]
        report.failed = report.failed[:_MOST_LISTED]

    def save(self, version: str) -> None:
        """It cannot be cancelled, so that a suggester is never left with a part of two uploads."""
        suggester = self._suggester
        for some in chunked(self._placed, _PAGES_AT_ONCE):
            began = time.monotonic()
            with transaction.atomic():
                if not Suggester.objects.select_for_update().filter(pk=suggester.pk).exists():
                    return
                still_here = Page.objects.filter(pk__in=some).values_list("pk", flat=True)
                rows = []
                for page in still_here:
                    on, answer = self._placed[page]
                    rows.append(prediction_row(suggester, version, page, on.text_version, on.end - on.start, answer))
                store_predictions(suggester, rows)
            let_others_write(began)
        earlier = set(suggester.predictions.values_list("page", flat=True)) - self._placed.keys()
        for some in chunked(earlier, _PAGES_AT_ONCE):
            suggester.predictions.filter(page__in=some).delete()
        answers = [placed.answer for placed in self._placed.values()]
        names = {answer.label for answer in answers} | {span.label for answer in answers for span in answer.spans}
        note_labels(suggester, names, replace=True)

    @contextmanager
    def _reporting(self, name: str) -> Iterator[None]:
        try:
            with errors_naming(name):
                yield
        except FormatError as error:
            self.report.failed.append(Failure(error.file, error.placed_cause.replace("--map ", "")))

    def _read(self, folder: Path) -> dict[str, tuple[list[Document], Notes]]:
        for archive in [path for path in folder.rglob("*") if path.suffix.lower() == ".zip" and path.is_file()]:
            with self._reporting(printable(str(archive.relative_to(folder)))):
                unpack_zip(archive.rename(folder.parent / "packed.zip"), archive.with_suffix(""))
        known_labels = [label.name for label in labels_by_name(self._project).values()]
        parts = PartFitter(self._project, self._matcher)
        quota = text_quota()
        ignored = Notes()
        paths = annotation_files(folder, ignored)
        self.report.notes += ignored.notes
        files: dict[str, tuple[list[Document], Notes]] = {}
        for done, path in enumerate(paths):
            name = printable(str(path.relative_to(folder)))
            reading = Reading(self._options.mapping, known_labels, predictions="instead")
            self._on_progress(0.5 * done / len(paths), f"Reading {name}")
            with self._reporting(name):
                format_name = self._options.format or recognise(path)
                # Label Studio's files tell a task with no prediction from a prediction of nothing.
                options = replace(self._options, empty_is_done=format_name != "label-studio")
                documents = read_for(self._project, path, format_name, options, reading, quota, keeps_scores=True)
                files[name] = parts.fit(documents, reading), reading
        if not paths and not self.report.failed:
            self.report.failed.append(Failure("The upload", "it has no annotation files"))
        return files

    def _place(self, document: Document, notes: Notes) -> None:
        if document.status != LABELLED:
            notes.leave_out("Texts with no prediction")
            return
        try:
            ranges = self._matcher.ranges(document)
        except FormatError:  # it names a page that is not here, or is in several collections
            ranges = []
        stored = [each for each in ranges if isinstance(each.page, int)]
        if not stored and (page := self._spaced_otherwise.get(document.text)):
            notes.note("Texts placed on a page that differs only in white space and hyphens")
            on_page = respaced(document, page.text)
            notes.leave_out("Spans that hold only hyphens", len(document.spans) - len(on_page.spans))
            document = on_page
            stored = [PageRange(page.pk, 0, len(page.text), page.text_version)]
        if not stored:
            self.report.not_placed += 1
            what = (
                "Not placed, since no page has their text"
                if document.text
                else "Not placed, since they name no one page here"
            )
            notes.note(what, name=_name_of(document))
            return
        notes.leave_out("Spans' links, attributes and relations", sum(span.has_details for span in document.spans))
        on_a_page = sum(self._add(document, on, notes) for on in stored)
        notes.leave_out("Spans that cross from one page to the next", len(document.spans) - on_a_page)

    def _add(self, document: Document, on: PageRange, notes: Notes) -> int:
        """Returns how many of the document's spans lie on that page."""
        spans = [
            replace(span, start=span.start - on.start, end=span.end - on.start, relations=())
            for span in document.spans
            if on.start <= span.start and span.end <= on.end
        ]
        left_out = Counter[str]()
        asked_for = spans_asked_for(self._project, on, spans, left_out)
        if asked_for is None:
            notes.leave_out("Pages outside the project's part")
            return len(spans)
        notes.leave_out("Spans outside the project's part of their pages", len(spans) - len(asked_for))
        answer = PredictedPage([PredictedSpan(*span.place, span.score) for span in asked_for], document.page_label)
        if self._placed.setdefault(self._matcher.page_id(on.page), _Placed(on, answer)).answer != answer:
            notes.leave_out("Later predictions for the same page")
        return len(spans)


def _name_of(document: Document) -> str:
    place = [str(document.meta[key]) for key in ("book", "leaf", "page_index") if key in document.meta]
    return " ".join(place) or document.name or " ".join(document.text[:40].split())
