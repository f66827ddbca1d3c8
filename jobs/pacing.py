import time

from django.db import connection


def let_others_write(since: float) -> None:
    """For a job between two transactions. SQLite has no queue of writers, so others get in only while it rests."""
    if connection.vendor == "sqlite":
        time.sleep((time.monotonic() - since) / 2)
