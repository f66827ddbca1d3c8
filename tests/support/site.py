"""A real site: `scansion serve` with its workers, on a data folder and port of its own."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
import uuid
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import requests

PASSWORD = "a long enough phrase"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.1)
    return result


@cache
def _migrated_database():
    """Copying it saves each site the seconds that migrations take."""
    with TemporaryDirectory() as folder:
        Site(folder, fresh=True).command("migrate").check_returncode()
        return Path(folder, "data/scansion.sqlite3").read_bytes()


class Site:
    def __init__(self, folder, fresh=False, **environment):
        self.folder = Path(folder)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {k: v for k, v in os.environ.items() if not re.match("SCANSION_|DATABASE_URL|REDIS_URL|DJANGO_", k)}
        self.environment = inherited | {"SCANSION_DATA": str(self.folder / "data"), "SCANSION_NER_RECIPE": "none"}
        self.environment |= {"SCANSION_SEARCH_MODEL": ""} | environment
        self.log = self.folder / "serve.log"
        self.processes = []
        if not fresh and not (data := self.folder / "data").exists():
            data.mkdir(parents=True)
            (data / "scansion.sqlite3").write_bytes(_migrated_database())

    def command(self, *arguments, **options):
        command = [sys.executable, "-m", "labeling_site", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False, **options)

    def spawn(self, *arguments):
        with self.log.open("a") as log:
            command = [sys.executable, "-m", "labeling_site", *map(str, arguments)]
            self.processes.append(subprocess.Popen(command, env=self.environment, stdout=log, stderr=log))
        return self.processes[-1]

    def start(self, workers=True):
        self.server = self.spawn("serve", "--port", self.port, *([] if workers else ["--no-workers"]))
        wait_until(lambda: self.health() in ([200] if workers else [200, 503]), "the site answers")
        return self

    def health(self):
        assert self.server.poll() is None, self.log.read_text()
        try:
            return requests.get(f"{self.url}/healthz", timeout=5).status_code
        except requests.ConnectionError:
            return None

    def stop(self):
        for process in self.processes:
            if process.poll() is None:
                process.send_signal(signal.SIGINT)
                process.wait(20)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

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
        token = requests.post(f"{self.api}account/token/", cookies=self.cookies, headers=csrf).json()["token"]
        self.http = requests.Session()
        self.http.headers["Authorization"] = f"Token {token}"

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
