"""Looking names up in outside lists. Every service here is a mock on loopback."""

import gzip
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.core.cache import cache

from entities.authorities import reconciliation
from entities.authorities.reconciliation import look_up
from labeling_site import environment
from tests.support.reconciliation import Service


@pytest.fixture
def service(settings):
    cache.clear()
    with closing(Service()) as started:
        settings.RECONCILIATION_SERVICES = [started.url]
        yield started


def test_it_is_off_unless_the_site_names_a_service(team, monkeypatch):
    assert team.ann.get(team.authority + "outside/", q="Paris") == []
    monkeypatch.setenv("SERVICES", "list.example/api")
    with pytest.raises(SystemExit, match="SERVICES: each address must start with http"):
        environment.web_addresses("SERVICES")


def test_a_name_is_looked_up_by_type(team, service):
    (listed,) = team.ann.get(team.authority + "outside/")
    assert (listed["name"], listed["types"][0]) == ("Mock list", {"id": "Q5", "name": "human"})
    assert len(team.ann.get(team.authority + "outside/", q="paris")[0]["candidates"]) == 2
    assert team.ann.get(team.authority + "outside/", q="Paris", service=0, type="Q5")[0]["candidates"] == [
        {
            "outside_id": "http://www.wikidata.org/entity/Q167646",
            "name": "Paris",
            "description": "son of Priam",
            "types": ["human"],
            "url": "https://list.example/wiki/Q167646",
        }
    ]
    assert service.requests == ["GET /api", "POST /api", "POST /api"]


def test_replies_are_untrusted(service):
    service.entities = [
        {"id": "a/b?c", "name": "x\0\u202e<b>\ud800" + "y" * 999, "description": {"a": 1}, "type": "Q5"},
        {"id": None, "name": "x"},
    ]
    (found,) = look_up("x")[0].candidates
    assert (found.name[:7], len(found.name), found.description, found.types) == ("x <b> y", 200, "", [])
    assert found.url == "https://list.example/wiki/a%2Fb%3Fc"
    cache.clear()
    service.manifest |= {"view": {"url": "javascript:alert('{{id}}')"}, "defaultTypes": 3, "name": []}
    (result,) = look_up("x")
    assert (result.name, result.types, result.candidates[0].url) == ("127.0.0.1", [], "")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (lambda handler: handler.send(429), "answered with the error 429"),
        (lambda handler: handler.send(200, b"<html>"), "did not reply as a reconciliation service does"),
        (lambda handler: handler.send(200, b'{"q0": []}'), "did not reply as a reconciliation service does"),
        (lambda handler: handler.send(200, b"[" * 100_000), "did not reply as a reconciliation service does"),
        (lambda handler: handler.send(200, gzip.compress(b" " * 2**23), **{"Content-Encoding": "gzip"}), "limit of 1"),
        (lambda handler: handler.send(307, Location="/api"), "redirected too often"),
        (lambda handler: None, "could not be reached"),
    ],
)
def test_a_failure_is_named(service, reply, cause):
    service.reply = reply
    (result,) = look_up("Paris")
    assert cause in result.error
    assert result.candidates == []


def test_a_redirect_is_followed_only_to_a_named_host(service, settings):
    with closing(Service()) as other:
        service.reply = lambda handler: handler.send(302, Location=other.url)
        assert "which this site does not call" in look_up("Paris")[0].error
        assert other.requests == []
        settings.RECONCILIATION_SERVICES = [service.url, other.url]
        assert len(look_up("Paris", service=0)[0].candidates) == 2


def test_a_slow_service_holds_up_neither_another_nor_the_server(service, settings, monkeypatch):
    arrived = threading.Semaphore(0)

    def trickle(handler):
        handler.send(200)
        arrived.release()
        while not service.stopping.wait(0.02):
            handler.wfile.write(b" ")

    service.reply = trickle
    with ThreadPoolExecutor(3) as requests:
        for _ in range(3):
            requests.submit(look_up, "Paris")
            assert arrived.acquire(timeout=30)
        assert "is busy" in look_up("Paris")[0].error
        service.stopping.set()
    service.stopping.clear()
    with closing(Service()) as other:
        settings.RECONCILIATION_SERVICES = [service.url, other.url]
        monkeypatch.setattr(reconciliation, "SECONDS_TO_ANSWER", 1.5)
        slow, quick = look_up("Paris")
    assert "did not answer within" in slow.error
    assert len(quick.candidates) == 2
