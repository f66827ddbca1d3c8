"""Scansion beside doccano and Label Studio, one after another in one run, each on its default storage.

    python -m benchmarks.peers DOCCANO_VENV LABEL_STUDIO_VENV SCANS

SCANS is a folder of page images with OCR.
"""

import json
import shutil
import sys
import tempfile
import time
import uuid
from pathlib import Path

from benchmarks.peer_drivers.browser import kilobytes, open_page
from benchmarks.peer_drivers.doccano import Doccano
from benchmarks.peer_drivers.label_studio import LabelStudio
from benchmarks.peer_drivers.load import (
    ANNOTATORS,
    ANSWERED,
    TEXTS,
    Cycle,
    Timing,
    corpus,
    five_spans,
    median_ms,
    run_cycles,
)
from benchmarks.peer_drivers.servers import doccano, label_studio
from tests.support.services import free_port, wait_until
from tests.support.site import Person, Site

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


def measure_peer(peer: Doccano | LabelStudio) -> Figures:
    figures: Figures = {}
    imports = []
    for kind in KINDS:
        project, seconds = peer.load(kind)
        imports.append(seconds)
        figures[f"key press to next, {kind}, ms"], figures["JavaScript, kB"] = peer.in_browser(project, kind, items=12)
        alone = run_cycles([peer.annotator(project, kind, 100)], items=40, seconds=180)
        print(type(peer).__name__, kind, alone, file=sys.stderr)
        figures[f"save and next, {kind}, ms"] = alone.median_ms
    people = [peer.colleague(project, f"ann{number}") for number in range(ANNOTATORS)]
    together = run_cycles([each.annotator(project, kind, 500 * place) for place, each in enumerate(people, 1)])
    print(type(peer).__name__, together, file=sys.stderr)
    return figures | {_RATE: together.per_second, "import, s": min(imports), "export, s": peer.export_seconds()}


class Ours:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.admin = site.admin()
        self.admin.use_cookies()

    def wait_for_jobs(self) -> None:
        """Wait for the background jobs. After an import Scansion goes on to find poems, which the peers do not do."""
        wait_until(lambda: not self.site.unfinished_jobs(), "the workers are idle", 600)

    def project(self, kind: str, name: str, **fields: object) -> int:
        template = "genres" if kind == "class" else "poetry-entities"
        return int(self.admin.post("projects/", name=name, template=template, overlap_share=0, **fields)["id"])

    def load(self, project: int, answered: int = 0) -> float:
        def row(number: int, text: str) -> str:
            spans = [dict(zip(("start", "end", "label"), each, strict=True)) for each in five_spans(text)]
            return json.dumps({"text": text} | ({"spans": spans} if number < answered else {}))

        body = "\n".join(map(row, range(TEXTS), corpus()))
        upload = str(uuid.uuid4())
        began = time.perf_counter()
        self.admin.request("PUT", f"uploads/{upload}/?path=items.jsonl", data=body)
        self.admin.wait_for_job(self.admin.post(f"projects/{project}/imports/", upload=upload)["job"]["id"])
        seconds = time.perf_counter() - began
        assert self.admin.get(f"projects/{project}/")["pages"] == TEXTS
        self.wait_for_jobs()
        return seconds

    def annotator(self, person: Person, project: int, kind: str) -> Cycle:
        labels = {each["name"]: each["id"] for each in person.get(f"projects/{project}/")["labels"]}
        tasks = person.post(f"projects/{project}/next/")["tasks"]

        def cycle() -> None:
            spans = five_spans(tasks[0]["page"]["text"]) if kind == "span" else ()
            marked = [{"start": start, "end": end, "label": labels[name]} for start, end, name in spans]
            answer = {"spans": marked} if marked else {"label": labels["POETRY"]}
            tasks[:] = person.post(
                f"projects/{project}/annotations/", id=str(uuid.uuid4()), task=tasks[0]["id"], **answer
            )["tasks"]

        return cycle

    def cycles(self, cycles: list[Cycle], items: int) -> Timing:
        timing = run_cycles(cycles, items)
        assert not timing.errors, timing.errors
        self.wait_for_jobs()
        return timing

    def in_browser(self, project: int, key: str) -> tuple[float, float]:
        with open_page(self.site.url, self.admin.http.cookies) as (window, scripts):
            window.goto(f"/projects/{project}/label")
            window.wait_for_selector("[data-ready=true]")
            window.wait_for_timeout(1000)
            transferred = kilobytes(scripts)
            times = []
            for _ in range(20):
                window.evaluate(_NEXT_PAGE)
                window.keyboard.press(key)
                times.append(window.evaluate("window.shown") / 1000)
                window.wait_for_timeout(500)
        self.wait_for_jobs()
        return median_ms(times), transferred

    def measure(self, scans: Path) -> Figures:
        self.site.command("import_books", scans, "--collection", "Scans").check_returncode()
        figures = {}
        imports = []
        for kind, key in zip(KINDS, ("p", "0"), strict=True):
            of_scans = self.project(kind, f"{kind} scans", collections=[1])
            self.wait_for_jobs()
            figures[f"key press to next, {kind}, ms"], figures["JavaScript, kB"] = self.in_browser(of_scans, key)
            project = self.project(kind, kind)
            imports.append(self.load(project))
            alone = [self.annotator(self.admin, project, kind)]
            figures[f"save and next, {kind}, ms"] = self.cycles(alone, items=200).median_ms
        links = (
            self.admin.post(f"projects/{project}/invitations/", role="annotator")["link"] for _ in range(ANNOTATORS)
        )
        people = [self.site.join(link, f"ann{number}").use_cookies() for number, link in enumerate(links)]
        figures[_RATE] = self.cycles([self.annotator(each, project, kind) for each in people], items=500).per_second
        filled = self.project("span", "filled")
        self.load(filled, answered=ANSWERED)
        began = time.perf_counter()
        for name, texts in (("spans", ANSWERED), ("unanswered", TEXTS - ANSWERED)):  # the peers' exports hold both
            assert self.admin.request("GET", f"projects/{filled}/export/{name}.jsonl").content.count(b"\n") == texts
        return figures | {"export, s": time.perf_counter() - began, "import, s": min(imports)}


def main(doccano_venv: Path, label_studio_venv: Path, scans: Path) -> None:
    results = {}
    scratch = Path(tempfile.mkdtemp())
    try:
        with Site(scratch / "ours").start() as site:
            results["Scansion"] = Ours(site).measure(scans)
        for name, start, venv in (("doccano", doccano, doccano_venv), ("ls", label_studio, label_studio_venv)):
            (scratch / name).mkdir()
            with start(venv, scratch / name, free_port()) as peer:
                results[name] = measure_peer(peer)
    finally:
        shutil.rmtree(scratch)
    print(f"{'':36}{'Scansion':>10}{'doccano':>10}{'Label St.':>10}  times as good as the better")
    for measure in results["Scansion"]:
        ours, *peers = (each[measure] for each in results.values())
        ratio = ours / max(peers) if measure == _RATE else min(peers) / ours
        print(f"{measure:36}{ours:10.2f}{peers[0]:10.2f}{peers[1]:10.2f}  {ratio:.1f}")


if __name__ == "__main__":
    main(*(Path(each).resolve() for each in sys.argv[1:]))
