"""Making a backup while people work: the tables at one moment, and the files that they name."""

import base64
import json
import shutil
import zipfile
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone

from api_base.commands import site_files
from api_base.consistent_reads import consistent_read
from api_base.paging import in_id_order
from formats.errors import FormatError
from formats.outputs import whole_output
from labeling_site.backups.contents import FORMAT_VERSION, MANIFEST, STORED_FILES, is_in_use, stored_fields, tables
from labeling_site.backups.sequences import last_ids

_ROWS_AT_ONCE = 500
_PRIVATE = 0o600


class _FilesDeleted(Exception):
    """Files were deleted after the moment that the backup is of."""


def write_backup(path: Path, on_progress: Callable[[str], None]) -> dict[str, Any]:
    """Returns its manifest. The file appears only when it is whole."""
    _check_the_site()
    with whole_output(path, site_files()) as partial:
        partial.touch(mode=_PRIVATE)
        for tries_left in (2, 1, 0):
            try:
                manifest = _write(partial, on_progress, can_retry=tries_left > 0)
                break
            except _FilesDeleted:
                on_progress("a file was deleted meanwhile, so it starts again")
        if manifest["missing_files"] and not manifest["files"]:
            raise FormatError("it was not written: storage has none of the site's files. Are its settings the site's?")
        if path.is_file():
            with suppress(PermissionError):
                path.chmod(_PRIVATE)  # since the new file takes the old one's permissions
    return manifest


def _check_the_site() -> None:
    """A scheduled job that lacks the site's settings must not put an empty backup in place of a good one."""
    executor = MigrationExecutor(connection)
    if executor.loader.applied_migrations and executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise FormatError("it was not written: an earlier release last ran this site, so back it up with that one")
    if not executor.loader.applied_migrations or not is_in_use():
        raise FormatError("it was not written: there is no site here. Are SCANSION_DATA and DATABASE_URL the site's?")


def _write(path: Path, on_progress: Callable[[str], None], can_retry: bool) -> dict[str, Any]:
    manifest: dict[str, Any] = {"format_version": FORMAT_VERSION, "scansion": version("scansion"), "tables": {}}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with consistent_read():
            manifest["created_at"] = timezone.now().isoformat()
            manifest["migrations"] = MigrationLoader(None).graph.leaf_nodes()
            manifest["last_ids"] = last_ids(apps)
            names = {
                name: label
                for label, field in STORED_FILES.items()
                for name in apps.get_model(label)._default_manager.exclude(**{field: ""}).values_list(field, flat=True)
            }
            for label, model in tables(apps).items():
                on_progress(label)
                manifest["tables"][label] = _write_table(archive, label, model)
        missing = []
        for name in sorted(names):
            if not _copy(archive, name, on_progress):
                missing.append(name)
        if can_retry and not all(_is_still_referred_to(names[name], name) for name in missing):
            raise _FilesDeleted
        manifest |= {"files": len(names) - len(missing), "missing_files": missing}
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return manifest


def _is_still_referred_to(label: str, name: str) -> bool:
    """A missing file that a row still names was lost earlier, so trying again would not bring it back."""
    return bool(apps.get_model(label)._default_manager.filter(**{STORED_FILES[label]: name}).exists())


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _write_table(archive: zipfile.ZipFile, label: str, model: type[Model]) -> dict[str, Any]:
    columns = [field.attname for field in stored_fields(model)]
    rows = model._base_manager.values_list("pk", *columns)
    count = 0
    with archive.open(f"tables/{label}.jsonl", "w", force_zip64=True) as file:
        for some in in_id_order(rows, _ROWS_AT_ONCE):
            file.write("".join(json.dumps(row[1:], default=_as_text) + "\n" for row in some).encode())
            count += len(some)
    return {"columns": columns, "rows": count}


def _copy(archive: zipfile.ZipFile, name: str, on_progress: Callable[[str], None]) -> bool:
    on_progress(name)
    try:
        with (
            default_storage.open(name) as file,
            archive.open(zipfile.ZipInfo(f"files/{name}"), "w", force_zip64=True) as copy,
        ):
            shutil.copyfileobj(file, copy)
    except FileNotFoundError:
        return False
    return True
