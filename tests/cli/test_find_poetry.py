import json
import os
import signal
import subprocess
import sys

import pytest
from django.core.management import call_command

from formats.resumable import ResumableFile
from tests.support import files
from tests.support.poems import FERRY, PROSE, QUOTED_LINES, QUOTING, set_in
from tests.support.services import wait_until

PAGES = (PROSE, QUOTING, set_in(FERRY))
VERSE = [[], QUOTED_LINES, list(range(8))]
COMMAND = [sys.executable, "-m", "labeling_site", "find_poetry"]


def find(folder, *arguments):
    done = subprocess.run(
        [*COMMAND, "books", "--out", "out.jsonl", *arguments], cwd=folder, capture_output=True, text=True, check=False
    )
    out = folder / "out.jsonl"
    return done, list(map(json.loads, out.read_text().splitlines())) if out.exists() else None


@pytest.mark.parametrize("workers", "12")
def test_every_format_gives_the_same_lines(tmp_path, workers):
    books = {
        "a_djvu.xml": files.djvu(*PAGES, leaves=[4, 5, 9]),
        "b.hocr": files.hocr(*PAGES),
        "c_abbyy.xml": files.abbyy(*PAGES),
    }
    books |= {f"d/p{n}.xml": files.alto(page) for n, page in enumerate(PAGES, 1)} | {"e.txt": "\f".join(PAGES)}
    books |= {f"f/p{n}.txt": page for n, page in enumerate(PAGES, 1)}
    files.write(tmp_path / "books", books)
    done, rows = find(tmp_path, "--workers", workers, "--json")
    assert json.loads(done.stdout) == {"books": 6, "pages": 18, "poetry": 12}
    assert [row["verse_lines"] for row in rows] == VERSE * 6
    assert [list(row) for row in rows] == [["book", "leaf", "score", "poetry", "verse_lines"]] * 18
    assert [(row["book"], row["leaf"], row["poetry"]) for row in rows[:3]] == [
        ("a", 4, False),
        ("a", 5, True),
        ("a", 9, True),
    ]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["books", "out.jsonl"]


def test_it_also_runs_as_a_django_command(tmp_path):
    files.write(tmp_path / "books", {"a_djvu.xml": files.djvu(*PAGES)})
    call_command("find_poetry", tmp_path / "books", "--out", tmp_path / "called.jsonl")
    find(tmp_path)
    assert (tmp_path / "called.jsonl").read_text() == (tmp_path / "out.jsonl").read_text()


def test_a_broken_book_is_named_and_the_others_are_scored(tmp_path):
    bad = {"a_djvu.xml": files.djvu(*PAGES)[:-300], "b_djvu.xml": files.djvu(PROSE, "x").replace('"100,', '"x,')}
    files.write(tmp_path / "books", bad | {"c_djvu.xml": files.djvu(*PAGES)})
    done, rows = find(tmp_path)
    assert (done.returncode, len(rows)) == (1, 3)
    first, second = done.stderr.splitlines()
    assert first.startswith("books/a_djvu.xml: line ")
    assert second == "books/b_djvu.xml: line 5: coords holds 'x', which is no coordinate"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--model", "books/a.txt"], "books/a.txt: it is not a poetry finder's model"),
        (["--model", "none.npz"], "none.npz: No such file"),
        (["--out", "books/a.txt"], "books/a.txt: it is one of the files to read"),
        (["--out", "no/out"], "no/out: No such file"),
    ],
)
def test_bad_arguments_get_one_line_and_nothing_is_written(tmp_path, arguments, cause):
    files.write(tmp_path / "books", {"a.txt": FERRY})
    done, rows = find(tmp_path, *arguments)
    assert done.returncode == 1
    assert rows is None
    [message] = done.stderr.splitlines()
    assert message.startswith(cause)
    assert (tmp_path / "books/a.txt").read_text() == FERRY


def test_a_killed_run_resumes_to_the_same_file_and_leaves_no_worker(tmp_path):
    files.write(tmp_path / "books", {f"b{n}_djvu.xml": files.djvu(*PAGES * 40) for n in range(60)})
    journal = tmp_path / "out.jsonl.progress"
    running = subprocess.Popen(
        [*COMMAND, "books", "--out", "out.jsonl", "--workers", "2"], cwd=tmp_path, stdout=subprocess.PIPE
    )
    wait_until(lambda: journal.exists() and journal.stat().st_size, "a book is done")
    os.kill(running.pid, signal.SIGKILL)
    running.communicate(timeout=30)  # the pipe closes only when the workers have gone too
    done, resumed = find(tmp_path)
    assert "Resuming after" in done.stderr
    assert resumed == find(tmp_path)[1]


def test_only_whole_parts_that_are_still_wanted_are_kept(tmp_path):
    out = ResumableFile(tmp_path / "out", "abc")
    for key in "abc":
        out.add(key, key.encode() * 2)
    out.__exit__(KeyboardInterrupt)
    (tmp_path / "out").write_bytes(b"aabbc")
    for wanted, kept in (("abc", b"aabb"), ("ac", b"aa")):
        ResumableFile(tmp_path / "out", wanted).__exit__(KeyboardInterrupt)
        assert (tmp_path / "out").read_bytes() == kept
