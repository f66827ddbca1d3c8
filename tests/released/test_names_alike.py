"""The first release let SQLite hold names that differ only in the case of a letter beyond ASCII."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.site import Site

RELEASE = Path(__file__).parent / "0.1.0"
NAMES = ["Études", "études"]
# Each is given a pair of rows with those names.
TABLES = [
    "corpus.collection",
    "annotations.project",
    "annotations.batch",
    "annotations.release",
    "annotations.rankerrun",
]


def with_names_alike(source, target):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        files = {name: old.read(name) for name in old.namelist()}
        manifest = json.loads(files["manifest.json"])
        for table in TABLES:
            columns = manifest["tables"][table]["columns"]
            first = dict(zip(columns, json.loads(files[f"tables/{table}.jsonl"].splitlines()[0]), strict=True))
            for number, name in enumerate(NAMES, 901):
                row = first | {"id": number, "name": name}
                files[f"tables/{table}.jsonl"] += json.dumps(list(row.values())).encode() + b"\n"
        for name, content in files.items():
            new.writestr(name, content)
    return target


def names_in(site, table):
    return [name for (name,) in site.query(f"SELECT name FROM {table.replace('.', '_')} WHERE id > 900 ORDER BY id")]


def test_a_backup_that_has_them_is_restored_with_both(tmp_path):
    with Site(tmp_path, fresh=True) as site:
        restored = site.command("restore", with_names_alike(RELEASE / "backup.zip", tmp_path / "backup.zip"))
        assert restored.returncode == 0, restored.stderr
        assert {table: names_in(site, table) for table in TABLES} == dict.fromkeys(TABLES, NAMES)


@pytest.mark.stack("embedded")
def test_a_data_folder_that_has_them_opens_with_both(tmp_path):
    zipfile.ZipFile(RELEASE / "data.zip").extractall(tmp_path / "data")
    with closing(sqlite3.connect(tmp_path / "data/scansion.sqlite3")) as database, database:
        insert = "INSERT INTO corpus_collection (id, name, created_at) VALUES (?, ?, '2026-01-01')"
        database.executemany(insert, enumerate(NAMES, 901))
    with Site(tmp_path) as site:
        site.command("migrate").check_returncode()
        assert names_in(site, "corpus.collection") == NAMES
