"""Making, listing, downloading and comparing releases."""

import zipfile
from dataclasses import dataclass
from datetime import datetime

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.text import slugify
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.access import READERS, project_for
from annotations.actions.releases import discard_release, preview_splits, request_release
from annotations.api.guidelines import Rendered
from annotations.job_kinds import make_release
from annotations.models import Release
from annotations.releasing.comparing import Comparison, compare_releases
from annotations.releasing.options import OTHER_FORMATS, ReleaseOptions
from annotations.reports.guidelines import as_html
from api_base.views import FileView, checked, endpoint, reply, share_field, signed_in
from corpus.storage import local_path
from jobs.replies import JobInfo, job_infos


class SplitQuery(serializers.Serializer):
    singles = serializers.BooleanField(default=True, help_text="A page with one answer is gold.")
    dev_share = share_field(0.5, default=0.1, help_text="For books that no earlier release has.")
    test_share = share_field(0.5, default=0.1)


class NewRelease(SplitQuery):
    name = serializers.CharField(max_length=80)
    description = serializers.CharField(max_length=20_000, allow_blank=True, default="", help_text="Markdown.")
    licence = serializers.CharField(max_length=200, allow_blank=True, default="")
    pseudonyms = serializers.BooleanField(default=False, help_text="Also leaves out comments and notes.")
    images = serializers.ChoiceField(["screen", "full"], allow_blank=True, default="")
    formats = serializers.ListField(child=serializers.ChoiceField(OTHER_FORMATS), default=list, help_text="For spans.")


@dataclass
class SplitSize:
    split: str
    books: int
    pages: int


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
    summary: ReleaseSummary | None  # once it is finished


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
        ReleaseInfo(release.pk, release.name, release.created_at, job, _summary(release) if release.file else None)
        for release, job in zip(releases, jobs, strict=True)
    ]


def _finished(request: Request, project_id: int, release_id: int) -> Release:
    return get_object_or_404(project_for(request, project_id, READERS).releases.exclude(file=""), pk=release_id)


class ReleasesView(APIView):
    @endpoint(ReleaseInfo, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """The newest first."""
        releases = project_for(request, project_id, READERS).releases
        return reply(_infos(list(releases.select_related("job").order_by("-pk"))))

    @endpoint(ReleaseInfo, body=NewRelease, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """It holds the project as it is now. A worker writes it."""
        project, fields = project_for(request, project_id, READERS), checked(NewRelease, request.data)
        name, fields["formats"] = fields.pop("name"), list(dict.fromkeys(fields["formats"]))
        release = request_release(project, signed_in(request), name, ReleaseOptions(**fields), make_release)
        return reply(_infos([release])[0], status=202)


class SplitsView(APIView):
    @endpoint(SplitSize, query=SplitQuery, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """As a release would now make them."""
        project, query = project_for(request, project_id, READERS), checked(SplitQuery, request.query_params.dict())
        books = preview_splits(project, ReleaseOptions(**query))
        return reply([SplitSize(split, len(sizes), sum(sizes)) for split, sizes in books.items()])


class ReleaseView(APIView):
    @endpoint()
    def delete(self, request: Request, project_id: int, release_id: int) -> Response:
        """Only one that has failed, or is not yet finished."""
        discard_release(get_object_or_404(project_for(request, project_id, READERS).releases, pk=release_id))
        return reply()


class DownloadView(FileView):
    @extend_schema(responses={(200, "application/zip"): bytes})
    def get(self, request: Request, project_id: int, release_id: int) -> FileResponse:
        """A release's ZIP, which never changes."""
        release = _finished(request, project_id, release_id)
        name = slugify(f"{release.project.name} {release.name}".replace(".", "-")) or "release"
        file = local_path(release.file).open("rb")
        return FileResponse(file, as_attachment=True, filename=f"{name}.zip", headers={"ETag": f'"{release.sha256}"'})


class CardView(APIView):
    @endpoint(Rendered)
    def get(self, request: Request, project_id: int, release_id: int) -> Response:
        """A release's data card, as HTML."""
        with zipfile.ZipFile(local_path(_finished(request, project_id, release_id).file)) as archive:
            card = archive.read("README.md").decode()
        return reply(Rendered(as_html(card.split("\n---\n", 1)[1])))


class CompareView(APIView):
    @endpoint(Comparison)
    def get(self, request: Request, project_id: int, release_id: int, other_id: int) -> Response:
        """What the other release's gold has lost and gained against this one's."""
        return reply(compare_releases(*(_finished(request, project_id, each) for each in (release_id, other_id))))


routes = [
    path("releases/", ReleasesView.as_view()),
    path("releases/splits/", SplitsView.as_view()),
    path("releases/<int:release_id>/", ReleaseView.as_view()),
    path("releases/<int:release_id>/download/", DownloadView.as_view()),
    path("releases/<int:release_id>/card/", CardView.as_view()),
    path("releases/<int:release_id>/compare/<int:other_id>/", CompareView.as_view()),
]
