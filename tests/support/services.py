"""The hosted stack: PostgreSQL, Redis and an S3 server. TEST_STACK=hosted runs the tests on it.

PostgreSQL is the machine's own. The other two are started here, on free ports, so that a test may stop them.
"""

import atexit
import os
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import suppress
from functools import cache
from urllib.parse import urlsplit

import boto3
import psycopg
import requests

HOSTED = os.environ.get("TEST_STACK") == "hosted"
POSTGRES = os.environ.get("TEST_POSTGRES", "postgres://postgres@127.0.0.1/postgres")
_KEY = "only-for-tests"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.05)
    return result


def scratch_folder():
    folder = tempfile.mkdtemp(prefix="scansion-tests-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


class Server:
    def __init__(self, command, environment=()):
        self.command = command
        self.environment = os.environ | dict(environment)
        self.start()
        atexit.register(self.kill)

    def start(self):
        self.process = subprocess.Popen(
            self.command, env=self.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )

    def kill(self):
        self.process.kill()
        self.process.wait()


class Redis(Server):
    def __init__(self):
        port = free_port()
        super().__init__(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""])
        self.url = f"redis://127.0.0.1:{port}"


class S3(Server):
    def __init__(self, folder):
        address = f"127.0.0.1:{free_port()}"
        quiet = {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_ROOT_USER": _KEY, "MINIO_ROOT_PASSWORD": _KEY}
        super().__init__(["minio", "server", "--address", address, str(folder)], quiet)
        self.url = f"http://{address}"
        wait_until(self._is_ready, "the S3 server answers")
        client = boto3.client(
            "s3", "us-east-1", endpoint_url=self.url, aws_access_key_id=_KEY, aws_secret_access_key=_KEY
        )
        client.create_bucket(Bucket="scansion")

    def _is_ready(self):
        with suppress(requests.ConnectionError):
            return requests.get(f"{self.url}/minio/health/cluster", timeout=5).ok

    def variables(self):
        """For a site of its own in the bucket."""
        keys = {"AWS_ACCESS_KEY_ID": _KEY, "AWS_SECRET_ACCESS_KEY": _KEY, "AWS_EC2_METADATA_DISABLED": "true"}
        return keys | {"AWS_ENDPOINT_URL": self.url, "SCANSION_STORAGE_URL": f"s3://scansion/{uuid.uuid4().hex}"}


@cache
def shared_s3():
    return S3(scratch_folder())


def _administer(statement):
    with psycopg.connect(POSTGRES, autocommit=True) as database:
        database.execute(statement)


def new_database(like=None):
    """Its URL. `like` is another's, to copy."""
    name = f"scansion_{uuid.uuid4().hex}"
    _administer(f"CREATE DATABASE {name}" + (f" TEMPLATE {urlsplit(like).path[1:]}" if like else ""))
    atexit.register(_administer, f"DROP DATABASE {name} WITH (FORCE)")
    return urlsplit(POSTGRES)._replace(path=name).geturl()
