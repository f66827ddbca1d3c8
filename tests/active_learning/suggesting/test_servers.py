"""Servers that are slow, dead, or no longer named."""

import json
import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from active_learning.models import Suggester
from active_learning.suggesting import reading
from active_learning.suggesting.sources.ml_backend import MlBackendServer
from jobs.actions import recover_abandoned_jobs
from jobs.models import Job, JobState, Queue, Worker
from jobs.running import drain
from jobs.workers import poll_for_jobs
from labeling_site.environment import servers
from suggesters.ml_backend import MlBackend
from tests.support.services import wait_until
from tests.support.suggesting import add, asked, end_pauses, name_server, path_of, state_of, words
from tests.support.team import run_jobs

KEY = "sk-a-secret-key"


@pytest.fixture
def server(team, backend):
    return add(team, "ml_backend", settings={"server": "lab"})


def read_all(team, suggester):
    return team.admin.post(path_of(team, suggester) + "reading/", scope="coming")


def test_only_workers_call_a_server_and_never_in_a_transaction(team, backend, server, monkeypatch):
    in_transaction = []
    report = reading._report
    monkeypatch.setattr(
        reading, "_report", lambda *given: in_transaction.append(connection.in_atomic_block) or report(*given)
    )
    Worker.objects.create(name="worker", queue=Queue.SUGGESTING, seen_at=timezone.now())
    first, second = team.held_tasks(team.admin, preload=1)
    assert asked(team, first)["pending"]
    assert backend.requests == []
    run_jobs()
    assert backend.texts == [first["page"]["text"], second["page"]["text"]]
    assert set(in_transaction) == {False}
    assert not asked(team, second)["pending"]


def test_a_server_that_hangs_delays_nothing_even_with_only_the_released_three_workers(team, backend, server):
    backend.reply = lambda _: backend.stopping.wait()
    read_all(team, server)
    [task] = team.held_tasks(team.admin)
    stop = threading.Event()

    def imports_worker():
        poll_for_jobs("imports", [Queue.IMPORTS], stop)
        connection.close()

    worker = threading.Thread(target=imports_worker)
    worker.start()
    try:
        wait_until(lambda: backend.texts, "the server is called")
        for queue in (Queue.SAMPLING, Queue.TRAINING):
            Worker.objects.create(name=queue, queue=queue, seen_at=timezone.now() + timedelta(hours=1))
        assert team.admin.client.get("/healthz").status_code == 200
        add(team, "word_list", text="Paris\tPER")
        wait_until(lambda: asked(team, task)["spans"], "the word list suggests")
        assert team.mark(team.admin, task)["tasks"]
        assert state_of(team, server)["job"]["state"] == "running"
        team.admin.patch(path_of(team, server), enabled=False)
        team.admin.send("delete", path_of(team, server) + "reading/")
        wait_until(lambda: not Job.objects.filter(queue=Queue.SUGGESTING, finished_at=None), "it is cancelled")
    finally:
        stop.set()
        worker.join()
    assert (len(backend.texts), state_of(team, server)["pages_waiting"]) == (1, 0)


def test_reading_goes_on_in_slices_with_held_pages_first(team, backend, server, monkeypatch):
    monkeypatch.setattr(reading, "SLICE_SECONDS", -1)
    pages = list(team.project.pool.order_by("-rank").values_list("page", flat=True))
    progress = team.admin.post(path_of(team, server) + "reading/", pages=pages)
    assert (progress["pages_requested"], progress["pages_waiting"]) == (6, 6)
    [task] = team.held_tasks(team.admin)
    run_jobs()
    assert (backend.texts[0], len(backend.texts)) == (task["page"]["text"], 6)
    assert Job.objects.filter(kind="run_suggester").count() == 6
    assert read_all(team, server)["pages_waiting"] == 0
    team.admin.post(path_of(team, server) + "reading/", 400, pages=[max(pages) + 1])


