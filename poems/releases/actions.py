"""Making, discarding and withdrawing releases of poems."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction

from annotations.releases.records import discard_unfinished, free_name, withdraw_finished
from annotations.releases.storage import delete_file, store_file
from api_base.refusals import Refusal
from corpus.naming import lock_name
from jobs.actions import enqueue
from jobs.kinds import JobKind
from jobs.progress import ProgressCallback
from poems.export.corpus import PoetryCorpus, Publication
from poems.models import PoetryRelease
from poems.releases.writer import NO_POEMS, write_release


def request_release(corpus: PoetryCorpus, by: User, builder: JobKind) -> PoetryRelease:
    if not corpus.poems.exists():
        raise Refusal(NO_POEMS)
    collection = corpus.collection
    name = corpus.publication.name
    options = {"filters": corpus.filters, "site_url": corpus.site_url, "publication": asdict(corpus.publication)}
    with _locked(collection.pk):
        free_name(collection.poetry_releases.all(), name)
        release = collection.poetry_releases.create(name=name, options=options)
        release.job = enqueue(builder, f"poetry-releases:{collection.pk}", {"release": release.pk}, by=by)
        release.save()
        return release


def discard_release(release: PoetryRelease) -> None:
    with _locked(release.collection_id):
        discard_unfinished(release)


def withdraw_release(release: PoetryRelease) -> None:
    with _locked(release.collection_id):
        withdraw_finished(release)


def build_release(release: PoetryRelease, on_progress: ProgressCallback) -> None:
    options = release.options
    publication = Publication(**options["publication"])
    viewer = release.job.created_by if release.job else None
    corpus = PoetryCorpus(release.collection, options["filters"], options["site_url"], publication, viewer=viewer)
    with tempfile.TemporaryDirectory() as scratch:
        packed = Path(scratch, "release.zip")
        manifest = write_release(corpus, packed, on_progress)
        stored = store_file(packed, f"releases/poems/{release.collection_id}")
    with _locked(release.collection_id):
        PoetryRelease.objects.filter(pk=release.pk, sha256="").update(manifest=manifest, **stored)
        # It may have been discarded meanwhile, or finished by another attempt.
        if not PoetryRelease.objects.filter(file=stored["file"]).exists():
            delete_file(stored["file"])


@contextmanager
def _locked(collection_id: int) -> Iterator[None]:
    with transaction.atomic():
        lock_name(PoetryRelease, str(collection_id))
        yield
