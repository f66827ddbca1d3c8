"""Ringing a Redis that stalls, or whose certificate is not to be trusted."""

import os
import socket
import subprocess
import sys

import pytest

from tests.conftest import required_program
from tests.support.services import Server, free_port, wait_until

WAKE = """
import django
django.setup()
from jobs.actions import wake_worker
for _ in range({times}):
    wake_worker("imports")
"""


def complaints_on_ringing(url, times=1, **variables):
    own = {"REDIS_URL": url, "DJANGO_SETTINGS_MODULE": "labeling_site.settings"}
    command = [sys.executable, "-c", WAKE.format(times=times)]
    done = subprocess.run(
        command, env=os.environ | own | variables, capture_output=True, text=True, check=True, timeout=120
    )
    return done.stderr


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def redis_with_tls(tmp_path):
    """Its port, and its certificate, which is for 127.0.0.1 alone and signed by nobody."""
    key = tmp_path / "key.pem"
    certificate = tmp_path / "certificate.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -days 1"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([required_program("openssl"), *request.split(), *names], capture_output=True, check=True)
    port = free_port()
    options = f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no --dir {tmp_path}".split()
    files = ["--tls-cert-file", certificate, "--tls-key-file", key]
    server = Server([required_program("redis-server"), *options, *files, "--save", ""])
    wait_until(lambda: is_listening(port), "Redis listens")
    yield port, certificate
    server.kill()


def test_a_certificate_must_be_trusted_and_name_the_host(redis_with_tls):
    port, certificate = redis_with_tls
    assert "certificate verify failed" in complaints_on_ringing(f"rediss://127.0.0.1:{port}")
    assert "mismatch" in complaints_on_ringing(f"rediss://localhost:{port}", SSL_CERT_FILE=str(certificate))
    assert complaints_on_ringing(f"rediss://127.0.0.1:{port}?ssl_ca_certs={certificate}") == ""


def test_a_redis_that_never_answers_is_given_up_on_once_for_many_jobs():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        complaints = complaints_on_ringing(f"redis://127.0.0.1:{silent.getsockname()[1]}", times=100)
    assert complaints.count("The broker could not be reached: Timeout") == 1
