import os
import signal
import socket
import sys
import threading
import warnings
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import worker_shutting_down
from django.core.management.base import BaseCommand

from jobs.models import Queue
from jobs.running import hand_back_running_jobs
from jobs.tasks import stop_polling
from labeling_site.celery import app


class Command(BaseCommand):
    help = "Run one background worker. `serve` starts its own, so you need this only beside another web server."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queue",
            action="append",
            choices=Queue.values,
            help="take jobs from this queue only; can be repeated; default: all",
        )
        parser.add_argument("--until-input-ends", action="store_true", help=SUPPRESS)

    def handle(self, *_: Any, **options: Any) -> None:
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # or a terminal may stop it for logging from the background
        os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
        # Celery warns root about pickled messages, which this site does not accept.
        warnings.simplefilter("ignore", SecurityWarning)
        if options["until_input_ends"]:
            threading.Thread(target=_stop_when_input_ends, daemon=True).start()
        worker_shutting_down.connect(_stop_on_signal)
        worker = app.Worker(
            hostname=f"{os.getpid()}@{socket.gethostname()}",
            queues=options["queue"] or Queue.values,
            pool_cls="solo",
            concurrency=1,
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        worker.start()


def _stop_on_signal(**_: Any) -> None:
    """Stop from another thread, since the signal may have come in the middle of a job's transaction."""
    threading.Thread(target=_stop).start()


def _stop_when_input_ends() -> None:
    while os.read(sys.stdin.fileno(), 1):  # unbuffered, or the buffer's lock would hang a normal exit
        pass
    _stop()


def _stop() -> None:
    """Exit without waiting. A job may take an hour, and it is safe to run again."""
    try:
        stop_polling()
        hand_back_running_jobs()
    finally:
        os._exit(0)
