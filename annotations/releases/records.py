"""Naming, discarding and withdrawing a release of any sort. The caller holds the lock of whatever owns it."""

from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from annotations.releases.models import BaseRelease
from annotations.releases.storage import delete_file
from api_base.refusals import Conflict
from corpus.naming import is_taken, named
from jobs.actions import cancel


def free_name(releases: QuerySet[Any], name: str) -> None:
    """A release that failed gives up its name. Any other keeps it, and the name is refused."""
    named(releases, name).filter(sha256="", job__finished_at__isnull=False).delete()
    if is_taken(releases, name):
        raise Conflict("Another release has that name, and a release never changes. Choose a new one.")


def discard_unfinished(release: BaseRelease) -> None:
    deleted, _ = _row(release).filter(sha256="").delete()
    if not deleted:
        raise Conflict("A finished release stays listed, since others may cite it. An admin can withdraw it.")
    if release.job:
        cancel(release.job)


def withdraw_finished(release: BaseRelease, **other_changes: Any) -> None:
    """Delete a release's file. Its name and checksum stay, so that a citation can be checked."""
    release.refresh_from_db()
    if not release.sha256:
        raise Conflict("The release is not finished, so there is nothing to withdraw. Cancel it instead.")
    if release.withdrawn_at:
        return
    _row(release).update(withdrawn_at=timezone.now(), file="", size=0, manifest={}, options={}, **other_changes)
    delete_file(release.file)  # if this fails, the release stays, and can be withdrawn again


def _row(release: BaseRelease) -> QuerySet[BaseRelease]:
    return type(release)._default_manager.filter(pk=release.pk)
