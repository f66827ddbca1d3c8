"""Writing a release's files, and packing them."""

import hashlib
import json
import time
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

from annotations.models import Kind, Release
from annotations.releasing.card import data_card
from annotations.releasing.gold import (
    CANDIDATE_COLUMNS,
    DECISION_COLUMNS,
    GOLD_COLUMNS,
    REPRINT_COLUMNS,
    SAMPLING_COLUMNS,
    GoldStandard,
)
from annotations.releasing.options import ReleaseOptions
from annotations.reports import export, span_export
from annotations.reports.agreement import agreement_report
from annotations.reports.dashboard import seconds_per_page
from annotations.reports.guidelines import as_markdown
from annotations.reports.judging_export import judging_files
from annotations.reports.snapshot import Snapshot
from api_base.refusals import Refusal
from corpus.archive import Busy
from corpus.models import Page
from corpus.page_images import page_jpeg
from formats.annotated import FORMATS, native
from formats.annotated.documents import Document, Reading, Writing
from formats.annotated.files import write_documents
from formats.datasets import write_table
from formats.errors import FormatError
from jobs.running import Listener
from measures.splits import SPLITS

FORMAT_VERSION = 1
_TRIES_WHILE_BUSY = 120  # five seconds apart


class Bundle:
    def __init__(self, release: Release, snapshot: Snapshot, gold: GoldStandard, folder: Path, tell: Listener) -> None:
        self._release, self._snapshot, self._gold, self._folder, self._tell = release, snapshot, gold, folder, tell
        self._options = ReleaseOptions(**release.options)
        self._kind = snapshot.project.kind

    def write(self, target: Path) -> dict[str, Any]:
        """Returns the manifest."""
        self._tell(0.1, "Writing the gold answers")
        pages = {
            split: write_table(self._gold.rows(split), GOLD_COLUMNS[self._kind], self._folder / "gold" / split)
            for split in SPLITS
        }
        candidate = CANDIDATE_COLUMNS.get(self._kind, {})
        write_table(self._gold.sampling_rows(), SAMPLING_COLUMNS | candidate, self._folder / "sampling")
        write_table(self._gold.decision_rows(), DECISION_COLUMNS | candidate, self._folder / "decisions")
        reprints = write_table(self._gold.reprints_across(), REPRINT_COLUMNS, self._folder / "reprints")
        self._tell(0.3, "Writing each annotator's answers")
        self._write_answers()
        for name, chunks in judging_files(self._snapshot).items():
            self._put(name, b"".join(chunks).decode())
        notes = [note for name in self._options.formats for note in self._write_format(name)]
        self._tell(0.5, "Measuring agreement")
        report = agreement_report(self._snapshot)
        self._put("agreement.json", json.dumps(asdict(report), indent=2))
        for guidelines in self._snapshot.project.guidelines.filter(version__lte=self._release.moment["guidelines"]):
            for name in (f"guidelines/version-{guidelines.version}.md", "guidelines.md"):
                self._put(name, as_markdown(guidelines))

        manifest = self._manifest(pages) | {"agreement": asdict(report.overall), "notes": notes}
        manifest |= {"reprints_across_splits": reprints, "books_not_searched_for_reprints": self._unsearched()}
        self._put("manifest.json", json.dumps(manifest, indent=2, ensure_ascii=False))
        self._put("README.md", data_card(manifest, report, {path.name for path in self._folder.iterdir()}))
        self._pack(target)
        return manifest

    def _unsearched(self) -> int:
        books = self._snapshot.project.draws.exclude(book__finding__clustered=True).values_list(
            "book__identifier", flat=True
        )
        return len(self._gold.pages_by_book().keys() & books)

    def _put(self, name: str, text: str) -> None:
        (self._folder / name).parent.mkdir(exist_ok=True)
        (self._folder / name).write_text(text.rstrip() + "\n", encoding="utf-8", newline="\n")

    def _write_answers(self) -> None:
        snapshot = self._snapshot
        revised = snapshot.answers().filter(after_feedback=True).values("task")
        sets = {"annotations": snapshot.answers(), "before-feedback": snapshot.blind_answers().filter(task__in=revised)}
        for name, answers in sets.items():
            if self._kind != Kind.SPAN:
                rows = chain.from_iterable(export.label_rows(snapshot, answers))
                write_table(rows, export.column_types(self._kind), self._folder / name)
            elif answers.exists():
                for suffix in ("jsonl", "parquet"):
                    path = self._folder / f"{name}.{suffix}"
                    write_documents(span_export.documents(snapshot, answers), path, suffix, Writing())

    def _write_format(self, name: str) -> list[str]:
        """Returns what the format could not hold."""
        format_name, writing = name.removesuffix("-flat"), Writing(flatten=name.endswith("-flat"))
        (self._folder / name).mkdir()
        for rows in sorted((self._folder / "gold").glob("*.jsonl")):
            path = self._folder / name / (rows.stem + ("" if format_name == "brat" else FORMATS[format_name].suffix))
            write_documents(map(_named, native.read_jsonl(rows, Reading())), path, format_name, writing)
        people = self._folder / name / "annotations"
        span_export.write_by_annotator_and_book(self._snapshot, people, format_name, writing.flatten)
        return [f"{name}: {note}" for note in writing.notes]

    def _manifest(self, pages: dict[str, int]) -> dict[str, Any]:
        snapshot, gold, project = self._snapshot, self._gold, self._snapshot.project
        books = Counter(gold.splits[book] for book in gold.pages_by_book())
        times = seconds_per_page(project, project.tasks.filter(pk__in=snapshot.answers().values("task")))
        answers = Counter(snapshot.answers().values_list("task__annotator", "task__annotator__username"))
        people = {
            snapshot.name_of(name): {"answers": count, "seconds_per_page": (spent := times.get(user)) and asdict(spent)}
            for (user, name), count in answers.items()
        }
        sampled = [row for row in gold.sampling_rows() if row["in_gold"]]
        return {
            "format_version": FORMAT_VERSION,
            "name": self._release.name,
            "project": project.name,
            "kind": project.kind,
            "seed": project.seed,
            "created_at": self._release.created_at.isoformat("T", "seconds"),
            "options": self._release.options,
            "guidelines_version": self._release.moment["guidelines"] or None,
            "labels": [
                {key: getattr(label, key) for key in ("id", "name", "description", "positive", "region")}
                for label in snapshot.labels.values()
                if not label.merged_into_id
            ],
            "splits": {
                split: {"books": books[split], "pages": pages[split], "labels": dict(gold.label_counts[split])}
                for split in SPLITS
            },
            "methods": gold.outcomes(in_gold=True),
            "left_out": gold.outcomes(in_gold=False),
            "strategies": dict(Counter(row["strategy"] for row in sampled)),
            "random_sample": sum(row["random_sample"] for row in sampled),
            "runs": dict((project.source_project or project).runs.values_list("name", "depth")),
            "images": len(gold.images),
            "people": dict(sorted(people.items())),
            "seconds_per_page": (spent := times[None]) and asdict(spent),
        }

    def _pack(self, target: Path) -> None:
        written = sorted((path.relative_to(self._folder).as_posix(), path) for path in self._folder.rglob("*"))
        sums = []
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, path in chain(((name, path) for name, path in written if path.is_file()), self._images()):
                archive.write(path, name, zipfile.ZIP_STORED if name.endswith(".jpg") else None)
                sums.append(f"{sha256_of(path)}  {name}\n")
            archive.writestr("SHA256SUMS", "".join(sums))

    def _images(self) -> Iterator[tuple[str, Path]]:
        for done, (name, page_id) in enumerate(self._gold.images.items()):
            page, progress = Page.objects.select_related("book").get(pk=page_id), done / len(self._gold.images)
            for tries_left in reversed(range(_TRIES_WHILE_BUSY)):
                self._tell(0.6 + 0.4 * progress, f"Adding image {done + 1:,} of {len(self._gold.images):,}")
                try:
                    yield name, page_jpeg(page, self._options.images)
                    break
                except (FormatError, OSError) as error:
                    if not (isinstance(error, Busy) and tries_left):
                        cause = error.cause if isinstance(error, FormatError) else error.strerror
                        raise Refusal(
                            f"The scan of {page.book}, leaf {page.leaf}, could not be had: {cause}."
                        ) from error
                    time.sleep(5)


def _named(document: Document) -> Document:
    document.name = f"{document.meta['book']}-{document.meta['leaf']}"
    return document


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
