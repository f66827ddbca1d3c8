"""Scansion beside doccano and Label Studio, one after another in one run, each on its default storage.

    python -m benchmarks.peers DRIVERS DOCCANO_VENV LABEL_STUDIO_VENV SCANS

DRIVERS is a folder of scripts that replay each peer's own requests; ours uses their texts and their timing loop.
SCANS is a folder of page images with OCR.
"""

import importlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from io import StringIO
from pathlib import Path
from typing import Any

import requests

from tests.support.services import free_port, wait_until
from tests.support.site import PASSWORD, Person, Site

Figures = dict[str, float]
KINDS = ("class", "span")
_RATE = "eight annotators, items a second"
# From a key press until the frame after another page is ready: its scan decoded, and in the document.
_NEXT_PAGE = """() => {
  const task = () => document.querySelector("[data-ready=true]")?.dataset.task, before = task();
  const drawn = () => task() && task() !== before && document.querySelector("main img")?.complete;
  window.shown = new Promise((done) => addEventListener("keydown", (event) => {
    const poll = () =>
      drawn() ? setTimeout(() => done(performance.now() - event.timeStamp)) : requestAnimationFrame(poll);
    requestAnimationFrame(poll);
  }, {capture: true, once: true}));
}"""


@contextmanager
def running(commands: list[list[Any]], environment: dict[str, str], url: str) -> Iterator[None]:
    def answers() -> bool:
        with suppress(requests.ConnectionError):
            return requests.get(url, timeout=120).ok
        return False

    quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "start_new_session": True}
    processes = [subprocess.Popen(command, env=environment, **quiet) for command in commands]
    try:
        wait_until(answers, "the peer answers", 400)
        yield
    finally:
        for process in processes:
            os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def doccano(venv: Path, folder: Path, port: int) -> Iterator[str]:
    environment = os.environ | {"DOCCANO_HOME": str(folder), "STANDALONE": "True", "MEDIA_ROOT": f"{folder}/media"}
    environment |= {
        "DJANGO_SETTINGS_MODULE": "config.settings.production",
        "DATABASE_URL": f"sqlite:///{folder}/db.sqlite3",
    }
    for step in (["init"], ["createuser", "--username", "admin", "--password", PASSWORD]):
        subprocess.run([venv / "bin/doccano", *step], env=environment, check=True, capture_output=True)
    backend = next(venv.glob("lib/*/site-packages/backend"))
    web = [venv / "bin/gunicorn", "--bind", f"127.0.0.1:{port}", "--workers", "5", "--chdir", backend, "config.wsgi"]
    with running([[venv / "bin/doccano", "task"], web], environment, f"http://127.0.0.1:{port}/"):
        yield "admin"


