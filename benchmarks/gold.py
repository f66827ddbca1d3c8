"""The time of agreement, the case list and a release, each against a plain export of the same answers."""

import json
import random
import tempfile
import uuid
from pathlib import Path
from typing import Any

from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.test import Client

from benchmarks.loop import timed
from benchmarks.scratch_site import scratch_site

BOOKS = 100
LEAVES = 50
PEOPLE = 4
LABELS = ["POETRY", "PROSE", "BLANK", "INDEX", "IMAGE"]


def made_up_answers() -> str:
    """Two answers for each page. About one pair in six disagree."""
    rng = random.Random(0)
    rows = []
    for book in range(BOOKS):
        for leaf in range(1, LEAVES + 1):
            for person in rng.sample(range(PEOPLE), 2):
                label = rng.choice(LABELS) if rng.random() < 0.1 else LABELS[leaf % len(LABELS)]
                rows.append({"book": f"book{book}", "leaf": leaf, "annotator": f"person{person}", "label": label})
    return "\n".join(map(json.dumps, rows))


def measure(folder: Path) -> None:
    from jobs.models import Queue  # noqa: PLC0415 - needs Django set up
    from jobs.running import drain  # noqa: PLC0415

    call_command("migrate", verbosity=0)
    (folder / "books").mkdir()
    for book in range(BOOKS):
        pages = (f"Leaf {leaf} of book {book}. " + "Some more words. " * 80 for leaf in range(LEAVES))
        (folder / f"books/book{book}.txt").write_text("\f".join(pages))
    call_command("import_books", *map(str, (folder / "books").iterdir()), collection="Books")
    client = Client(headers={"host": "localhost"})
    client.force_login(get_user_model().objects.create_superuser("admin"))

    def post(path: str, **body: Any) -> None:
        client.post(f"/api/{path}", body, content_type="application/json")
        for queue in Queue.values:
            drain(queue)

    def get(path: str) -> Any:
        return client.get(f"/api/projects/1/{path}")

    post("projects/", name="Benchmark", collections=[1], seed=1)
    upload = uuid.uuid4()
    client.put(f"/api/uploads/{upload}/?path=answers.jsonl", made_up_answers())
    post("projects/1/imports/", upload=upload)

    export, _ = timed(lambda: b"".join(get("export/labels.jsonl").streaming_content))
    page = get("cases/").json()["cases"][0]["page"]["id"]
    steps = {
        "agreement": lambda: get("agreement/").json()["overall"],
        "the queue": lambda: get("cases/").json()["total"],
        "one page to decide": lambda: get(f"cases/{page}/").json()["disputes"],
        "a release": lambda: post("projects/1/releases/", name="v1"),
    }
    for name, work in steps.items():
        seconds, _ = timed(work)
        print(f"{name}: {seconds:.2f} s, {seconds / export:.2f} times the export")
    print("gold pages:", get("releases/").json()[0]["summary"]["pages"])


if __name__ == "__main__":
    with scratch_site(), tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch))
