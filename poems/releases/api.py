"""Making, listing, downloading and withdrawing releases of a collection's poems."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import User
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core.access import MANAGERS
from annotations.guidelines.api import Rendered
from annotations.models import Membership
from annotations.releases.api import ReleaseFields
from annotations.releases.replies import card_html, release_download
from api_base.views import FileView, checked, endpoint, public_link, reply, signed_in
from corpus.models import Collection
from jobs.replies import JobInfo, job_infos
from poems.access import searchable_collection
from poems.export.api import requested_corpus
from poems.export.corpus import CorpusCounts, PoetryCorpus, Publication
from poems.filters import PoemFilter
from poems.models import PoetryRelease
from poems.releases.actions import discard_release, request_release, withdraw_release
from poems.releases.job_kinds import make_poetry_release


class NewPoetryRelease(ReleaseFields):
    filters = PoemFilter(required=False, help_text="The filters of the list of poems. Without any, all are released.")
    pseudonyms = serializers.BooleanField(
        default=True,
        help_text="Replace the names of those who corrected poems with pseudonyms. Only an admin may turn this off.",
    )


@dataclass
class CorpusSummary:
    selection: str  # how the poems are chosen, in words
    counts: CorpusCounts


@dataclass
class PoetryReleaseSummary:
    corpus: CorpusSummary
    size: int
    pseudonyms: bool


@dataclass
class PoetryReleaseInfo:
    id: int
    name: str
    created_at: datetime
    job: JobInfo
    summary: PoetryReleaseSummary | None  # once it is finished, and until it is withdrawn
    sha256: str  # empty until it is finished; kept if it is withdrawn
    withdrawn_at: datetime | None


@dataclass
class PoetryReleases:
    releases: list[PoetryReleaseInfo]
    is_admin: bool  # whether you may withdraw a release, or make one with people's names


def _is_admin(user: User, collection: Collection) -> bool:
    """A site admin, or an admin of a project that uses the collection."""
    managing = Membership.objects.filter(user=user, active=True, role__in=MANAGERS, project__collections=collection)
    return user.is_superuser or managing.exists()


def _summary(release: PoetryRelease) -> PoetryReleaseSummary:
    manifest = release.manifest
    corpus = CorpusSummary(manifest["selection"], CorpusCounts(**manifest["counts"]))
    return PoetryReleaseSummary(corpus, release.size, manifest["pseudonyms"])


def _infos(releases: list[PoetryRelease]) -> list[PoetryReleaseInfo]:
    jobs = job_infos(release.job for release in releases if release.job)
    return [
        PoetryReleaseInfo(
            id=release.pk,
            name=release.name,
            created_at=release.created_at,
            job=job,
            summary=_summary(release) if release.file else None,
            sha256=release.sha256,
            withdrawn_at=release.withdrawn_at,
        )
        for release, job in zip(releases, jobs, strict=True)
    ]


def _release(request: Request, collection_id: int, release_id: int) -> PoetryRelease:
    return get_object_or_404(searchable_collection(request, collection_id).poetry_releases, pk=release_id)


def _finished(request: Request, collection_id: int, release_id: int) -> PoetryRelease:
    releases = searchable_collection(request, collection_id).poetry_releases
    return get_object_or_404(releases.exclude(sha256=""), pk=release_id)


class PoetryReleasesView(APIView):
    @endpoint(PoetryReleases)
    def get(self, request: Request, collection_id: int) -> Response:
        """List the releases of a collection's poems, newest first."""
        collection = searchable_collection(request, collection_id)
        releases = list(collection.poetry_releases.select_related("job").order_by("-pk"))
        return reply(PoetryReleases(_infos(releases), _is_admin(signed_in(request), collection)))

    @endpoint(PoetryReleaseInfo, body=NewPoetryRelease, status=202)
    def post(self, request: Request, collection_id: int) -> Response:
        """Start a release of the poems that pass the filters. It holds them as they are when its job begins."""
        collection = searchable_collection(request, collection_id)
        fields = checked(NewPoetryRelease, request.data)
        filters = dict(fields.pop("filters", {}))
        publication = Publication(**fields)
        if not publication.pseudonyms and not _is_admin(signed_in(request), collection):
            raise PermissionDenied("Only an admin may release people's names.")
        corpus = PoetryCorpus(collection, filters, public_link(request, ""), publication, viewer=signed_in(request))
        release = request_release(corpus, signed_in(request), make_poetry_release)
        return reply(_infos([release])[0], status=202)


class PoetryPreviewView(APIView):
    @endpoint(CorpusSummary, query=PoemFilter)
    def get(self, request: Request, collection_id: int) -> Response:
        """Count the books, pages, poems and works that a release or an export with these filters would hold now."""
        corpus = requested_corpus(request, collection_id)
        return reply(CorpusSummary(corpus.selection(), corpus.counts()))


class PoetryReleaseView(APIView):
    @endpoint()
    def delete(self, request: Request, collection_id: int, poetry_release_id: int) -> Response:
        """Discard a release of poems that has failed, or is not yet finished."""
        discard_release(_release(request, collection_id, poetry_release_id))
        return reply()


class PoetryWithdrawView(APIView):
    @endpoint()
    def post(self, request: Request, collection_id: int, poetry_release_id: int) -> Response:
        """Delete the file of a release of poems. This cannot be undone. Its name and checksum stay listed."""
        release = _release(request, collection_id, poetry_release_id)
        if not _is_admin(signed_in(request), release.collection):
            raise PermissionDenied("Only an admin may withdraw a release.")
        withdraw_release(release)
        return reply()


class PoetryDownloadView(FileView):
    @extend_schema(responses={(200, "application/zip"): bytes})
    def get(self, request: Request, collection_id: int, poetry_release_id: int) -> FileResponse:
        """Download a release of poems as a ZIP. The file is checked against its checksum before it is sent."""
        release = _finished(request, collection_id, poetry_release_id)
        return release_download(release, f"{release.collection.name} poems")


class PoetryCardView(APIView):
    @endpoint(Rendered)
    def get(self, request: Request, collection_id: int, poetry_release_id: int) -> Response:
        """Get the data card of a release of poems, as HTML."""
        return reply(Rendered(card_html(_finished(request, collection_id, poetry_release_id))))


_RELEASES = "collections/<int:collection_id>/releases/"
_RELEASE = _RELEASES + "<int:poetry_release_id>/"

routes = [
    path(_RELEASES, PoetryReleasesView.as_view()),
    path(_RELEASES + "preview/", PoetryPreviewView.as_view()),
    path(_RELEASE, PoetryReleaseView.as_view()),
    path(_RELEASE + "withdraw/", PoetryWithdrawView.as_view()),
    path(_RELEASE + "download/", PoetryDownloadView.as_view()),
    path(_RELEASE + "card/", PoetryCardView.as_view()),
]
