import threading
from wsgiref.simple_server import WSGIRequestHandler, make_server

import pytest
from django.core.wsgi import get_wsgi_application
from django.db import connections
from rest_framework.test import APIClient

import scansion_client


@pytest.fixture(scope="session")
def served_port():
    """The tests' own database, over HTTP. It has no worker, so a test decides when jobs run."""
    django = get_wsgi_application()

    class Handler(WSGIRequestHandler):
        def handle(self):
            super().handle()
            connections.close_all()

        def log_message(self, *_):
            pass

    with make_server("127.0.0.1", 0, django, handler_class=Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server.server_port
        server.shutdown()


@pytest.fixture
def connect(served_port, database, settings):
    """Connects as a `Member`, to the tests' own database."""
    settings.ALLOWED_HOSTS = ["127.0.0.1", "testserver"]

    def as_member(member, url=f"http://127.0.0.1:{served_port}", **options):
        browser = APIClient()
        browser.force_login(member.user)
        token = browser.post("/api/account/tokens/").json()["token"]
        return scansion_client.Site(url, token, progress=False, **options)

    return as_member
