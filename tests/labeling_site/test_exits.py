"""Whatever stops a command, it ends in at most one line."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from labeling_site import environment
from tests.support import files
from tests.support.services import wait_until

SCANSION = [sys.executable, "-m", "labeling_site"]
ROW = json.dumps({"text": "Émile ran", "spans": [{"start": 0, "end": 5, "label": "PÉR"}]})


@pytest.fixture
def start(tmp_path):
    def start_command(*arguments, stdout=subprocess.PIPE, **variables):
        own = {"SCANSION_DATA": str(tmp_path / "data"), "SCANSION_SECRET_KEY": ""}
        options = {"cwd": tmp_path, "env": os.environ | own | variables, "encoding": "utf-8"}
        return subprocess.Popen([*SCANSION, *arguments], stdout=stdout, stderr=subprocess.PIPE, **options)

    files.write(tmp_path, {"in.jsonl": ROW})
    return start_command


def ending(running):
    complaint = running.communicate()[1]
    return running.returncode, complaint


def test_ctrl_c_in_restore(start, tmp_path):
    os.mkfifo(tmp_path / "site.zip")  # opening it waits for a writer, and none comes
    running = start("restore", "site.zip")
    wait_until((tmp_path / "data/secret_key").exists, "it has started")
    running.send_signal(signal.SIGINT)
    assert ending(running) == (130, "Stopped.\n")


@pytest.mark.parametrize("arguments", ["--help", "convert in.jsonl /dev/stdout --to conll"])
def test_a_closed_pipe(start, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    running = start(*arguments.split(), stdout=writing)
    os.close(writing)
    assert ending(running) == (141, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_standard_output(start):
    with Path("/dev/full").open("w") as full:
        running = start("convert", "in.jsonl", "out.conll", stdout=full, PYTHONUNBUFFERED="")
    assert ending(running) == (1, "Standard output: No space left on device\n")


def test_an_ascii_locale(start, tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    files.write(tmp_path, {"named.jsonl": json.dumps(json.loads(ROW) | {"name": "Émile"})})
    assert ending(start("convert", "named.jsonl", "brat", "--to", "brat", **ascii_only)) == (0, "")
    assert (tmp_path / "brat/Émile.txt").read_text(encoding="utf-8") == "Émile ran"


def test_an_output_that_cannot_show_a_letter(start, tmp_path):
    files.write(tmp_path, {"Zoë.jsonl": ROW, "third.jsonl": ROW})
    running = start("agreement", "in.jsonl", "Zoë.jsonl", "third.jsonl", PYTHONIOENCODING="ascii")
    assert "Zo\\xeb.jsonl" in running.communicate()[0]
    assert running.returncode == 0


@pytest.mark.parametrize("arguments", ["backup site.zip", "export_labels 1 --out a.csv", "changepassword someone"])
def test_a_damaged_database_file(start, tmp_path, arguments):
    files.write(tmp_path, {"data/scansion.sqlite3": "This is no database. " * 100})
    status, complaint = ending(start(*arguments.split()))
    assert (status, complaint.count("\n")) == (1, 1)
    assert "The database file is damaged" in complaint


def test_a_malformed_setting(start):
    running = start("convert", "in.jsonl", "out.conll", SCANSION_JOB_SILENCE_SECONDS="soon")
    assert ending(running) == (1, "SCANSION_JOB_SILENCE_SECONDS: 'soon' must be a whole number from 1 to 1000000\n")


@pytest.mark.parametrize(
    ("read", "typed"),
    [
        (environment.database, "nonsense"),
        (environment.database, "postgres://user:hidden@127.0.0.1:port/name"),
        (environment.database, "mysql://user:hidden@127.0.0.1/name"),
        (environment.redis_url, "127.0.0.1:6379"),
        (environment.redis_url, "redis://:hidden@127.0.0.1:port"),
        (environment.redis_url, "redis://127.0.0.1/first"),
        (environment.redis_url, "rediss://127.0.0.1?ssl_cert_reqs=perhaps"),
        (environment.web_address, "example.org"),
        (environment.web_address, "http://[::1"),
        (environment.web_address, "http://example.org:port"),
        (environment.bucket, "bucket"),
    ],
)
def test_a_malformed_address_is_named_without_its_password(monkeypatch, read, typed):
    monkeypatch.setenv("THE_SETTING", typed)
    with pytest.raises(SystemExit, match=r"^THE_SETTING: ") as refusal:
        read("THE_SETTING")
    assert "hidden" not in str(refusal.value)
