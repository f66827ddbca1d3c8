"""Starting doccano and Label Studio, each from its own environment, on loopback and with telemetry off."""

import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import requests

from benchmarks.peer_drivers.doccano import Doccano
from benchmarks.peer_drivers.label_studio import LabelStudio
from tests.support.services import wait_until
from tests.support.site import PASSWORD


def _environment() -> dict[str, str]:
    """The peers are Django sites too, so they must see none of our settings."""
    return {name: os.environ[name] for name in ("PATH", "HOME", "LANG", "TMPDIR") if name in os.environ}


@contextmanager
def running(commands: list[list[Any]], environment: dict[str, str], url: str) -> Iterator[None]:
    def answers() -> bool:
        with suppress(requests.ConnectionError, requests.Timeout):
            return requests.get(url, timeout=120).ok
        return False

    quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "start_new_session": True}
    processes = [subprocess.Popen(command, env=environment, **quiet) for command in commands]
    try:
        wait_until(answers, "the peer answers", 400)
        yield
    finally:
        for process in processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@contextmanager
def doccano(venv: Path, folder: Path, port: int, workers: int = 5) -> Iterator[Doccano]:
    environment = _environment() | {"DOCCANO_HOME": str(folder), "STANDALONE": "True", "MEDIA_ROOT": f"{folder}/media"}
    environment |= {
        "DJANGO_SETTINGS_MODULE": "config.settings.production",
        "DATABASE_URL": f"sqlite:///{folder}/db.sqlite3",
    }
    for step in (["init"], ["createuser", "--username", "admin", "--password", PASSWORD]):
        subprocess.run([venv / "bin/doccano", *step], env=environment, check=True, capture_output=True)
    backend = next(venv.glob("lib/*/site-packages/backend"))
    web = [venv / "bin/gunicorn", "--bind", f"127.0.0.1:{port}", "--workers", str(workers), "--timeout", "300"]
    web += ["--chdir", backend, "config.wsgi"]
    with running([[venv / "bin/doccano", "task"], web], environment, f"http://127.0.0.1:{port}/"):
        yield Doccano(f"http://127.0.0.1:{port}", "admin", PASSWORD)


@contextmanager
def label_studio(venv: Path, folder: Path, port: int) -> Iterator[LabelStudio]:
    environment = _environment() | {"COLLECT_ANALYTICS": "false", "SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": ""}
    environment |= {
        "LATEST_VERSION_CHECK": "false",
        "FEATURE_FLAGS_OFFLINE": "true",
        "LABEL_STUDIO_BASE_DATA_DIR": str(folder),
    }
    start = [venv / "bin/label-studio", "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(port)]
    start += ["--username", "admin@example.com", "--password", PASSWORD]
    with running([start], environment, f"http://127.0.0.1:{port}/user/login/"):
        yield LabelStudio(f"http://127.0.0.1:{port}", "admin@example.com", PASSWORD)
