"""Output files and folders that appear whole or not at all, and never in place of an input.

They are written in a hidden scratch folder beside their place, and moved there once all are finished.
"""

import errno
import filecmp
import os
import shutil
import signal
import stat
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

from formats.errors import FormatError, errors_naming

_STDOUT = 1
_OVERWRITES_INPUT = "writing it would overwrite the input; choose another name for the output"


@contextmanager
def whole_output(path: Path, inputs: Iterable[Path] = (), *, parents: bool = False) -> Iterator[Path]:
    """Gives the path at which to write one file or folder. It moves to `path` if the block ends without an error."""
    with Outputs(inputs) as outputs:
        staged = outputs.stage(path, parents=parents)
        try:
            yield staged
        except OSError as error:
            if error.filename and not Path(error.filename).is_relative_to(staged):
                raise
            raise FormatError(error.strerror or str(error), file=str(path)) from error


def is_stdout(path: Path) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(_STDOUT))
    except OSError:
        return False


class Outputs:
    """Several outputs that appear together. `inputs` are the files, and folders of files, that must not be replaced."""

    def __init__(self, inputs: Iterable[Path] = ()) -> None:
        existing = [path for path in inputs if path.exists()]
        self._input_files = {_identity(path) for path in existing if path.is_file()}
        self._input_folders = [path.resolve() for path in existing if path.is_dir()]
        self._scratch: dict[Path, Path] = {}  # a scratch folder for each target folder
        self._streams: dict[Path, Path] = {}  # the staged file for each pipe or device
        self._cleanup = ExitStack()

    def stage(self, path: Path, *, parents: bool = False) -> Path:
        """Where to write the file or folder `path`, and any files that go beside it. Call it before slow work.

        Files that a folder has already are kept, unless one of the same name is written. `parents` makes the folders
        above `path`.
        """
        with errors_naming(str(path)):
            if self._is_input(path):
                raise FormatError(_OVERWRITES_INPUT)
            if _is_stream(path):
                self._streams[path] = self._new_scratch(None) / path.name
                return self._streams[path]
            if path.is_file():
                _check_writable(path)
            folder = next(each for each in (path, *path.parents) if each.is_dir())
            below = path.relative_to(folder)
            if len(below.parts) > 1 and (folder / below.parts[0]).exists():
                raise _os_error(errno.ENOTDIR)
            if (len(below.parts) > 1 and not parents) or ".." in below.parts:
                raise _os_error(errno.ENOENT)
            if folder not in self._scratch:
                only_the_file_is_writable = path.is_file() and not os.access(folder, os.W_OK)
                self._scratch[folder] = self._new_scratch(None if only_the_file_is_writable else folder)
            staged = self._scratch[folder] / below
            staged.parent.mkdir(parents=True, exist_ok=True)
            return staged

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        with self._cleanup:
            if not failure:
                self._publish()

    def _new_scratch(self, within: Path | None) -> Path:
        scratch = tempfile.TemporaryDirectory(".partial", ".scansion-", within, ignore_cleanup_errors=True)
        return Path(self._cleanup.enter_context(scratch))

    def _is_input(self, path: Path) -> bool:
        if not path.is_file():
            return False
        return _identity(path) in self._input_files or any(map(path.resolve().is_relative_to, self._input_folders))

    def _publish(self) -> None:
        """Move the outputs into place. Every foreseeable failure is raised before anything moves."""
        moves = [move for folder, scratch in self._scratch.items() for move in self._moves(scratch, folder)]
        for path, staged in self._streams.items():
            _send(staged, path)
        with _stop_signals_held():
            for staged, target in moves:
                with errors_naming(str(target)):
                    replace_file(staged, target)

    def _moves(self, scratch: Path, folder: Path) -> Iterator[tuple[Path, Path]]:
        """Pairs of a staged path and its target. A folder that does not exist yet moves in one step."""
        for staged in sorted(scratch.iterdir()):
            target = folder / staged.name
            with errors_naming(str(target)):
                if staged.is_dir() and target.is_dir():
                    yield from self._moves(staged, target)
                    continue
                if target.is_dir():
                    raise _os_error(errno.EISDIR)
                if staged.is_dir() and target.exists():
                    raise _os_error(errno.ENOTDIR)
                if self._is_input(target):
                    if filecmp.cmp(staged, target, shallow=False):  # such as the text beside a new brat file
                        continue
                    raise FormatError(_OVERWRITES_INPUT)
                if target.exists():
                    _check_writable(target)
                    _flush_to_disk(staged)  # or a power cut could leave an empty file in place of the old one
                yield staged, target


def replace_file(staged: Path, target: Path) -> None:
    """A link stays a link, and a file that is replaced keeps its permissions and, if it can, its owner."""
    target = Path(os.path.realpath(target))
    if target.exists():
        old = target.stat()
        with suppress(OSError):
            os.chown(staged, old.st_uid, old.st_gid)
        with suppress(OSError):  # some file systems have no modes
            staged.chmod(stat.S_IMODE(old.st_mode))
    try:
        staged.replace(target)
    except OSError as error:
        if error.errno not in (errno.EXDEV, errno.EBUSY, errno.EACCES, errno.EPERM):
            raise
        _copy_into_place(staged, target)


def _copy_into_place(staged: Path, target: Path) -> None:
    """Used where renaming fails: a link to another disk, a file mounted by itself, or a read-only folder."""
    if os.access(target.parent, os.W_OK):
        with tempfile.TemporaryDirectory(".partial", ".scansion-", target.parent) as scratch:
            beside = Path(shutil.move(staged, scratch))
            try:
                beside.replace(target)
            except OSError:
                shutil.copyfile(beside, target)
    else:
        shutil.copyfile(staged, target)


def _is_stream(path: Path) -> bool:
    """A pipe, a device or an open descriptor, which can be written to but not replaced."""
    if not path.exists() or path.is_dir():
        return False
    return not path.is_file() or is_stdout(path) or path.parent == Path("/dev/fd") or path == Path("/dev/stderr")


def _send(staged: Path, stream: Path) -> None:
    if not staged.is_file() or len(list(staged.parent.iterdir())) > 1:
        raise FormatError("this output is several files, so it needs a folder", file=str(stream))
    try:
        sys.stdout.flush()
        # Opened afresh, a redirected standard output would lose its position.
        sink = os.fdopen(os.dup(_STDOUT), "wb") if is_stdout(stream) else stream.open("ab")
        with sink, staged.open("rb") as source:
            shutil.copyfileobj(source, sink)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FormatError(error.strerror or str(error), file=str(stream)) from error


@contextmanager
def _stop_signals_held() -> Iterator[None]:
    """Ctrl-C takes effect after the block, so that it cannot leave some files new and others old."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    stop_signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    handlers = {each: signal.signal(each, lambda number, _: received.append(number)) for each in stop_signals}
    try:
        yield
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
        if received:
            signal.raise_signal(received[0])


def _identity(path: Path) -> tuple[int, int]:
    """The same for every name and link of one file."""
    status = path.stat()
    return status.st_dev, status.st_ino


def _check_writable(path: Path) -> None:
    """Refuse a read-only file, which renaming would replace regardless."""
    if not os.access(path, os.W_OK):
        raise _os_error(errno.EACCES)


def _flush_to_disk(path: Path) -> None:
    with path.open("rb") as file:
        os.fsync(file.fileno())


def _os_error(number: int) -> OSError:
    return OSError(number, os.strerror(number))
