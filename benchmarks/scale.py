"""One site grown to a million pages: python -m benchmarks.scale BOOKS [PAGES…]

BOOKS is a folder of DjVu XML. Requests are made in this process. Jobs run in their own, to show their memory. Times
are of the processor, which other work disturbs less.
"""

import os
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from benchmarks.loop import timed
from benchmarks.scratch_site import scratch_site

if TYPE_CHECKING:
    from benchmarks.grown_site import GrownSite

SCREENS = [
    "projects/",
    "collections/",
    *(f"collections/1/{path}" for path in ("books/", "poems/", "poems/?q=sorrow", "search/?q=sorrow")),
    *(f"projects/1/{name}/" for name in ("progress", "learning", "annotations", "dashboard", "batches", "estimates")),
    *(f"projects/1/{path}" for path in ("agreement/?books=31", "cases/", "doubts/", "releases/splits/")),
]
_JOB = """from jobs.running import *
assert run_here(KINDS[{!r}], "project:1", {!r}, lambda *_: None).state == "done"
"""
_MAIN = """import atexit, pathlib; from labeling_site.__main__ import main
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text())); main()"""


def save_and_next(site: "GrownSite") -> float:
    """The time of a save, as a multiple of the lightest request's. They alternate, since the machine's speed drifts."""
    held = site.post("projects/1/next/")
    saves = []
    lightest = []
    for _ in range(200):
        answer = {"id": str(uuid.uuid4()), "task": held["tasks"][0]["id"], "label": site.labels[0]}
        seconds, held = timed(partial(site.post, "projects/1/annotations/", **answer))
        saves.append(seconds)
        lightest.append(timed(partial(site.client.get, "/api/account/tokens/"))[0])
    return median(saves) / median(lightest)


def screen_seconds(site: "GrownSite", path: str) -> float:
    began = time.process_time()
    response = site.client.get(f"/api/{path}")
    assert response.status_code == 200, response.content
    return time.process_time() - began


def commands(site: "GrownSite", books: list[Path], size: int, folder: Path) -> dict[str, list[object]]:
    site.client.get("/api/collections/1/search/rankers/")  # so that it has an index
    jobs = {
        "find_poems": {"book": 1, "model": "", "file": ""},
        "find_reprints": {},
        "update_index": {"index": 1},
        "release": {"release": site.post("projects/1/releases/", name=str(size))["id"]},
        **{kind: {"project": 1} for kind in ("retrain", "redraw_queue", "prepare_audit")},
    }
    return {
        **{kind: ["shell", "-c", _JOB.format(kind, given)] for kind, given in jobs.items()},
        "import of 5 books": ["import_books", *books[:5], "--collection", size],
        "export of labels": ["export_labels", "Scale", "--out", folder / "labels.jsonl"],
        "export of poems": ["export_poems", "Books", "--out", folder / "poems.jsonl"],
    }


def run(arguments: list[object]) -> tuple[float, float]:
    """Run a command, and return its CPU seconds and its peak memory in MB."""
    before = os.times()
    command = [sys.executable, "-c", _MAIN, *map(str, arguments)]
    status = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return sum(os.times()[2:4]) - sum(before[2:4]), int(status.partition("VmHWM:")[2].split()[0]) / 1024


def figures(site: "GrownSite", books: list[Path], size: int) -> Iterator[tuple[str, float]]:
    folder = Path(os.environ["SCANSION_DATA"])
    yield "database, GB", (folder / "scansion.sqlite3").stat().st_size / 2**30
    yield "save and next, in lightest requests", save_and_next(site)
    for name, arguments in commands(site, books, size, folder).items():
        yield from zip((f"{name}, s", f"{name}, MB"), run(arguments), strict=True)
    for path in SCREENS:
        yield f"{path}, s", screen_seconds(site, path)


def main(books: list[Path], sizes: list[int]) -> None:
    from benchmarks.grown_site import GrownSite  # noqa: PLC0415 - Django must be set up first

    site = GrownSite(books)
    for size in sizes:
        site.grow(size)
        for name, value in figures(site, books, size):
            print(f"{size}\t{name}\t{value:.3f}", flush=True)


if __name__ == "__main__":
    os.environ |= {"OMP_NUM_THREADS": "1", "SCANSION_SEARCH_MODEL": ""}
    with scratch_site():
        main(sorted(Path(sys.argv[1]).glob("*_djvu.xml")), list(map(int, sys.argv[2:])) or [10_000, 100_000, 1_000_000])
