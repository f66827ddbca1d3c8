"""The real server, workers and broker, as processes."""

import json
import os
import re
import signal
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support import files
from tests.support.site import Site, wait_until


def books(count, pages, prefix="b"):
    def book(number):
        return files.djvu(*((files.verse if n % 2 else files.prose)(f"{prefix}{number}/{n}") for n in range(pages)))

    return {f"{prefix}{number}_djvu.xml": book(number) for number in range(count)}


def children_of(process):
    listing = subprocess.run(["ps", "-Aww", "-o", "pid=,ppid=,args="], capture_output=True, text=True, check=True)
    rows = [line.split(None, 2) for line in listing.stdout.splitlines()]
    return {re.search(r"--queue (\w+)", args)[1]: int(pid) for pid, parent, args in rows if int(parent) == process.pid}


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False)
    return state.stdout.strip()[:1] not in ("", "Z")


def start_project(site, tmp_path):
    imported = site.command("import_books", files.write(tmp_path / "in", books(4, 40)), "--collection", "C", "--json")
    assert json.loads(imported.stdout)["pages"] == 160, imported.stderr
    admin = site.admin()
    return admin, admin.post("projects/", name="P", collections=[1])


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_workers_stop_with_the_server(tmp_path, stop):
    with Site(tmp_path, fresh=True).start() as site:
        workers = children_of(site.server)
        assert workers.keys() == {"sampling", "training", "imports"}
        site.server.send_signal(stop)
        assert site.server.wait(20) == (0 if stop == signal.SIGINT else -stop)
        wait_until(lambda: not any(map(is_running, workers.values())), "the workers stop")
        assert len(site.log.read_text().strip().splitlines()) == 4, site.log.read_text()


def test_a_second_server_is_refused_in_one_line(tmp_path):
    with Site(tmp_path).start(workers=False) as site:
        same_folder = site.command("serve", "--port", 0)
        same_port = Site(tmp_path / "other").command("serve", "--port", site.port)
    for refused, cause in ((same_folder, "another Scansion server"), (same_port, "cannot listen")):
        assert (refused.returncode, refused.stderr.count("\n"), cause in refused.stderr) == (1, 1, True)


def test_with_no_worker_labelling_goes_on_and_an_import_waits_then_runs_once(tmp_path):
    with Site(tmp_path).start(workers=False) as site:
        admin, project = start_project(site, tmp_path)
        job = admin.start_import(1, books(1, 3, "later"))
        assert (site.health(), admin.get(f"jobs/{job}/")["no_worker"]) == (503, True)

        example = {}
        manual = (Path(__file__).parents[2] / "docs/api.md").read_text()
        exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], example)
        token = admin.http.headers["Authorization"].split()[1]
        assert example["label_one_page"](site.url, token, project["id"], "POETRY")["labelled"] == 1

        worker = site.spawn("worker")
        assert admin.wait_for_job(job)["message"] == "1 added"
        assert (site.health(), admin.get("projects/1/")["pages"]) == (200, 163)
        worker.terminate()
        assert (worker.wait(30), site.health()) == (0, 503)


def test_an_import_whose_worker_is_killed_ends_whole(tmp_path):
    with Site(tmp_path, SCANSION_JOB_SILENCE_SECONDS="7").start() as site:
        admin = site.admin()
        job = admin.start_import(admin.post("collections/", name="C")["id"], books(12, 100))
        wait_until(lambda: admin.get("collections/")[0]["books"], "the import is under way")
        os.kill(children_of(site.server)["imports"], signal.SIGKILL)
        finished = admin.wait_for_job(job)
        assert (finished["state"], "unchanged" in finished["message"]) == ("done", True)
        assert admin.get("collections/")[0]["pages"] == 1200


def test_four_people_label_on_sqlite_during_an_import_and_retraining(tmp_path):
    with Site(tmp_path).start() as site:
        admin, project = start_project(site, tmp_path)
        labels = {label["name"]: label["id"] for label in project["labels"]}
        people = [site.join(admin.post("projects/1/invitations/", role="annotator")["link"], name) for name in "abcd"]
        job = admin.start_import(1, books(10, 100, "more"))

        def work(person):
            hand = person.post("projects/1/next/")
            for done in range(25):
                if done == 12:
                    wait_until(lambda: person is not people[0] or is_training(), "training starts")
                task = hand["tasks"][0]
                label = labels["POETRY" if "moonlight" in task["page"]["text"] else "PROSE"]
                hand = person.post("projects/1/annotations/", id=str(uuid.uuid4()), task=task["id"], label=label)

        def is_training():
            learning = admin.get("projects/1/learning/")
            return learning["models"] or ("retrain", "running") in [(j["kind"], j["state"]) for j in learning["jobs"]]

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, people))
        assert admin.wait_for_job(job)["message"] == "10 added"
        wait_until(lambda: admin.get("projects/1/learning/")["models"], "a model is trained")
        assert len(admin.request("GET", "projects/1/export/labels.jsonl").text.splitlines()) == 100
        assert "ERROR" not in site.log.read_text()


def test_the_web_process_loads_no_model_library(tmp_path):
    code = "import sys, labeling_site.wsgi, labeling_site.urls; print({'sklearn', 'torch'} & sys.modules.keys())"
    loaded = subprocess.run(
        [sys.executable, "-c", code], env=Site(tmp_path).environment, capture_output=True, check=True
    )
    assert loaded.stdout == b"set()\n"
