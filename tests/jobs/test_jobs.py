import threading
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from jobs import actions, kinds
from jobs.actions import cancel, enqueue, recover_abandoned_jobs
from jobs.models import Job, JobState, Queue, Worker
from jobs.running import drain
from jobs.workers import poll_for_jobs
from labeling_site.celery import app


@pytest.fixture
def declare(database, monkeypatch):
    def kind_for(work, **options):
        monkeypatch.setitem(kinds.KINDS, "test", None)
        return kinds.job_kind("test", Queue.IMPORTS, **options)(work)

    return kind_for


def outcome(job):
    job.refresh_from_db()
    return job.state, job.message


def test_a_burst_of_requests_is_one_routine_job(declare):
    runs = []
    kind = declare(lambda run: runs.append(run.job.subject) or "ok", routine=True)
    for subject in "aaaba":
        enqueue(kind, subject, {})
    drain("imports")
    assert runs == ["a", "b"]


def test_a_request_during_a_run_gets_a_run_of_its_own_afterwards(declare):
    runs = []

    def work(run):
        if not runs:
            enqueue(kind, "a", {})
            drain("imports")  # as a second worker would
        runs.append(run.job.pk)
        return "ok"

    kind = declare(work, routine=True)
    first = enqueue(kind, "a", {})
    drain("imports")
    assert runs == [first.pk, first.pk + 1]


def test_a_delayed_job_waits(declare):
    job = enqueue(declare(lambda run: "ok"), "a", {}, delay=timedelta(minutes=1))
    drain("imports")
    assert outcome(job)[0] == "queued"


def test_a_failure_says_why_cleans_up_and_spares_the_next_job(declare):
    cleaned = []
    kind = declare(lambda run: str(1 / run.job.arguments["by"]), clean_up=lambda job: cleaned.append(job.pk))
    jobs = [enqueue(kind, "a", {"by": by}) for by in (0, 2)]
    drain("imports")
    assert list(map(outcome, jobs)) == [("failed", "ZeroDivisionError: division by zero"), ("done", "0.5")]
    assert cleaned == [job.pk for job in jobs]


def test_jobs_can_be_cancelled_before_and_while_they_run(declare):
    def work(run):
        cancel(run.job)
        run.report(0.5, "half")
        return "finished"

    kind = declare(work)
    waiting = enqueue(kind, "a", {})
    running = enqueue(kind, "b", {})
    cancel(waiting)
    drain("imports")
    assert [(outcome(job)[0], job.attempts) for job in (waiting, running)] == [("cancelled", 0), ("cancelled", 1)]


@pytest.mark.parametrize(
    ("attempts", "silent_minutes", "state"), [(1, 0, "running"), (1, 5, "queued"), (3, 5, "failed")]
)
def test_a_silent_job_runs_again_up_to_a_cap(declare, attempts, silent_minutes, state):
    kind = declare(lambda run: "ok", routine=True)
    job = enqueue(kind, "a", {})
    heartbeat = timezone.now() - timedelta(minutes=silent_minutes)
    Job.objects.update(state=JobState.RUNNING, attempts=attempts, heartbeat_at=heartbeat)
    enqueue(kind, "a", {})
    recover_abandoned_jobs()
    assert outcome(job)[0] == state


def test_a_killed_commands_job_is_not_run_by_a_worker(declare):
    job = enqueue(declare(lambda run: "ok"), "a", {})
    Job.objects.update(state=JobState.RUNNING, for_command=True, heartbeat_at=timezone.now() - timedelta(minutes=5))
    recover_abandoned_jobs()
    assert outcome(job) == ("failed", "Its command was stopped.")


def test_a_worker_is_woken_only_after_commit(declare, monkeypatch):
    woken = []
    monkeypatch.setattr(actions, "wake_worker", woken.append)
    with transaction.atomic():
        enqueue(declare(lambda run: "ok"), "a", {})
        assert woken == []
    assert woken == ["imports"]


def test_a_half_written_message_does_not_kill_a_worker(settings):
    (settings.DATA_DIR / "broker/1_a.spare.msg").touch()
    with app.connection_for_read() as connection:
        assert connection.default_channel.basic_get("spare") is None
    assert not (settings.DATA_DIR / "broker/1_a.spare.msg").exists()


def test_what_a_person_asked_for_does_not_wait_for_routine_jobs(declare):
    runs = []
    for subject, routine in (("routine", True), ("asked", False)):
        enqueue(declare(lambda run: runs.append(run.job.subject) or "ok", routine=routine), subject, {})
    drain("imports")
    assert runs == ["asked", "routine"]


def test_polling_outlives_a_fault_in_storage(declare):
    stop = threading.Event()

    def clean_up(_):
        stop.set()
        raise OSError

    enqueue(declare(lambda run: "ok", clean_up=clean_up), "a", {})
    Job.objects.update(state=JobState.RUNNING, attempts=3, heartbeat_at=timezone.now() - timedelta(minutes=5))
    poll_for_jobs("watch", ["imports"], stop)
    assert (Job.objects.get().state, Worker.objects.count()) == ("failed", 0)
