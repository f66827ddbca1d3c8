"""Filling an empty site from a backup, of this release or an earlier one."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model, UniqueConstraint
from more_itertools import chunked

from api_base.commands import prepare_data_folder
from formats.errors import FormatError
from labeling_site.backups.contents import FORMAT_VERSION, MANIFEST, is_in_use, stored_fields, tables
from labeling_site.backups.sequences import set_last_ids

_WRITTEN_AS_TEXT = ("BinaryField", "DateField", "DateTimeField", "UUIDField")
_ROWS_AT_ONCE = 1000


def restore_backup(path: Path, on_progress: Callable[[str], None]) -> dict[str, Any]:
    """Returns its manifest. If it fails, the site has no rows, and it can be run again."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST)) if MANIFEST in archive.namelist() else {}
            if "tables" not in manifest:
                raise FormatError("it is not a backup of a Scansion site")
            models = _empty_tables(manifest)
            files = [name for name in archive.namelist() if name.startswith("files/")]
            for name in files:
                on_progress(name)
                with archive.open(name) as file:
                    default_storage.save(name.removeprefix("files/"), File(file))
            _drop_caseless_name_indexes(models)
            _fill(archive, manifest, models, on_progress)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise FormatError(f"it is damaged, or is not a backup ({error})") from error
    prepare_data_folder()
    return dict(manifest)


def _empty_tables(manifest: dict[str, Any]) -> dict[str, type[Model]]:
    """Make the tables as they were when the backup was made. Later migrations run once they are filled."""
    executor = MigrationExecutor(connection)
    targets = [(app, name) for app, name in manifest["migrations"]]
    graph = executor.loader.graph
    if manifest["format_version"] > FORMAT_VERSION or not all(target in graph.nodes for target in targets):
        raise FormatError(f"it was made by Scansion {manifest['scansion']}, which is newer than this one")
    if is_in_use():
        raise FormatError("this site has people or books already; restore into a new data folder or database")
    in_backup = {migration for target in targets for migration in graph.forwards_plan(target)}
    if executor.loader.applied_migrations.keys() - in_backup:
        raise FormatError("it is of an earlier release, so it needs a database in which this one has never run")
    executor.migrate(targets)
    return tables(executor.loader.project_state(targets).apps)


def _drop_caseless_name_indexes(models: dict[str, type[Model]]) -> None:
    """SQLite let in names, such as Études and études, that PostgreSQL takes as one. Migrations replace the indexes."""
    if connection.vendor != "postgresql":
        return
    kept = [constraint for model in apps.get_models() for constraint in model._meta.constraints]
    replaced = [each for model in models.values() for each in model._meta.constraints if each not in kept]
    with connection.cursor() as cursor:
        for constraint in replaced:
            if isinstance(constraint, UniqueConstraint) and constraint.contains_expressions:
                cursor.execute(f"DROP INDEX IF EXISTS {connection.ops.quote_name(constraint.name)}")


@transaction.atomic
def _fill(
    archive: zipfile.ZipFile,
    manifest: dict[str, Any],
    models: dict[str, type[Model]],
    on_progress: Callable[[str], None],
) -> None:
    models["annotations.invitation"]._base_manager.all().delete()  # the link that `serve` made for a first admin
    for label, table in manifest["tables"].items():
        on_progress(label)
        with archive.open(f"tables/{label}.jsonl") as file:
            _fill_table(models[label], table["columns"], file)
    set_last_ids(manifest["last_ids"])


def _fill_table(model: type[Model], columns: list[str], lines: Iterable[bytes]) -> None:
    text_fields = [field for field in stored_fields(model) if field.get_internal_type() in _WRITTEN_AS_TEXT]

    def read(line: bytes) -> Model:
        values = dict(zip(columns, json.loads(line), strict=True))
        for field in text_fields:
            if field.attname in values:
                values[field.attname] = field.to_python(values[field.attname])
        return model(**values)

    for rows in chunked(map(read, lines), _ROWS_AT_ONCE):
        model._base_manager.bulk_create(rows)
