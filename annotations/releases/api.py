"""Making, listing, downloading, comparing and withdrawing releases."""

import re
from dataclasses import dataclass
from datetime import datetime

from django.http import FileResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.encoding import iri_to_uri
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.blindness.feedback import note_download, note_release_seen
from annotations.blindness.hidden_results import refuse_if_part_is_hidden, refuse_if_poems_are_hidden
from annotations.core.access import MANAGERS, READERS, project_for, role_and_project
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import all_kinds
from annotations.guidelines.api import Rendered
from annotations.models import Release
from annotations.releases.actions import discard_release, request_release, withdraw_release
from annotations.releases.comparison import Comparison, compare_releases
from annotations.releases.gold_standard import GoldStandard
from annotations.releases.job_kinds import make_release
from annotations.releases.options import IIIF, ReleaseOptions
from annotations.releases.present_gold import gold_lines
from annotations.releases.replies import card_html, release_download
from annotations.releases.splits import USUAL_SHARE
from api_base.views import FileView, checked, download, endpoint, reply, share_field, signed_in
from jobs.replies import JobInfo, job_infos
from measures.splits import SPLITS

_FORMATS = list(dict.fromkeys(name for kind in all_kinds() for name in kind.release.formats))
_FOLDER_ADDRESS = re.compile(r"https?://[^/@?#]+(/[^?#]*)?")


class GoldQuery(serializers.Serializer):
    singles = serializers.BooleanField(
        default=True, help_text="Include pages that were planned for only one annotator."
    )
    unfinished = serializers.BooleanField(
        default=False, help_text="Include pages that still wait for another annotator. Only an admin may ask for this."
    )
    keep_reprints = serializers.BooleanField(
        default=False,
        help_text="Keep dev and test pages whose poem is also on a training page. Only an admin may ask for this.",
    )


class SplitQuery(GoldQuery):
    dev_share = share_field(
        0.5, default=USUAL_SHARE, help_text="The share of pages for dev. Books that already have a split keep it."
    )
    test_share = share_field(0.5, default=USUAL_SHARE, help_text="The share of pages for test.")


class ReleaseFields(serializers.Serializer):
    name = serializers.CharField(max_length=80)
    description = serializers.CharField(
        max_length=20_000, allow_blank=True, default="", help_text="Text for the data card, in Markdown."
    )
    licence = serializers.CharField(max_length=200, allow_blank=True, default="")


class NewRelease(SplitQuery, ReleaseFields):
    pseudonyms = serializers.BooleanField(
        default=True,
        help_text="Replace names with pseudonyms, and leave out comments, notes and times of day. "
        "Only an admin may turn this off.",
    )
    images = serializers.ChoiceField(
        ["screen", "full"], allow_blank=True, default="", help_text="Include each page's scan, at this size."
    )
    formats = serializers.ListField(
        child=serializers.ChoiceField(_FORMATS),
        default=list,
        help_text="Further formats for a span or transcription project, besides JSON Lines and Parquet.",
    )
    iiif_address = serializers.URLField(
        max_length=500,
        allow_blank=True,
        default="",
        help_text="For the format iiif: the address that the release's folder will have on the web.",
    )

    def validate_iiif_address(self, address: str) -> str:
        if address and not _FOLDER_ADDRESS.fullmatch(address):
            raise serializers.ValidationError("Give a folder's address, such as https://example.org/poems/v1.")
        return iri_to_uri(address).rstrip("/")


@dataclass
class SplitSize:
    split: str
    books: int
    pages: int


@dataclass
class ReleasePreview:
    splits: list[SplitSize]
    left_out: dict[str, int]  # answered pages, by reason


@dataclass
class ReleaseSummary:
    sha256: str
    size: int
    pages: dict[str, int]  # by split
    left_out: dict[str, int]
    kappa: float | None
    guidelines_version: int | None
    pseudonyms: bool
    reprints_across_splits: int  # gold pages


@dataclass
class ReleaseInfo:
    id: int
    name: str
    created_at: datetime
    job: JobInfo
    summary: ReleaseSummary | None  # once it is finished, and until it is withdrawn
    sha256: str  # empty until it is finished; kept if it is withdrawn
    withdrawn_at: datetime | None


def _summary(release: Release) -> ReleaseSummary:
    manifest = release.manifest
    return ReleaseSummary(
        sha256=release.sha256,
        size=release.size,
        pages={split: counts["pages"] for split, counts in manifest["splits"].items()},
        left_out=manifest["left_out"],
        kappa=manifest["agreement"]["scores"]["cohen"]["value"],
        guidelines_version=manifest["guidelines_version"],
        pseudonyms=manifest["options"]["pseudonyms"],
        reprints_across_splits=manifest["reprints_across_splits"],
    )


