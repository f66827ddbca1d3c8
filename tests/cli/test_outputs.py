"""A command that fails or is stopped leaves its old output, and none destroys its own input."""

import io
import json
import signal
import subprocess
import sys
import zipfile

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command

from poems.export.files import EXPORTS
from task_kinds.page_labels.kind import PageLabels
from tests.support import files
from tests.support.poems import FERRY, PROSE, set_in
from tests.support.services import wait_until
from tests.support.team import Team

SCANSION = [sys.executable, "-m", "labeling_site"]
TWO_COLUMNS = "John\tB-PER\tB-ORG\nran\tO\tO\n"
ROW = json.dumps({"text": "John ran", "spans": [{"start": 0, "end": 4, "label": "PER"}]}) + "\n"


def run(*arguments):
    call_command(*map(str, arguments), stdout=io.StringIO(), stderr=io.StringIO())


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def interrupted(*_):
    yield b"half of it"
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    "arguments",
    [
        "convert a.conll a.conll --column 1",
        "convert a.conll . --to conll --column 1",
        "convert brat/b.ann brat/b.txt --to jsonl",
        "convert brat brat --to brat --map PER=LOC",
        "train_finder books --labels lines.csv --out lines.csv",
        "train_finder books --labels lines.csv --out books/c.txt",
    ],
)
def test_no_command_writes_over_its_input(tmp_path, monkeypatch, arguments):
    given = {"a.conll": TWO_COLUMNS, "brat/b.txt": "John ran", "brat/b.ann": "T1\tPER 0 4\tJohn\n"}
    given |= {"books/c.txt": FERRY, "lines.csv": "book,leaf,line,role\n"}
    monkeypatch.chdir(files.write(tmp_path, given))
    before = contents(tmp_path)
    with pytest.raises(CommandError, match="would overwrite the input"):
        run(*arguments.split())
    assert contents(tmp_path) == before


def test_no_command_writes_over_the_site(admin):
    Team(admin, pages=1, name="Genres")
    key = settings.DATA_DIR / "secret_key"
    before = key.read_bytes()
    for arguments in (["backup", key], ["export_labels", "Genres", "--export", "labels.csv", "--out", key]):
        with pytest.raises(CommandError, match="would overwrite the input"):
            run(*arguments)
    assert key.read_bytes() == before


def test_a_folder_is_not_begun_if_one_of_its_files_is_refused(tmp_path):
    rows = "".join(json.dumps({"id": name, "name": name, "text": name, "spans": []}) + "\n" for name in "ab")
    files.write(tmp_path, {"in.jsonl": rows, "out/b.txt": "Someone's notes"})
    before = contents(tmp_path)
    with pytest.raises(CommandError, match=r"would overwrite b\.txt"):
        run("convert", tmp_path / "in.jsonl", tmp_path / "out", "--to", "brat")
    assert contents(tmp_path) == before


def test_an_interrupted_export_leaves_the_old_file(admin, tmp_path, monkeypatch):
    Team(admin, pages=1, name="Genres")
    files.write(tmp_path, {"old.jsonl": "old"})
    monkeypatch.setitem(PageLabels.exports, "labels.jsonl", interrupted)
    monkeypatch.setitem(EXPORTS, "poems.jsonl", interrupted)
    for arguments in (["export_labels", "Genres"], ["export_poems", "Books"]):
        with pytest.raises(KeyboardInterrupt):
            run(*arguments, "--out", tmp_path / "old.jsonl")
        assert contents(tmp_path) == {"old.jsonl": b"old"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_convert_stopped_as_it_writes_says_so_and_leaves_the_old_file(tmp_path, stop):
    files.write(tmp_path, {"in.jsonl": ROW * 40_000, "out.conll": "old"})
    running = subprocess.Popen([*SCANSION, "convert", "in.jsonl", "out.conll"], cwd=tmp_path, stderr=subprocess.PIPE)
    wait_until(lambda: any(tmp_path.glob(".*.partial")) or running.poll() is not None, "it has begun to write")
    running.send_signal(stop)
    assert (running.communicate()[1], running.returncode) == (b"Stopped.\n", 128 + stop)
    assert sorted(contents(tmp_path)) == ["in.jsonl", "out.conll"]
    assert (tmp_path / "out.conll").read_text() == "old"


def test_convert_to_standard_output_keeps_its_summary_out_of_the_data(tmp_path, capfd):
    files.write(tmp_path, {"in.jsonl": ROW})
    call_command("convert", str(tmp_path / "in.jsonl"), "/dev/stdout", "--to", "conll")
    assert capfd.readouterr() == ("John\tB-PER\nran\tO\n\n", "Documents 1, spans 1, left out 0.\n")


def test_find_poetry_keeps_the_old_file_until_it_has_finished(tmp_path):
    files.write(tmp_path, {f"books/b{n}_djvu.xml": files.djvu(*[PROSE, set_in(FERRY)] * 40) for n in range(30)})
    files.write(tmp_path, {"out.jsonl": "old"})
    journal = tmp_path / "out.jsonl.progress"
    command = [*SCANSION, "find_poetry", "books", "--out", "out.jsonl", "--workers", "1"]
    running = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE)
    wait_until(lambda: journal.exists() and journal.stat().st_size, "a book is done")
    running.send_signal(signal.SIGINT)
    assert running.communicate()[1] == b"Stopped. The same command goes on from here.\n"
    assert (tmp_path / "out.jsonl").read_text() == "old"


def test_find_poetry_does_not_write_over_the_zip_that_it_reads(tmp_path):
    with zipfile.ZipFile(tmp_path / "books.zip", "w") as archive:
        archive.writestr("a.txt", FERRY)
    before = contents(tmp_path)
    command = [*SCANSION, "find_poetry", "books.zip", "--out", "books.zip"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).returncode == 1
    assert contents(tmp_path) == before
