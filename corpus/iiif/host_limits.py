"""Taking turns at a library. This is kept in files, so that the web server, workers and commands share it."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from formats.errors import Busy

MOST_AT_ONCE = 3
_SECONDS_BETWEEN_LOOKS = 0.05


def _path(host: str, ending: str) -> Path:
    folder: Path = settings.CACHE_DIR / "iiif-hosts"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{hashlib.sha256(host.encode()).hexdigest()[:24]}.{ending}"


def pause(host: str, seconds: float) -> None:
    """Leave the host alone for that long."""
    if seconds > seconds_paused(host):
        _path(host, "paused").write_text(str(time.time() + seconds))


def seconds_paused(host: str) -> float:
    try:
        return max(0, float(_path(host, "paused").read_text()) - time.time())
    except (FileNotFoundError, ValueError):  # it is empty while it is being written
        return 0


@contextmanager
def turn_at(host: str, deadline: float) -> Iterator[None]:
    """Wait until few enough other requests to the host are under way. Raises Busy while the host is paused."""
    lock = _free_lock(host)
    while not lock:
        if time.monotonic() > deadline:
            raise Busy(host, 1)
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        lock = _free_lock(host)
    try:
        if seconds := seconds_paused(host):
            raise Busy(host, seconds)
        yield
    finally:
        lock.release()


def _free_lock(host: str) -> FileLock | None:
    for number in range(MOST_AT_ONCE):
        lock = FileLock(_path(host, f"{number}.lock"))
        with suppress(Timeout):
            lock.acquire(blocking=False)
            return lock
    return None
