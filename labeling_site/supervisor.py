"""The worker processes that `serve` keeps running beside the web server."""

import logging
import subprocess
import sys
import threading

from jobs.models import Queue

logger = logging.getLogger(__name__)

_STOP_WITHIN_SECONDS = 5


class Workers:
    """A worker process for each queue. Each stops when its pipe from this process closes, even after kill -9."""

    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._keeper = threading.Thread(target=self._keep_running, daemon=True)
        self._processes: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> None:
        self._processes = {queue: _start(queue) for queue in Queue.values}
        self._keeper.start()

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._keeper.join()
        for process in self._processes.values():
            _close_pipe(process)
        for process in self._processes.values():
            try:
                process.wait(_STOP_WITHIN_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()

    def _keep_running(self) -> None:
        while not self._stopping.wait(2):
            for queue, process in self._processes.items():
                if process.poll() is not None:
                    logger.warning("The %s worker stopped (status %s); starting another", queue, process.returncode)
                    _close_pipe(process)
                    self._processes[queue] = _start(queue)


def _start(queue: str) -> subprocess.Popen[bytes]:
    # Its own group, so that Ctrl-C reaches only the server, which then stops it in good order. Not its own session:
    # Linux shares the processor equally between sessions, whatever their niceness.
    command = [sys.executable, "-P", "-m", "labeling_site", "worker", "--queue", queue, "--until-input-ends"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0)


def _close_pipe(process: subprocess.Popen[bytes]) -> None:
    if process.stdin:
        process.stdin.close()
