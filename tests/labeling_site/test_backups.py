import json
import zipfile

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from formats.errors import FormatError
from labeling_site.backups import writing
from labeling_site.backups.contents import stored_fields, tables
from labeling_site.backups.restoring import restore_backup
from tests.support.site import Site
from tests.support.storage import stored_names
from tests.support.team import Member


def contents(path):
    with zipfile.ZipFile(path) as archive:
        rows = {
            name: list(map(json.loads, archive.open(name))) for name in archive.namelist() if name.startswith("tables/")
        }
        return rows | {name: archive.read(name) for name in archive.namelist() if name.startswith("files/")}


def last_ids_in(path):
    return json.loads(zipfile.ZipFile(path).read("manifest.json"))["last_ids"]


def test_a_site_comes_back_whole_on_sqlite_from_whichever_stack_made_it(world, tmp_path):
    """The world itself is restored onto this stack; test_released restores SQLite's onto it."""
    made = tmp_path / "made.zip"
    call_command("backup", made)
    site = Site(tmp_path, fresh=True, hosted=False)
    before = contents(made)
    assert "pages 16" in site.command("restore", made).stdout
    again = tmp_path / "again.zip"
    site.command("backup", again).check_returncode()
    assert contents(again) == before
    assert last_ids_in(again) == last_ids_in(made)
    with pytest.raises(CommandError, match="has people or books already"):
        call_command("restore", made)

    made_again = {name for name in stored_names() if name.endswith(".npy")}
    assert {name.removeprefix("files/") for name in before if name.startswith("files/")} == stored_names() - made_again
    for label, model in tables(apps).items():
        assert [len(row) for row in before[f"tables/{label}.jsonl"]] == [
            len(stored_fields(model))
        ] * model._base_manager.count()


def test_a_file_deleted_meanwhile_starts_it_again_and_one_long_lost_is_named(world, tmp_path):
    scans = sorted(name for name in stored_names() if name.startswith("scans/"))
    default_storage.delete(scans[0])
    steps = []

    def delete_the_evaluation_once(step):
        if step.startswith("evaluations/") and not any(each.startswith("evaluations/") for each in steps):
            Member.named("admin").send("delete", f"evaluations/{world.ids['evaluation_id']}/")
        steps.append(step)

    manifest = writing.write_backup(tmp_path / "site.zip", delete_the_evaluation_once)
    assert (manifest["missing_files"], manifest["tables"]["evaluation.source"]["rows"]) == (scans[:1], 0)


def test_what_is_no_backup_or_a_newer_one_is_refused(database, tmp_path):
    path = tmp_path / "site.zip"
    path.write_text("no")
    with pytest.raises(CommandError, match="there is no site here"):
        call_command("backup", path)
    assert path.read_text() == "no"
    with pytest.raises(CommandError, match="not a backup"):
        call_command("restore", path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "manifest.json",
            json.dumps({"format_version": 1, "scansion": "9", "tables": {}, "migrations": [["jobs", "9999"]]}),
        )
    with pytest.raises(FormatError, match="newer than this one"):
        restore_backup(path, print)