def _infos(releases: list[Release]) -> list[ReleaseInfo]:
    jobs = job_infos(release.job for release in releases if release.job)
    return [
        ReleaseInfo(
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


def _finished(request: Request, project_id: int, release_id: int) -> Release:
    return get_object_or_404(project_for(request, project_id, READERS).releases.exclude(sha256=""), pk=release_id)


def _preview(request: Request, project_id: int) -> ReleasePreview:
    project = project_for(request, project_id, READERS)
    options = ReleaseOptions(**checked(SplitQuery, request.query_params.dict()))
    gold = GoldStandard(Snapshot.of(project), options)
    books = {split: gold.pages_by_book(split) for split in SPLITS}
    sizes = [SplitSize(split, len(pages), pages.total()) for split, pages in books.items()]
    return ReleasePreview(sizes, gold.outcomes(in_gold=False))


class ReleasesView(APIView):
    @endpoint(ReleaseInfo, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """List the project's releases, newest first."""
        releases = project_for(request, project_id, READERS).releases
        return reply(_infos(list(releases.select_related("job").defer("moment").order_by("-pk"))))

    @endpoint(ReleaseInfo, body=NewRelease, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Start a release of the project as it is now. The reply has the job that writes it."""
        project = project_for(request, project_id, READERS)
        fields = checked(NewRelease, request.data)
        name = fields.pop("name")
        fields["formats"] = list(dict.fromkeys(fields["formats"]))
        options = ReleaseOptions(**fields)
        role, _ = role_and_project(signed_in(request), project_id)
        if options.needs_an_admin and role not in MANAGERS:
            raise PermissionDenied(
                "Only an admin may release names and comments, unfinished pages, or reprints in dev and test."
            )
        release = request_release(project, signed_in(request), name, options, make_release)
        return reply(_infos([release])[0], status=202)


class SplitsView(APIView):
    @endpoint(SplitSize, query=SplitQuery, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """Count the books and pages in each split, as a release made now would have them."""
        return reply(_preview(request, project_id).splits)


class PreviewView(APIView):
    @endpoint(ReleasePreview, query=SplitQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """Preview a release: its splits, and how many pages it would leave out for each reason."""
        return reply(_preview(request, project_id))


class GoldView(FileView):
    @extend_schema(parameters=[GoldQuery], responses={(200, "application/octet-stream"): bytes})
    def get(self, request: Request, project_id: int) -> StreamingHttpResponse:
        """Download the gold rows that a release made now would have, as JSON Lines. No release is made.

        This counts as feedback: whatever you answer to those pages afterwards is left out of agreement.
        """
        user = signed_in(request)
        project = project_for(request, project_id, READERS)
        options = ReleaseOptions(**checked(GoldQuery, request.query_params.dict()))
        role, _ = role_and_project(user, project_id)
        if options.needs_an_admin and role not in MANAGERS:
            raise PermissionDenied("Only an admin may ask for unfinished pages, or for reprints in dev and test.")
        refuse_if_part_is_hidden(project, user)
        snapshot = Snapshot.of(project)
        note_download(snapshot, user)
        return download(gold_lines(snapshot, options), f"{project.file_stem}-gold.jsonl")


class ReleaseView(APIView):
    @endpoint()
    def delete(self, request: Request, project_id: int, release_id: int) -> Response:
        """Discard a release that has failed, or is not yet finished."""
        discard_release(get_object_or_404(project_for(request, project_id, READERS).releases, pk=release_id))
        return reply()


class WithdrawView(APIView):
    @endpoint()
    def post(self, request: Request, project_id: int, release_id: int) -> Response:
        """Delete a finished release's file. This cannot be undone. Its name and checksum stay listed."""
        withdraw_release(get_object_or_404(project_for(request, project_id, MANAGERS).releases, pk=release_id))
        return reply()


class DownloadView(FileView):
    @extend_schema(responses={(200, "application/zip"): bytes})
    def get(self, request: Request, project_id: int, release_id: int) -> FileResponse:
        """Download a release's ZIP. The file is checked against its checksum before it is sent."""
        release = _finished(request, project_id, release_id)
        if IIIF in release.options.get("formats", ()):
            refuse_if_poems_are_hidden(release.project, signed_in(request), "This release's IIIF files")
        response = release_download(release, release.project.name)
        note_release_seen(release, signed_in(request))
        return response


class CardView(APIView):
    @endpoint(Rendered)
    def get(self, request: Request, project_id: int, release_id: int) -> Response:
        """Get a release's data card, as HTML."""
        return reply(Rendered(card_html(_finished(request, project_id, release_id))))


class CompareView(APIView):
    @endpoint(Comparison)
    def get(self, request: Request, project_id: int, release_id: int, other_id: int) -> Response:
        """Compare the gold of two releases: what the other has lost, gained and changed against this one."""
        before = _finished(request, project_id, release_id)
        after = _finished(request, project_id, other_id)
        comparison = compare_releases(before, after)
        for release in (before, after):
            note_release_seen(release, signed_in(request))
        return reply(comparison)


routes = [
    path("gold.jsonl", GoldView.as_view()),
    path("releases/", ReleasesView.as_view()),
    path("releases/splits/", SplitsView.as_view()),
    path("releases/preview/", PreviewView.as_view()),
    path("releases/<int:release_id>/", ReleaseView.as_view()),
    path("releases/<int:release_id>/withdraw/", WithdrawView.as_view()),
    path("releases/<int:release_id>/download/", DownloadView.as_view()),
    path("releases/<int:release_id>/card/", CardView.as_view()),
    path("releases/<int:release_id>/compare/<int:other_id>/", CompareView.as_view()),
]
