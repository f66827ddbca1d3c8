"""Freezing a release: its moment is fixed when it is asked for, and a worker then writes its file."""

import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage

from annotations.actions.locking import locked
from annotations.actions.splits import proposed_splits, store_splits
from annotations.models import VOTES, Kind, Project, Release
from annotations.releasing.bundle import Bundle, sha256_of
from annotations.releasing.gold import GoldStandard
from annotations.releasing.options import ReleaseOptions
from annotations.reports.snapshot import Snapshot
from api_base.refusals import Conflict, Refusal
from corpus.naming import is_taken, named
from jobs.actions import cancel, enqueue
from jobs.kinds import JobKind
from jobs.running import Listener
from measures.splits import SPLITS


def request_release(project: Project, by: User, name: str, options: ReleaseOptions, builder: JobKind) -> Release:
    if options.formats and project.kind != Kind.SPAN:
        raise Refusal("Labels are released as JSON Lines, Parquet and CSV; the other formats are for spans.")
    with locked(project) as project:
        if not project.tasks.filter(VOTES).exists():
            raise Refusal("Nothing has been labelled yet, so there is nothing to release.")
        named(project.releases.all(), name).filter(sha256="", job__finished_at__isnull=False).delete()
        if is_taken(project.releases.all(), name):
            raise Conflict("Another release has that name, and a release never changes. Choose a new one.")
        now = Snapshot.of(project)
        moment = {"annotation": now.last_annotation, "gold": now.last_gold, "guidelines": project.guidelines_version}
        release = project.releases.create(name=name, options=asdict(options), moment=moment)
        release.job = enqueue(builder, project.job_subject, {"release": release.pk}, by=by)
        release.save()
        return release


def preview_splits(project: Project, options: ReleaseOptions) -> dict[str, list[int]]:
    """The gold pages of each book, by the split that a release would now put it in."""
    sizes = GoldStandard(Snapshot.of(project), options.singles, with_images=False).pages_by_book()
    splits = proposed_splits(project, sizes, options.dev_share, options.test_share)
    return {split: [size for book, size in sizes.items() if splits[book] == split] for split in SPLITS}


def discard_release(release: Release) -> None:
    with locked(release.project):
        if not Release.objects.filter(pk=release.pk, file="").delete()[0]:
            raise Conflict("A finished release is kept for good, since others may cite it.")
        if release.job:
            cancel(release.job)


def build_release(release: Release, on_progress: Listener) -> None:
    project, options, moment = release.project, ReleaseOptions(**release.options), release.moment
    snapshot = Snapshot(project, moment["annotation"], moment["gold"], project.labels.in_bulk(), options.pseudonyms)
    on_progress(0, "Gathering the gold answers")
    gold = GoldStandard(snapshot, options.singles, bool(options.images))
    if not (sizes := gold.pages_by_book()):
        raise Refusal("No page has a gold answer yet. Settle some disputes, or take in pages with one annotator.")
    gold.splits = proposed_splits(project, sizes, options.dev_share, options.test_share)
    with tempfile.TemporaryDirectory() as scratch:
        folder, packed = Path(scratch, "files"), Path(scratch, "release.zip")
        folder.mkdir()
        manifest = Bundle(release, snapshot, gold, folder, on_progress).write(packed)
        digest = sha256_of(packed)
        with packed.open("rb") as file:  # named by its content, so that a second attempt cannot overwrite it
            name = default_storage.save(f"releases/{project.pk}/{digest}.zip", File(file))
        finished = {"file": name, "sha256": digest, "size": packed.stat().st_size, "manifest": manifest}
    if not _finish(release, finished, gold.splits):
        build_release(release, on_progress)


def _finish(release: Release, fields: dict[str, Any], splits: dict[str, str]) -> bool:
    """Only now are its splits fixed. False if another release has meanwhile put one of its books elsewhere."""
    with locked(release.project) as project:
        fixed = dict(project.splits.values_list("book", "split"))
        fits = all(fixed.get(book, split) == split for book, split in splits.items())
        if fits and Release.objects.filter(pk=release.pk, file="").update(**fields):
            store_splits(project, splits)
        elif not project.releases.filter(file=fields["file"]).exists():
            default_storage.delete(fields["file"])
        return fits
