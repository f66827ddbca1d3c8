"""Celery's filesystem transport, made safe against a message that is still being written."""

from queue import Empty
from typing import Any

from kombu.transport import filesystem


class Channel(filesystem.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        try:
            return super()._get(queue)
        except ValueError:  # it would kill the worker; the message is dropped instead, and polling finds the job
            raise Empty from None


class Transport(filesystem.Transport):
    Channel = Channel
