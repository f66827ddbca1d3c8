import time

from django.db import connection


def give_way(since: float) -> None:
    """For a job between two transactions. SQLite has no queue of writers, so others get in only while it rests."""
    if connection.vendor == "sqlite":
        time.sleep((time.monotonic() - since) / 2)
