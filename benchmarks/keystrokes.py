"""How soon the span workbench answers a key, on a scanned page of 2,000 tokens with 300 spans. Needs Chromium."""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.scratch_site import scratch_site

LINES = 125
WORDS_PER_LINE = 16
SPANS = 300
PRESSES = 60
KEYS = {
    "a key that does nothing": ["F2"],
    "move": ["ArrowRight"],
    "move down a line": ["ArrowDown"],
    "label, then undo": ["p", "u"],
    "resize": ["j", ".", ","],
}

# From the key's own timestamp until the frame that shows its effect has been laid out and painted.
TIMER = """() => addEventListener("keydown", (event) => {
    window.shown = new Promise((done) => requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => done(performance.now() - event.timeStamp);
        channel.port2.postMessage(0);
    }));
}, true)"""


def write_page(folder: Path) -> None:
    rng = random.Random(0)

    def word(row: int, column: int) -> str:
        box = f"{100 + 110 * column} {50 + 23 * row} {200 + 110 * column} {70 + 23 * row}"
        return f"<span class='ocrx_word' title='bbox {box}'>{''.join(rng.choices('etaoinshr', k=5))}</span>"

    rows = ("".join(word(row, column) for column in range(WORDS_PER_LINE)) for row in range(LINES))
    lines = "".join(f"<span class='ocr_line'>{row}</span>" for row in rows)
    (folder / "p.hocr").write_text(f"<html><div class='ocr_page' title='bbox 0 0 2000 3000'>{lines}</div></html>")
    Image.effect_noise((2000, 3000), 20).save(folder / "p.jpg")


def open_workbench(window: Page, link: str) -> None:
    site, token = link.split("/join/")
    window.request.post(f"{site}/api/join/{token}/", data={"username": "admin", "password": "a long enough phrase"})
    csrf = {"X-CSRFToken": next(c["value"] for c in window.context.cookies() if "csrf" in c["name"])}

    def send(method: str, path: str, **body: Any) -> Any:
        return json.loads(
            window.request.fetch(f"{site}/api/{path}", method=method, headers=csrf, data=body).text() or "0"
        )

    labels = send("POST", "projects/", name="B", collections=[1], template="poetry-entities")["labels"][:4]
    task = send("POST", "projects/1/next/", preload=0)["tasks"][0]
    rng = random.Random(1)
    starts = rng.sample(range(LINES * WORDS_PER_LINE - 6), SPANS)
    spans = [
        {"start": 6 * n, "end": 6 * (n + rng.randint(1, 5)) - 1, "label": rng.choice(labels)["id"]} for n in starts
    ]
    send("PUT", f"projects/1/tasks/{task['id']}/draft/", spans=spans)
    window.goto(f"{site}/projects/1/label")
    window.get_by_text(f"Done, with {SPANS} spans").wait_for()
    window.wait_for_timeout(3000)


def measure(window: Page) -> None:
    window.evaluate(TIMER)
    for name, keys in KEYS.items():
        frames = []
        for press in range(PRESSES):
            window.keyboard.press(keys[press % len(keys)])
            frames.append(window.evaluate("window.shown") / (1000 / 60))
            window.wait_for_timeout(90)
        print(f"{name}: median {median(frames):.1f} frames, 95th percentile {quantiles(frames, n=20)[-1]:.1f}")


def main() -> None:
    scansion = [sys.executable, "-m", "labeling_site"]
    with scratch_site(), tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        write_page(Path(folder))
        subprocess.run([*scansion, "import_books", folder, "--collection", "B"], check=True, capture_output=True)
        with subprocess.Popen(
            [*scansion, "serve", "--port", "0", "--no-workers"], stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                link = next(found[0] for line in server.stdout or () if (found := re.search(r"\S+/join/\S+", line)))
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                window = browser.new_page(viewport={"width": 1366, "height": 768})
                open_workbench(window, link)
                measure(window)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
