"""Writing a release's files, and packing them."""

import json
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import partial
from itertools import chain
from pathlib import Path

from annotations.agreement.export import report_fields
from annotations.agreement.report import AgreementReport, agreement_report
from annotations.authorities.csv_file import released_entity_lines
from annotations.core.kind_parts import AgreementOptions
from annotations.core.task_kind import kind_of
from annotations.guidelines.markdown_file import as_markdown
from annotations.models import Release
from annotations.releases.columns import (
    DECISION_COLUMNS,
    ENTITY_COLUMNS,
    NUMBER_COLUMNS,
    REPRINT_COLUMNS,
    SAMPLING_COLUMNS,
)
from annotations.releases.data_card import data_card
from annotations.releases.gold_standard import GoldStandard, LeftOut
from annotations.releases.manifest import Manifest, describe_release
from annotations.releases.options import ReleaseOptions
from annotations.releases.packing import files_in, pack
from annotations.releases.snapshot import ReleaseSnapshot
from api_base.refusals import Refusal
from corpus.models import Book, Page
from corpus.page_images import page_jpeg
from formats.datasets import write_table
from formats.errors import Busy, FormatError
from jobs.progress import ProgressCallback
from measures.splits import SPLITS

_TRIES_WHILE_BUSY = 120
_SECONDS_BETWEEN_TRIES = 5


class ReleaseWriter:
    def __init__(
        self,
        release: Release,
        snapshot: ReleaseSnapshot,
        gold: GoldStandard,
        folder: Path,
        on_progress: ProgressCallback,
    ) -> None:
        self._release = release
        self._snapshot = snapshot
        self._gold = gold
        self._folder = folder
        self._on_progress = on_progress
        self._options = ReleaseOptions(**release.options)
        self._kind = kind_of(snapshot.project)

    def write(self, target: Path) -> Manifest:
        self._on_progress(0.1, "Writing the gold answers")
        for split in SPLITS:
            write_table(self._gold.rows(split), self._gold.columns(), self._folder / "gold" / split)
        item_columns = dict.fromkeys(self._kind.items.columns, str)
        sampling_columns = SAMPLING_COLUMNS | item_columns | NUMBER_COLUMNS
        write_table(self._gold.sampling_rows(), sampling_columns, self._folder / "sampling")
        write_table(self._gold.decision_rows(), DECISION_COLUMNS | item_columns, self._folder / "decisions")
        reprints = write_table(self._gold.reprints_across(), REPRINT_COLUMNS, self._folder / "reprints")
        self._write_authority_list()
        images = list(self._images())  # before the kind's own files, which may need their sizes
        self._on_progress(0.6, "Writing each annotator's answers")
        self._write_answers()
        notes = self._write_other_files()
        self._on_progress(0.8, "Measuring agreement")
        report = self._agreement()
        self._put("agreement.json", json.dumps(report_fields(report), indent=2))
        self._write_guidelines()

        manifest = describe_release(self._release, self._snapshot, self._gold)
        manifest |= {"agreement": asdict(report.overall), "notes": notes, "reprints_across_splits": reprints}
        manifest |= self._statistics()
        self._put("manifest.json", json.dumps(manifest, indent=2, ensure_ascii=False))
        files = {path.name for path in self._folder.iterdir()}
        agreement = self._kind.agreement(self._snapshot, AgreementOptions())
        self._put("README.md", data_card(self._kind, manifest, report, agreement, files))
        pack(target, chain(files_in(self._folder), images), self._release.created_at.date())
        return manifest

    def _statistics(self) -> Manifest:
        gold_files = {split: self._folder / "gold" / f"{split}.jsonl" for split in SPLITS}
        found = self._kind.release.statistics({split: path for split, path in gold_files.items() if path.exists()})
        return {"statistics": {split: asdict(each) for split, each in found.items()}} if found else {}

    def _write_authority_list(self) -> None:
        entities = self._snapshot.authority_list
        rows = ({"link": link} | vars(entity) for link, entity in entities.items())
        write_table(rows, ENTITY_COLUMNS, self._folder / "authority")
        if entities:
            (self._folder / "authority.csv").write_bytes(b"".join(released_entity_lines(entities)))

    def _write_guidelines(self) -> None:
        snapshot = self._snapshot
        for guidelines in snapshot.project.guidelines.filter(version__lte=self._release.moment["guidelines"]):
            markdown = as_markdown(guidelines, snapshot.labels, snapshot.attributes, snapshot.relation_labels)
            for name in (f"guidelines/version-{guidelines.version}.md", "guidelines.md"):
                self._put(name, markdown)

    def _write_other_files(self) -> list[str]:
        """Write the files that only this kind has. Returns notes on what they could not hold."""
        unfinished = self._gold.draws_left_out(LeftOut.UNFINISHED, LeftOut.SENT_BACK)
        finished = replace(self._snapshot, without_draws=unfinished)
        return self._kind.release.write_other_files(self._snapshot, finished, self._folder, self._options)

    def _agreement(self) -> AgreementReport:
        """Measure agreement, with imported texts named as they are in the release's other files."""
        snapshot = self._snapshot
        report = agreement_report(snapshot)
        imported = Book.objects.filter(collection__name__in=snapshot.imported_collections).select_related("collection")
        names = {str(book): snapshot.text_name(book.collection.name, str(book)) for book in imported}
        for book in report.books:
            book.name = names.get(book.name, book.name)
        return report

    def _put(self, name: str, text: str) -> None:
        (self._folder / name).parent.mkdir(exist_ok=True)
        (self._folder / name).write_text(text.rstrip() + "\n", encoding="utf-8", newline="\n")

    def _write_answers(self) -> None:
        snapshot = self._snapshot
        revised = snapshot.answers().filter(after_feedback=True).values("task")
        before_feedback = snapshot.blind_answers().filter(task__in=revised)
        self._kind.release.write_answers(snapshot, snapshot.answers(), self._folder / "annotations")
        self._kind.release.write_answers(snapshot, before_feedback, self._folder / "before-feedback")

    def _images(self) -> Iterator[tuple[str, Path]]:
        total = len(self._gold.images)
        for done, (name, page_id) in enumerate(self._gold.images.items()):
            page = Page.objects.select_related("book").get(pk=page_id)
            report = partial(self._on_progress, 0.2 + 0.4 * done / total, f"Adding image {done + 1:,} of {total:,}")
            try:
                path = self._jpeg(page, report)
            except (FormatError, OSError) as error:
                cause = error.cause if isinstance(error, FormatError) else error.strerror
                raise Refusal(f"The scan of {page.book}, leaf {page.leaf}, could not be had: {cause}.") from error
            yield name, path

    def _jpeg(self, page: Page, report_progress: Callable[[], None]) -> Path:
        """Wait while the scan's server is busy. Reporting before each try lets the job be cancelled."""
        for _ in range(_TRIES_WHILE_BUSY - 1):
            report_progress()
            try:
                return page_jpeg(page, self._options.images)
            except Busy:
                time.sleep(_SECONDS_BETWEEN_TRIES)
        report_progress()
        return page_jpeg(page, self._options.images)
