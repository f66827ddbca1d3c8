"""Files sent by the browser, one request each. They wait in storage, so a worker needs no shared disk."""

import hashlib
import io
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path, PurePosixPath
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.utils import timezone
from rest_framework.request import Request

from api_base.refusals import Conflict, Refusal
from corpus.models import UploadedFile
from corpus.storage import on_disk
from formats.folder_trees import TOO_DEEP, free_path, is_too_deep, make_folders

_ABANDONED_AFTER = timedelta(days=7)
_LONGEST_NAME_BYTES = 255
_MOST_BYTES_IN_MEMORY = 2**22


def body_of(request: Request) -> IO[bytes]:
    """Return the request's body, after checking its length.

    Not every WSGI server checks it, and Django reads a body of no stated length as empty.
    """
    length = request.META.get("CONTENT_LENGTH", "")
    if length == "" and "Transfer-Encoding" in request.headers:
        raise Refusal("Send the file with a Content-Length.")
    if int(length or 0) > settings.MAX_UPLOAD_BYTES:
        raise Refusal(f"The file is larger than the limit of {settings.MAX_UPLOAD_BYTES // 2**30} GB.")
    return request.stream or io.BytesIO()


def receive_file(upload: uuid.UUID, path: str, content: IO[bytes]) -> None:
    """The same file may be sent again, as after a lost reply. Another file under its path is refused."""
    parts = PurePosixPath(path.replace("\\", "/")).parts
    if not parts or parts[0].startswith("/") or ".." in parts:
        raise Refusal("The path must be relative, and stay inside the upload.")
    if any(len(part.encode()) > _LONGEST_NAME_BYTES for part in parts):
        raise Refusal(f"A file or folder name may have at most {_LONGEST_NAME_BYTES} bytes.")
    if is_too_deep(PurePosixPath(*parts)):
        raise Refusal(f"{TOO_DEEP.capitalize()}.")
    path = "/".join(parts)
    earlier = UploadedFile.objects.filter(upload=upload, path=path).first()
    # The body is copied first, since remote storage needs a file that it can seek in.
    with tempfile.SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY, dir=str(settings.CACHE_DIR)) as copy:
        shutil.copyfileobj(content, copy)
        if not earlier:
            name = default_storage.save(f"uploads/{uuid.uuid5(upload, path).hex}", File(copy))
            UploadedFile.objects.update_or_create(upload=upload, path=path, defaults={"stored_name": name})
        elif not _has_same_content(copy, earlier.stored_name):
            raise Conflict("The upload has a different file of that name. Put each in a folder of its own.")


def _has_same_content(file: tempfile.SpooledTemporaryFile[bytes], stored_name: str) -> bool:
    file.seek(0)
    with on_disk(stored_name) as path, path.open("rb") as stored:
        return hashlib.file_digest(file, "sha256").digest() == hashlib.file_digest(stored, "sha256").digest()


@contextmanager
def upload_on_disk(upload: str | None) -> Iterator[Path]:
    """A scratch folder, with the upload's files in its subfolder `upload`."""
    for stale in settings.CACHE_DIR.glob("import-*"):  # left by a process that was killed
        if stale.stat().st_mtime < (timezone.now() - _ABANDONED_AFTER).timestamp():
            shutil.rmtree(stale, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=settings.CACHE_DIR, prefix="import-") as scratch:
        files = UploadedFile.objects.filter(upload=upload) if upload else ()
        stored_names = {Path(scratch, "upload", file.path): file.stored_name for file in files}
        make_folders(stored_names)
        for target, stored_name in stored_names.items():
            with default_storage.open(stored_name) as source, free_path(target).open("wb") as copy:
                shutil.copyfileobj(source, copy)
        yield Path(scratch)


def discard_abandoned_uploads() -> None:
    """Discard the files that were uploaded long ago and never imported."""
    _discard(UploadedFile.objects.filter(created_at__lt=timezone.now() - _ABANDONED_AFTER))


def discard_upload(upload: str | None) -> None:
    if upload:
        _discard(UploadedFile.objects.filter(upload=upload))


def _discard(files: QuerySet[UploadedFile]) -> None:
    for name in files.values_list("stored_name", flat=True):
        default_storage.delete(name)
    files.delete()
