"""Sending a finished release of any sort, and its data card."""

from django.http import FileResponse
from django.utils.text import slugify

from annotations.guidelines.reading import as_html
from annotations.releases.models import BaseRelease
from annotations.releases.storage import open_release, verified_file


def release_download(release: BaseRelease, owner_name: str) -> FileResponse:
    name = slugify(f"{owner_name} {release.name}".replace(".", "-")) or "release"
    file = verified_file(release).open("rb")
    return FileResponse(file, as_attachment=True, filename=f"{name}.zip", headers={"ETag": f'"{release.sha256}"'})


def card_html(release: BaseRelease) -> str:
    with open_release(release) as archive:
        card = archive.read("README.md").decode()
    _front_matter, text = card.split("\n---\n", 1)
    return as_html(text)
