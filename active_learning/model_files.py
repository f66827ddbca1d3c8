"""Downloading a trained model's file."""

from pathlib import PurePath

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404

from annotations.models import Project


def model_file(project: Project, number: int, stored: str) -> FileResponse:
    if not stored or not default_storage.exists(stored):
        raise Http404
    name = f"{project.file_stem}-model-{number}{PurePath(stored).suffix}"
    return FileResponse(default_storage.open(stored), as_attachment=True, filename=name)