@contextmanager
def label_studio(venv: Path, folder: Path, port: int) -> Iterator[str]:
    environment = os.environ | {"COLLECT_ANALYTICS": "false", "SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": ""}
    environment |= {
        "LATEST_VERSION_CHECK": "false",
        "FEATURE_FLAGS_OFFLINE": "true",
        "LABEL_STUDIO_BASE_DATA_DIR": str(folder),
    }
    start = [venv / "bin/label-studio", "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(port)]
    start += ["--username", "admin@example.com", "--password", PASSWORD]
    with running([start], environment, f"http://127.0.0.1:{port}/user/login/"):
        yield "admin@example.com"


def measure_peer(drivers: Path, prefix: str, url: str, user: str, scratch: Path) -> Figures:
    def step(script: str, *arguments: object) -> dict[str, Any]:
        command = [sys.executable, "-B", drivers / f"{prefix}_{script}.py", url, user, PASSWORD, *arguments]
        lines = subprocess.run(
            list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True
        ).stdout.splitlines()
        print(prefix, *lines, file=sys.stderr)
        return {key: value for line in reversed(lines) for key, value in json.loads(line).items()}

    figures, imports = {}, []
    for kind in KINDS:
        imports.append(imported := step("api", "import", "--kind", kind))
        here = ("--kind", kind, "--project", imported["project"])
        shown = step("browser", "next", *here, "--out", scratch, "--n", 12)
        figures[f"key press to next, {kind}, ms"], figures["JavaScript, kB"] = shown["p50_ms"], shown["wire"] / 1000
        figures[f"save and next, {kind}, ms"] = step("api", "single", *here, "--n", 40)["p50_ms"]
    figures[_RATE] = step("api", "concurrent", *here)["saves_per_s"]
    figures["import, s"] = min(each["seconds"] for each in imports)
    return figures | {"export, s": step("api", "export", "--project", step("api", "fill")["project"])["seconds"]}


class Ours:
    def __init__(self, site: Site) -> None:
        self.site, self.admin, self.common = site, site.admin(), importlib.import_module("common")
        self.admin.use_cookies()

    def settle(self) -> None:
        """A peer has no work left once its import ends. Ours goes on to find poems, which is not what is measured."""
        wait_until(lambda: not self.site.unfinished_jobs(), "the workers rest", 600)

    def project(self, kind: str, name: str, **fields: object) -> int:
        template = "genres" if kind == "class" else "poetry-entities"
        return int(self.admin.post("projects/", name=name, template=template, overlap_share=0, **fields)["id"])

    def load(self, project: int, answered: int = 0) -> float:
        def row(number: int, text: str) -> str:
            spans = [dict(zip(("start", "end", "label"), each, strict=True)) for each in self.common.five_spans(text)]
            return json.dumps({"text": text} | ({"spans": spans} if number < answered else {}))

        body, upload = "\n".join(map(row, range(10_000), self.common.corpus())), str(uuid.uuid4())
        began = time.perf_counter()
        self.admin.request("PUT", f"uploads/{upload}/?path=items.jsonl", data=body)
        self.admin.wait_for_job(self.admin.post(f"projects/{project}/imports/", upload=upload)["job"]["id"])
        seconds = time.perf_counter() - began
        assert self.admin.get(f"projects/{project}/")["pages"] == 10_000
        self.settle()
        return seconds

    def annotator(self, person: Person, project: int, kind: str) -> Callable[[], None]:
        labels = {each["name"]: each["id"] for each in person.get(f"projects/{project}/")["labels"]}
        hand = person.post(f"projects/{project}/next/")["tasks"]

        def cycle() -> None:
            spans = self.common.five_spans(hand[0]["page"]["text"]) if kind == "span" else ()
            marked = [{"start": start, "end": end, "label": labels[name]} for start, end, name in spans]
            answer = {"spans": marked} if marked else {"label": labels["POETRY"]}
            hand[:] = person.post(
                f"projects/{project}/annotations/", id=str(uuid.uuid4()), task=hand[0]["id"], **answer
            )["tasks"]

        return cycle

    def cycles(self, cycles: list[Callable[[], None]], **limits: int) -> dict[str, Any]:
        with redirect_stdout(printed := StringIO()):
            self.common.run_cycles("ours", cycles, **limits)
        print(printed.getvalue(), end="", file=sys.stderr)
        figures = json.loads(printed.getvalue())
        assert not figures["errors"]
        self.settle()
        return dict(figures)

    def in_browser(self, project: int, key: str) -> tuple[float, float]:
        browser = importlib.import_module("browser")
        with browser.open_page(self.site.url, self.admin.http.cookies) as window:
            window.goto(f"/projects/{project}/label")
            window.wait_for_selector("[data-ready=true]")
            window.wait_for_timeout(1000)
            scripts, times = browser.script_bytes(window)["wire"], []
            for _ in range(20):
                window.evaluate(_NEXT_PAGE)
                window.keyboard.press(key)
                times.append(window.evaluate("window.shown") / 1000)
                window.wait_for_timeout(500)
        self.settle()
        return self.common.percentiles(times)["p50_ms"], scripts / 1000

    def measure(self, scans: Path) -> Figures:
        self.site.command("import_books", scans, "--collection", "Scans").check_returncode()
        figures, imports = {}, []
        for kind, key in zip(KINDS, ("p", "0"), strict=True):
            of_scans = self.project(kind, f"{kind} scans", collections=[1])
            self.settle()
            figures[f"key press to next, {kind}, ms"], figures["JavaScript, kB"] = self.in_browser(of_scans, key)
            imports.append(self.load(project := self.project(kind, kind)))
            figures[f"save and next, {kind}, ms"] = self.cycles([self.annotator(self.admin, project, kind)], items=200)[
                "p50_ms"
            ]
        links = (self.admin.post(f"projects/{project}/invitations/", role="annotator")["link"] for _ in range(8))
        people = [self.site.join(link, f"ann{number}").use_cookies() for number, link in enumerate(links)]
        figures[_RATE] = self.cycles([self.annotator(each, project, kind) for each in people], items=500)["saves_per_s"]
        self.load(filled := self.project("span", "filled"), answered=2000)
        began = time.perf_counter()
        for name, texts in (("spans", 2000), ("unanswered", 8000)):  # the peers' exports hold both
            assert self.admin.request("GET", f"projects/{filled}/export/{name}.jsonl").content.count(b"\n") == texts
        return figures | {"export, s": time.perf_counter() - began, "import, s": min(imports)}


def main(drivers: Path, doccano_venv: Path, label_studio_venv: Path, scans: Path) -> None:
    sys.path.append(str(drivers))
    results, scratch = {}, Path(tempfile.mkdtemp())
    try:
        with Site(scratch / "ours").start() as site:
            results["Scansion"] = Ours(site).measure(scans)
        for name, start, venv in (("doccano", doccano, doccano_venv), ("ls", label_studio, label_studio_venv)):
            (scratch / name).mkdir()
            with start(venv, scratch / name, port := free_port()) as user:
                results[name] = measure_peer(drivers, name, f"http://127.0.0.1:{port}", user, scratch)
    finally:
        shutil.rmtree(scratch)
    print(f"{'':36}{'Scansion':>10}{'doccano':>10}{'Label St.':>10}  times as good as the better")
    for measure in results["Scansion"]:
        ours, *peers = (each[measure] for each in results.values())
        ratio = ours / max(peers) if measure == _RATE else min(peers) / ours
        print(f"{measure:36}{ours:10.2f}{peers[0]:10.2f}{peers[1]:10.2f}  {ratio:.1f}")


if __name__ == "__main__":
    main(*(Path(each).resolve() for each in sys.argv[1:]))
