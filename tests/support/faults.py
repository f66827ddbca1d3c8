"""Sixteen annotators at work while things break. The same run is a short test and a long benchmark."""

import hashlib
import json
import os
import random
import shutil
import signal
import subprocess
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Event
from zipfile import ZipFile

import requests

from tests.support import files
from tests.support.services import S3, wait_until
from tests.support.site import Site

ANNOTATORS = 16
_HIRE = f"""from annotations.people.members import *; from labeling_site.accounts.authentication import make_token
for number in range({ANNOTATORS}):
    join_project(Project.objects.get(), user := User.objects.create_user(f"a{{number}}"), Role.ANNOTATOR)
    print(make_token(user, "faults")[1])"""
_OVERSERVED = """SELECT d.id FROM annotations_draw d JOIN annotations_task t ON t.draw_id = d.id
    WHERE t.state <> 'released' GROUP BY d.id, d.wanted HAVING COUNT(*) > d.wanted OR d.wanted > 2"""


def books(name, count, pages):
    return {
        f"{name}{b}.txt": "\f".join(files.prose(f"{name}{b}/{page}") for page in range(pages)) for b in range(count)
    }


class Disk:
    """A file system of its own, which can be made full at once. Mounting it takes root."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        self.mounted = not subprocess.run(
            ["mount", "-t", "tmpfs", "-o", "size=8g", "faults", folder], capture_output=True, check=False
        ).returncode

    def fill(self):
        subprocess.run(
            ["mount", "-o", f"remount,size={shutil.disk_usage(self.folder).used + 2**22}", self.folder], check=True
        )
        with suppress(OSError), (self.folder / "filling").open("wb", buffering=0) as file:
            while True:
                file.write(bytes(4096))

    def free(self):
        subprocess.run(["mount", "-o", "remount,size=8g", self.folder], check=True)
        (self.folder / "filling").unlink(missing_ok=True)

    def close(self):
        if self.mounted:
            subprocess.run(["umount", "--lazy", self.folder], check=True)


class FaultRun:
    def __init__(self, folder, labels, hosted, rounds=1, seed=0):
        self.folder = Path(folder)
        self.wanted = labels
        self.hosted = hosted
        self.rounds = rounds
        self.seed = seed
        self.acknowledged = {}
        self.counts = Counter()
        self.over = Event()
        self.imports = []

    def run(self):
        """Returns the counts. Those of `wrong` must be 0."""
        with ExitStack() as stack:
            self.disk = Disk(self.folder / "disk")
            stack.callback(self.disk.close)
            (self.disk.folder / "tmp").mkdir()
            environment = {"SCANSION_JOB_SILENCE_SECONDS": "7", "TMPDIR": str(self.disk.folder / "tmp")}
            if self.hosted:
                s3 = S3(self.disk.folder / "s3")
                stack.callback(s3.kill)
                environment |= s3.variables()
            self.site = stack.enter_context(Site(self.disk.folder, hosted=self.hosted, **environment))
            self.site.log = self.folder / "serve.log"
            tokens = self._prepare()
            with ThreadPoolExecutor(ANNOTATORS) as pool:
                working = [
                    pool.submit(self._annotate, token, random.Random(f"{self.seed}/{n}"))
                    for n, token in enumerate(tokens)
                ]
                try:
                    self._break_things(working)
                finally:
                    self.over.set()
                for each in working:
                    each.result()
            return self._audit()

    def _prepare(self):
        folder = files.write(self.folder / "books", books("b", 4, self.wanted // 2 + 200))
        self.site.command("import_books", *folder.iterdir(), "--collection", "Books").check_returncode()
        self.site.start(workers=not self.hosted)
        self._start_own_workers()
        self.admin = self.site.admin()
        project = self.admin.post("projects/", name="Faults", collections=[1], overlap_share=0.3, seed=self.seed)
        for label in project["labels"]:  # a forest learns in seconds, where the finder would take minutes
            self.admin.request(
                "PATCH", f"projects/1/labels/{label['id']}/", json={"positive": label["name"] == "RECIPE"}
            )
        self.labels = [label["id"] for label in project["labels"] if label["name"] in ("RECIPE", "PROSE")]
        self.other_collection = self.admin.post("collections/", name="More")["id"]
        return self.site.command("shell", "-v", "0", "-c", _HIRE).stdout.split()

    def _start_own_workers(self):
        """On the hosted stack they share no folder with the web process."""
        queues = (["--queue", "imports"], ["--queue", "sampling", "--queue", "training"]) if self.hosted else ()
        self.workers = [
            self.site.spawn("worker", *each, SCANSION_DATA=str(self.disk.folder / f"worker{n}"))
            for n, each in enumerate(queues)
        ]

    def _annotate(self, token, chance):
        http = requests.Session()
        here = f"{self.site.url}/api/projects/1/"
        http.headers["Authorization"] = f"Token {token}"

        def post(route, body):
            """As the workbench's outbox does: again and again, until the server says that it has it."""
            deadline = time.monotonic() + 180
            while time.monotonic() < deadline:
                fault = chance.choices(
                    [None, "requests cut off", "replies dropped", "requests repeated"], [91, 3, 3, 3]
                )[0]
                with suppress(requests.RequestException):
                    response = http.post(here + route, json=body, timeout=0.002 if fault == "requests cut off" else 60)
                    assert response.ok or response.status_code == 503, (response.status_code, response.text)
                    if fault == "requests repeated":
                        http.post(here + route, json=body, timeout=60)
                    self.counts["refused with 503"] += not response.ok
                    if response.ok and fault in (None, "requests repeated"):
                        self.counts[fault] += 1
                        return response.json()["tasks"]
                self.counts[fault] += 1
                time.sleep(0 if fault else 0.2)
            raise TimeoutError(route)

        held = post("next/", {})
        while held and not self.over.is_set():
            answer = {"id": str(uuid.uuid4()), "task": held[0]["id"], "label": chance.choice(self.labels)}
            held = post("annotations/", answer)
            self.acknowledged[uuid.UUID(answer["id"])] = answer["task"], answer["label"]
            time.sleep(0.4 * (self.wanted < 1000))  # or a short run would be over before anything broke

    def _break_things(self, working):
        faults = [self._kill_workers_in_an_import, self._back_up, self._kill_the_web_process]
        faults += [self._restart_redis] * self.hosted + [
            self._fill_in_an_import,
            self._fill_in_a_release,
        ] * self.disk.mounted
        faults *= self.rounds
        for number, fault in enumerate([*faults, lambda: None], 1):
            goal = self.wanted * number // (len(faults) + 1)
            wait_until(
                lambda goal=goal: len(self.acknowledged) >= goal or any(each.done() for each in working),
                "labels come",
                600,
            )
            fault()

    def _while_running(self, job):
        wait_until(lambda: self.admin.get(f"jobs/{job}/")["state"] != "queued", f"job {job} starts", 300)

    def _start_import(self):
        more_books = books(f"more{len(self.imports)}-", 6, 40)
        self.imports.append(more_books)
        self._while_running(self.admin.start_import(self.other_collection, more_books))

    def _kill_workers_in_an_import(self):
        wait_until(lambda: self.site.health() == 200, "the workers are there")
        workers = [each.pid for each in self.workers] or self.site.workers().values()
        self._start_import()
        for pid in workers:
            os.kill(pid, signal.SIGKILL)
            self.counts["workers killed"] += 1
        self._start_own_workers()

    def _kill_the_web_process(self):
        self.site.server.kill()
        self.site.server.wait()
        self.site.start(workers=not self.hosted)
        self.admin.http.close()
        self.counts["web processes killed"] += 1

    def _restart_redis(self):
        self.site.redis.kill()
        time.sleep(1.5)
        self.site.redis.start()
        self.counts["restarts of Redis"] += 1

    def _fill_the_disk(self):
        self.disk.fill()
        time.sleep(2.5)
        self.disk.free()
        self.counts["full disks"] += 1

    def _fill_in_an_import(self):
        self._start_import()
        self._fill_the_disk()

    def _fill_in_a_release(self):
        self._while_running(self.admin.post("projects/1/releases/", name=uuid.uuid4().hex)["job"]["id"])
        self._fill_the_disk()

    def _back_up(self):
        """The project's count is kept in the transaction of each answer, so it shows a copy of two moments."""
        before = set(self.acknowledged)
        path = self.folder / "backup.zip"
        self.site.command("backup", path).check_returncode()
        with ZipFile(path) as archive:
            tables = json.loads(archive.read("manifest.json"))["tables"]

            def column(table, name):
                at = tables[table]["columns"].index(name)
                return [json.loads(line)[at] for line in archive.open(f"tables/{table}.jsonl")]

            saved = set(map(uuid.UUID, column("annotations.annotation", "client_id")))
            counted = (
                column("annotations.project", "answer_count")[0],
                sum(column("annotations.membership", "labelled")),
            )
        self.counts["backups"] += 1
        self.counts["wrong: inconsistent backups"] += not (before <= saved and counted == (len(saved),) * 2)

    def _audit(self):
        site = self.site
        admin = self.admin
        wait_until(lambda: not site.unfinished_jobs(), "every job ends", 900)
        failures = site.query("SELECT kind, message FROM jobs_job WHERE state = 'failed'")
        # What a user would do about a failure: ask again.
        admin.wait_for_job(
            admin.start_import(self.other_collection, {k: v for each in self.imports for k, v in each.items()})
        )
        admin.wait_for_job(admin.post("projects/1/releases/", name="last")["job"]["id"])
        releases = [each for each in admin.get("projects/1/releases/") if each["summary"]]
        digests = [
            hashlib.sha256(admin.request("GET", f"projects/1/releases/{each['id']}/download/").content).hexdigest()
            for each in releases
        ]
        rows = site.query("SELECT client_id, task_id, label_id FROM annotations_annotation")
        saved = {uuid.UUID(str(client_id)): (task, label) for client_id, task, label in rows}
        pages = site.query(
            "SELECT COUNT(*) FROM corpus_page p JOIN corpus_book b ON b.id = book_id AND identifier LIKE 'more%'"
        )
        del self.counts[None]
        return dict(self.counts) | {
            "labels acknowledged": len(self.acknowledged),
            "jobs done": len(site.query("SELECT id FROM jobs_job WHERE state = 'done'")),
            "jobs failed": dict(Counter(f"{kind}: {message}" for kind, message in failures)),
            "wrong: lost": sum(saved.get(key) != answer for key, answer in self.acknowledged.items()),
            "wrong: doubled": len(rows) - len({task for _, task, _ in rows}),
            "wrong: not exported": len(rows)
            - admin.request("GET", "projects/1/export/labels.jsonl").content.count(b"\n"),
            "wrong: pages with too many annotators": len(site.query(_OVERSERVED)),
            "wrong: failures with no reason": sum(not message for _, message in failures),
            "wrong: pages missing from imports": 240 * len(self.imports) - pages[0][0],
            "wrong: damaged releases": not releases or digests != [each["summary"]["sha256"] for each in releases],
        }
