"""The real server, workers and broker, as processes."""

import json
import os
import re
import signal
import subprocess
import sys
import uuid
from functools import partial
from pathlib import Path

import pytest

from tests.support import files
from tests.support.services import wait_until
from tests.support.site import Site


def books(count, pages, prefix="b"):
    def book(number):
        return files.djvu(*((files.verse if n % 2 else files.prose)(f"{prefix}{number}/{n}") for n in range(pages)))

    return {f"{prefix}{number}_djvu.xml": book(number) for number in range(count)}


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False)
    return state.stdout.strip()[:1] not in ("", "Z")


def ignores_the_terminal(pid):
    ignored = re.search(r"SigIgn:\s*(\w+)", Path(f"/proc/{pid}/status").read_text())[1]
    return int(ignored, 16) >> (signal.SIGTTOU - 1) & 1


def start_project(site, tmp_path):
    imported = site.command("import_books", files.write(tmp_path / "in", books(4, 40)), "--collection", "C", "--json")
    assert json.loads(imported.stdout)["pages"] == 160, imported.stderr
    admin = site.admin()
    return admin, admin.post("projects/", name="P", collections=[1])


@pytest.mark.stack("embedded")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_workers_stop_with_the_server(tmp_path, stop):
    with Site(tmp_path).start() as site:
        workers = site.workers()
        assert workers.keys() == {"sampling", "training", "imports", "suggesting"}
        server = site.server.pid
        for worker in workers.values():  # it gives way to the server, and is out of Ctrl-C's reach
            wait_until(partial(ignores_the_terminal, worker), "the worker has started")
            for thread in Path(f"/proc/{worker}/task").iterdir():
                assert os.getpriority(os.PRIO_PROCESS, int(thread.name)) > os.getpriority(os.PRIO_PROCESS, server)
            assert os.getsid(worker) == os.getsid(server)
            assert os.getpgid(worker) != os.getpgid(server)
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

        here = f"projects/{project['id']}"
        task = admin.post(f"{here}/next/")["tasks"][0]
        label = project["labels"][0]["id"]
        assert admin.post(f"{here}/annotations/", id=str(uuid.uuid4()), task=task["id"], label=label)["labelled"] == 1

        worker = site.spawn("worker")
        assert admin.wait_for_job(job)["message"] == "1 added"
        assert (site.health(), admin.get("projects/1/")["pages"]) == (200, 163)
        worker.terminate()
        assert (worker.wait(30), site.health()) == (0, 503)


def test_a_worker_that_is_told_to_stop_hands_its_job_back(tmp_path):
    with Site(tmp_path).start(workers=False) as site:
        admin = site.admin()
        job = admin.start_import(admin.post("collections/", name="C")["id"], books(20, 200))
        worker = site.spawn("worker")
        wait_until(lambda: admin.get(f"jobs/{job}/")["state"] == "running", "the import starts")
        worker.terminate()
        assert (worker.wait(30), admin.get(f"jobs/{job}/")["state"]) == (0, "queued")


def test_the_web_process_loads_no_model_library(tmp_path):
    code = "import sys, labeling_site.wsgi, labeling_site.urls; print({'sklearn', 'torch'} & sys.modules.keys())"
    loaded = subprocess.run(
        [sys.executable, "-c", code], env=Site(tmp_path).environment, capture_output=True, check=True
    )
    assert loaded.stdout == b"set()\n"


def test_the_deployment_check_is_clean(tmp_path):
    site = Site(tmp_path, hosted=False, SCANSION_PUBLIC_URL="https://example.org/poetry")
    checked = site.command("check", "--deploy", "--fail-level", "WARNING")
    assert (checked.returncode, checked.stderr) == (0, "")
    assert (tmp_path / "data/secret_key").stat().st_mode & 0o077 == 0
