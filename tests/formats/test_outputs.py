"""Outputs appear whole or not at all, and never in place of an input."""

import os
import signal
import stat
import threading
from pathlib import Path

import pytest

from formats.errors import FormatError
from formats.outputs import Outputs, whole_output


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_text() for path in folder.rglob("*")}


def write(path, text, inputs=(), **options):
    with whole_output(path, inputs, **options) as staged:
        staged.write_text(text)


def test_an_interruption_leaves_what_was_there(tmp_path):
    (tmp_path / "old.txt").write_text("old")

    def interrupted():
        with Outputs() as outputs:
            outputs.stage(tmp_path / "old.txt").write_text("half")
            outputs.stage(tmp_path / "new/deep/file.txt", parents=True).write_text("half")
            assert (tmp_path / "old.txt").read_text() == "old"
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert contents(tmp_path) == {"old.txt": "old"}


def test_ctrl_c_among_the_moves_waits_for_the_last(tmp_path, monkeypatch):
    replace = Path.replace

    def replace_and_interrupt(staged, target):
        replace(staged, target)
        signal.raise_signal(signal.SIGINT)

    def write_both():
        with Outputs() as outputs:
            for name in "ab":
                outputs.stage(tmp_path / name).write_text("new")

    monkeypatch.setattr(Path, "replace", replace_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_both()
    assert contents(tmp_path) == {"a": "new", "b": "new"}


def test_a_folder_keeps_its_other_files(tmp_path):
    for names in ("ab", "bc"):
        with whole_output(tmp_path / "out") as staged:
            staged.mkdir(exist_ok=True)
            for name in names:
                (staged / name).write_text(names)
    assert contents(tmp_path) == {"out": False, "out/a": "ab", "out/b": "bc", "out/c": "bc"}


def test_one_file_that_cannot_move_stops_them_all(tmp_path):
    (tmp_path / "b").mkdir()

    def write_both():
        with whole_output(tmp_path) as staged:
            (staged / "a").write_text("new")
            (staged / "b").write_text("new")

    with pytest.raises(FormatError, match="b: Is a directory"):
        write_both()
    assert contents(tmp_path) == {"b": False}


def test_links_and_permissions_are_kept(tmp_path):
    real = tmp_path / "real.txt"
    real.write_text("old")
    real.chmod(0o640)
    (tmp_path / "link.txt").symlink_to(real)
    write(tmp_path / "link.txt", "new")
    assert (tmp_path / "link.txt").is_symlink()
    assert real.read_text() == "new"
    assert stat.S_IMODE(real.stat().st_mode) == 0o640

    write(tmp_path / "fresh.txt", "new")
    (tmp_path / "plain.txt").write_text("new")
    assert (tmp_path / "fresh.txt").stat().st_mode == (tmp_path / "plain.txt").stat().st_mode


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    received = []
    reader = threading.Thread(target=lambda: received.append(pipe.read_text()), daemon=True)
    reader.start()
    write(pipe, "whole")
    reader.join()
    assert received == ["whole"]
    assert pipe.is_fifo()


def test_standard_output_goes_on_from_where_it_is(capfd):
    os.write(1, b"before ")
    write(Path("/dev/stdout"), "whole")
    os.write(1, b" after")
    assert capfd.readouterr().out == "before whole after"


def test_an_input_is_not_replaced_under_any_name(tmp_path):
    source = tmp_path / "in" / "a.txt"
    source.parent.mkdir()
    source.write_text("mine")
    (tmp_path / "soft").symlink_to(source)
    (tmp_path / "hard").hardlink_to(source)
    for name, given in (("in/../in/a.txt", source), ("soft", source), ("hard", source), ("soft", source.parent)):
        with pytest.raises(FormatError, match="would overwrite the input"):
            write(tmp_path / name, "other", [given])
    with pytest.raises(FormatError, match=r"a\.txt: writing it would"), whole_output(source.parent, [source]) as staged:
        (staged / "a.txt").write_text("other")
    assert source.read_text() == "mine"


def test_errors_name_the_output_and_not_its_scratch_copy(tmp_path):
    (tmp_path / "file").write_text("")
    for name, cause in (("no/such.txt", "No such file or directory"), ("file/a", "Not a directory"), ("", "Is a dir")):
        with pytest.raises(FormatError, match=f"^{tmp_path / name}: {cause}"):
            write(tmp_path / name, "new")
