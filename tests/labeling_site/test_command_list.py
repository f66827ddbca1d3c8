"""`scansion --help` finds the commands by itself."""

import os
import subprocess
import sys

from django.core.management import get_commands

from labeling_site import command_list
from labeling_site.own_apps import OWN_APPS
from tests.support.files import write

NEW_COMMAND = """
import a_library_that_is_slow_to_import

class Command(BaseCommand):
    help = "Count the feet of each line. Spondees count too."
"""


def listed(usage):
    rows = [line.split(maxsplit=1) for line in usage.splitlines() if line.startswith("  ") and line[2] != " "]
    return {name: "".join(summary) for name, *summary in rows}


def imported_by(folder, *arguments):
    """Run `scansion`, and return the packages that it imported."""
    command = [sys.executable, "-X", "importtime", "-m", "labeling_site", *arguments]
    environment = os.environ | {"SCANSION_DATA": str(folder / "data")}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}


def test_every_command_of_our_apps_is_listed_with_a_summary():
    summaries = listed(command_list.usage())
    assert set(summaries) == {name for name, app in get_commands().items() if app in OWN_APPS}
    assert all(summaries.values())


def test_a_new_command_file_is_listed_without_being_imported(tmp_path, monkeypatch):
    commands = {"count_feet.py": NEW_COMMAND, "_shared.py": ""}
    write(tmp_path, {"metre/__init__.py": ""})
    write(tmp_path / "metre/management/commands", commands)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(command_list, "OWN_APPS", [*OWN_APPS, "metre"])
    summaries = listed(command_list.usage())
    assert summaries["count_feet"] == "Count the feet of each line."
    assert "_shared" not in summaries


def test_help_and_find_poetry_need_neither_django_nor_a_data_folder(tmp_path):
    write(tmp_path, {"book.txt": "A page."})
    for arguments in (["--help"], ["find_poetry", tmp_path / "book.txt", "--out", tmp_path / "out.jsonl"]):
        packages = imported_by(tmp_path, *arguments)
        assert "labeling_site" in packages
        assert not packages & {"django", "torch"}
    assert not (tmp_path / "data").exists()
