"""A real site: `scansion serve` with its workers, on a data folder and port of its own."""

import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing
from functools import cache
from pathlib import Path

import psycopg
import requests

from tests.support.services import HOSTED, Redis, free_port, new_database, scratch_folder, shared_s3, wait_until

PASSWORD = "a long enough phrase"


@cache
def migrated_database(hosted):
    """Its URL or its file. Copying it saves each site the seconds that migrations take."""
    with Site(scratch_folder(), fresh=True, hosted=hosted) as site:
        site.command("migrate").check_returncode()
    return site.environment["DATABASE_URL"] if hosted else site.folder / "data/scansion.sqlite3"


class Site:
    def __init__(self, folder, fresh=False, hosted=HOSTED, **environment):
        self.folder = Path(folder)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {k: v for k, v in os.environ.items() if not re.match("SCANSION_|DATABASE_URL|REDIS_URL|DJANGO_", k)}
        self.environment = inherited | {"SCANSION_DATA": str(self.folder / "data"), "SCANSION_NER_RECIPE": "none"}
        self.log = self.folder / "serve.log"
        self.processes = []
        self.redis = Redis() if hosted else None
        self.folder.mkdir(parents=True, exist_ok=True)
        if hosted:
            database = new_database(None if fresh else migrated_database(hosted))
            self.environment |= shared_s3().variables() | {"DATABASE_URL": database, "REDIS_URL": self.redis.url}
        elif not fresh and not (self.folder / "data").exists():
            (self.folder / "data").mkdir()
            shutil.copy(migrated_database(hosted), self.folder / "data")
        self.environment |= {"SCANSION_SEARCH_MODEL": ""} | environment

    def command(self, *arguments, **options):
        command = [sys.executable, "-m", "labeling_site", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False, **options)

    def spawn(self, *arguments, stdin=None, **environment):
        with self.log.open("a") as log:
            command = [sys.executable, "-m", "labeling_site", *map(str, arguments)]
            self.processes.append(
                subprocess.Popen(command, env=self.environment | environment, stdin=stdin, stdout=log, stderr=log)
            )
        return self.processes[-1]

    def start(self, workers=True):
        self.server = self.spawn("serve", "--port", self.port, *([] if workers else ["--no-workers"]))
        wait_until(lambda: self.health() in ([200] if workers else [200, 503]), "the site answers")
        return self

    def start_lightly(self):
        """With one worker for all the queues, which starts sooner than four."""
        self.server = self.spawn("serve", "--port", self.port, "--no-workers")
        self.spawn("worker", "--until-input-ends", stdin=subprocess.PIPE)
        wait_until(lambda: self.health() == 200, "the site answers")
        return self

    def health(self):
        assert self.server.poll() is None, self.log.read_text()
        try:
            return requests.get(f"{self.url}/healthz", timeout=5).status_code
        except requests.ConnectionError:
            return None

    def workers(self):
        """The ids of the processes that `serve` started, by queue."""
        listing = subprocess.run(["ps", "-Aww", "-o", "pid=,ppid=,args="], capture_output=True, text=True, check=True)
        rows = [line.split(None, 2) for line in listing.stdout.splitlines()]
        own = [
            (re.search(r"--queue (\w+)", args), int(pid))
            for pid, parent, args in rows
            if int(parent) == self.server.pid
        ]
        return {found[1]: pid for found, pid in own if found}

    def query(self, sql):
        url = self.environment.get("DATABASE_URL")
        with closing(
            psycopg.connect(url) if url else sqlite3.connect(self.folder / "data/scansion.sqlite3", 30)
        ) as database:
            return database.execute(sql).fetchall()

    def unfinished_jobs(self):
        return self.query("SELECT kind, state FROM jobs_job WHERE finished_at IS NULL")

    def stop(self):
        for process in self.processes:
            if process.poll() is None:
                process.stdin.close() if process.stdin else process.send_signal(signal.SIGINT)
                process.wait(20)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        if self.redis:
            self.redis.kill()

    @property
    def first_link(self):
        return re.findall(r"\S+/join/\S+", self.log.read_text())[-1]

    def join(self, link, username):
        return Person(self.url, link.rsplit("/", 1)[1], username)

    def admin(self):
        return self.join(self.first_link, "admin")


class Person:
    """Uses the public API with a token, as a script would."""

    def __init__(self, url, invitation, username):
        self.api = f"{url}/api/"
        self.username = username
        joined = requests.post(f"{self.api}join/{invitation}/", json={"username": username, "password": PASSWORD})
        joined.raise_for_status()
        self.cookies = joined.cookies.get_dict()
        csrf = {"X-CSRFToken": self.cookies["scansion_csrf"]}
        token = requests.post(f"{self.api}account/tokens/", cookies=self.cookies, headers=csrf).json()["token"]
        self.http = requests.Session()
        self.http.headers["Authorization"] = f"Token {token}"

    def use_cookies(self):
        """From now on, as a browser does."""
        del self.http.headers["Authorization"]
        self.http.cookies.update(self.cookies)
        self.http.headers["X-CSRFToken"] = self.cookies["scansion_csrf"]
        return self

    def request(self, method, path, **options):
        response = self.http.request(method, self.api + path, timeout=60, **options)
        assert response.ok, f"{method} {path}: {response.status_code} {response.text}"
        return response

    def get(self, path):
        return self.request("GET", path).json()

    def post(self, path, **body):
        response = self.request("POST", path, json=body)
        return response.json() if response.content else None

    def start_import(self, collection, files):
        upload = str(uuid.uuid4())
        for path, content in files.items():
            self.request("PUT", f"uploads/{upload}/", params={"path": path}, data=content)
        return self.post(f"collections/{collection}/imports/", upload=upload)["job"]["id"]

    def wait_for_job(self, job):
        wait_until(lambda: self.get(f"jobs/{job}/")["finished_at"], f"job {job} ends")
        return self.get(f"jobs/{job}/")
