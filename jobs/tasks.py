"""The one Celery task, and the polling thread that starts with each worker."""

import threading
from typing import Any

from celery import shared_task
from celery.signals import worker_ready, worker_shutdown

from jobs import running
from jobs.workers import poll_for_jobs

_stop_polling = threading.Event()
_pollers: list[threading.Thread] = []


@shared_task(name="jobs.drain")
def drain(queue: str) -> None:
    running.drain(queue)


@worker_ready.connect
def start_polling(sender: Any, **_: Any) -> None:
    queues = [queue.name for queue in sender.task_consumer.queues]
    poller = threading.Thread(target=poll_for_jobs, args=(sender.hostname, queues, _stop_polling), daemon=True)
    _pollers.append(poller)
    poller.start()


@worker_shutdown.connect
def stop_polling(**_: Any) -> None:
    _stop_polling.set()
    for poller in _pollers:
        poller.join()
