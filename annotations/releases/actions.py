"""Making and withdrawing releases. A release holds the project as it was when asked for; a worker writes it later."""

import tempfile
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.files.storage import default_storage

from annotations.core.locking import locked, releases_under_way
from annotations.core.task_kind import kind_of
from annotations.models import LABELLED_WORK, Project, Release
from annotations.releases.gold_standard import GoldStandard
from annotations.releases.options import IIIF, ReleaseOptions
from annotations.releases.records import discard_unfinished, free_name, withdraw_finished
from annotations.releases.snapshot import AUTHORITY_LIST, ReleaseSnapshot, note_moment
from annotations.releases.splits import store_splits
from annotations.releases.storage import store_file
from annotations.releases.writer import ReleaseWriter
from api_base.refusals import Refusal
from jobs.actions import enqueue
from jobs.kinds import JobKind
from jobs.progress import ProgressCallback


def request_release(project: Project, by: User, name: str, options: ReleaseOptions, builder: JobKind) -> Release:
    if unfit := [each for each in options.formats if each not in kind_of(project).release.formats]:
        raise Refusal(
            f"A {project.kind} project cannot be released as {unfit[0]}. Every release has JSON Lines and Parquet."
        )
    if IIIF in options.formats and not options.iiif_address:
        raise Refusal(
            "IIIF files name each other by their full addresses. Give the address that the release will have."
        )
    with locked(project) as project:
        if not project.tasks.filter(LABELLED_WORK).exists():
            raise Refusal("Nothing has been labelled yet, so there is nothing to release.")
        free_name(project.releases.all(), name)
        moment = note_moment(project, options.pseudonyms)
        release = project.releases.create(name=name, options=asdict(options), moment=moment)
        release.job = enqueue(builder, project.job_subject, {"release": release.pk}, by=by)
        release.save()
        return release


def discard_release(release: Release) -> None:
    with locked(release.project):
        discard_unfinished(release)


def withdraw_release(release: Release) -> None:
    """Delete a release's file. Its name, checksum and splits stay, so that a citation can be checked."""
    with locked(release.project):
        # An evaluation may hold a copy of the gold. It needs these ids to record which answers its readers have seen.
        moment = {key: release.moment[key] for key in ("annotation", "gold")}
        withdraw_finished(release, moment=moment)


def store_splits_of_queued_releases(project: Project) -> None:
    """Call this before training, so that a release that was asked for first sets the splits."""
    for release in releases_under_way(project):
        _, gold = _gather(release)
        with locked(project):
            store_splits(project, gold.splits)


def build_release(release: Release, on_progress: ProgressCallback) -> None:
    if release.sha256:
        return
    on_progress(0, "Gathering the gold answers")
    snapshot, gold = _gather(release)
    if not gold.pages_by_book():
        raise Refusal("No page has a gold answer yet. Wait for the planned answers, or settle some disputes.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "files")
        folder.mkdir()
        packed = Path(scratch, "release.zip")
        manifest = ReleaseWriter(release, snapshot, gold, folder, on_progress).write(packed)
        finished = store_file(packed, f"releases/{release.project_id}") | {"manifest": manifest}
    # The file now holds the authority list, which is too large to load with every list of releases.
    finished["moment"] = {key: value for key, value in release.moment.items() if key != AUTHORITY_LIST}
    if not _finish(release, finished, gold.splits):
        build_release(release, on_progress)


def _gather(release: Release) -> tuple[ReleaseSnapshot, GoldStandard]:
    options = ReleaseOptions(**release.options)
    snapshot = ReleaseSnapshot.of_release(release, options.pseudonyms)
    gold = GoldStandard(snapshot, options)
    return replace(snapshot, held_out_books=gold.held_out_books()), gold


def _finish(release: Release, fields: dict[str, Any], splits: dict[str, str]) -> bool:
    """Record the file and store the splits. Returns False if one of the books has meanwhile got another split."""
    with locked(release.project) as project:
        stored = project.split_by_book()
        fits = all(stored.get(book, split) == split for book, split in splits.items())
        if fits and Release.objects.filter(pk=release.pk, sha256="").update(**fields):
            store_splits(project, splits)
        elif not project.releases.filter(file=fields["file"]).exists():
            default_storage.delete(fields["file"])
        return fits