def test_a_failing_server_is_left_alone_for_longer_each_time_and_its_key_is_never_shown(team, backend, settings):
    name_server(settings, backend, KEY)
    backend.reply = lambda handler: handler.send(500, {"error": f"No GPU for {KEY}"})
    server = add(team, "ml_backend", settings={"server": "lab"})
    read_all(team, server)
    Worker.objects.create(name="worker", queue=Queue.SUGGESTING, seen_at=timezone.now())
    [task] = team.held_tasks(team.admin)
    for pause in (10, 20, 40):
        end_pauses()
        failed = Job.objects.filter(state=JobState.FAILED).latest("pk")
        retry_at = Suggester.objects.get().retry_at
        assert failed.started_at <= retry_at - timedelta(seconds=pause) <= failed.finished_at
    assert not asked(team, task)["pending"]
    assert len(backend.texts) == 3
    assert "No GPU" in state_of(team, server)["last_error"]
    stored = [list(model.objects.values()) for model in (Job, Suggester)]
    everything = json.dumps([team.report("suggesters"), stored], default=str)
    assert KEY not in everything
    assert backend.url not in everything

    backend.reply = None
    team.admin.post(path_of(team, server) + "reading/", count=1)
    drain(Queue.SUGGESTING)
    state = state_of(team, server)
    assert (state["pages_read"], state["last_error"], state["job"]) == (6, "", None)


def test_a_key_is_hidden_even_in_an_error_that_nobody_foresaw(team, backend, server, settings, monkeypatch, caplog):
    name_server(settings, backend, KEY)

    def fail(*_):
        raise ValueError(f"bad header {KEY}")

    monkeypatch.setattr(MlBackend, "predict", fail)
    read_all(team, server)
    end_pauses()
    assert state_of(team, server)["last_error"] == "ValueError: bad header [hidden]"
    assert KEY not in caplog.text


def test_a_busy_server_is_given_the_time_that_it_asks_for(team, backend, server):
    backend.reply = lambda handler: handler.send(429, Retry_After="7200")
    read_all(team, server)
    end_pauses()
    assert Job.objects.get(kind="run_suggester", finished_at=None).not_before > timezone.now() + timedelta(hours=1)


def test_one_page_that_always_fails_blocks_no_other(team, backend, server):
    def reply(handler):
        handler.send(500) if "Leaf 2" in backend.texts[-1] else handler.send(200, {"results": [{"result": []}]})

    backend.reply = reply
    read_all(team, server)
    for _ in range(5):
        end_pauses()
    state = state_of(team, server)
    assert (state["pages_read"], state["pages_failed"], state["job"], len(backend.texts)) == (5, 1, None, 8)
    assert "500" in state["last_error"]


def test_a_suggester_that_kills_its_worker_is_paused(team, server):
    long_ago = timezone.now() - timedelta(hours=1)
    Job.objects.filter(kind="run_suggester").update(state=JobState.RUNNING, attempts=3, heartbeat_at=long_ago)
    recover_abandoned_jobs()
    assert "memory" in state_of(team, server)["last_error"]
    assert Suggester.objects.get().is_backing_off


def test_a_server_that_is_dropped_from_the_setting_is_not_called(team, backend, server, settings):
    [first] = team.held_tasks(team.admin)
    assert len(words(team, first)) == 2
    read_all(team, server)
    settings.SUGGESTER_SERVERS = {}
    calls = len(backend.requests)
    [second] = team.answer(team.admin, first, "skipped")["tasks"]
    assert words(team, second) == []
    team.admin.post(path_of(team, server) + "reading/", 409, scope="coming")
    assert len(backend.requests) == calls
    assert "no longer name lab" in state_of(team, server)["unavailable"]
    assert MlBackendServer().choices() == []


def named(monkeypatch, setting):
    monkeypatch.setenv("SERVERS", setting)
    monkeypatch.setenv("KEY_LAB_NER", KEY)
    return servers("SERVERS", "KEY_", ("ml-backend", "chat"))


def test_the_setting_names_several_servers_each_with_its_own_key(monkeypatch):
    assert named(monkeypatch, "") == {}
    assert named(
        monkeypatch, "lab-ner ml-backend https://example.org/ner,\n local  Chat http://127.0.0.1:11434/v1,"
    ) == {
        "lab-ner": {"protocol": "ml-backend", "url": "https://example.org/ner", "key": KEY},
        "local": {"protocol": "chat", "url": "http://127.0.0.1:11434/v1", "key": ""},
    }


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        (f"https://example.org/?key={KEY}", "NAME PROTOCOL ADDRESS"),
        (f"https://example.org/?key={KEY} chat lab", "needs a name"),
        (f"lab chat https://me:{KEY}@example.org", "Put USER:PASSWORD in KEY_LAB"),
        ("lab grpc https://example.org", "ml-backend or chat"),
        ("lab chat example.org", "must start with http"),
        ("a-b chat https://example.org, A_B chat https://example.com", "server 2 needs a name of its own"),
    ],
)
def test_a_malformed_setting_stops_the_site_without_quoting_an_address(monkeypatch, setting, cause):
    with pytest.raises(SystemExit, match=cause) as stopped:
        named(monkeypatch, setting)
    assert KEY not in str(stopped.value)
