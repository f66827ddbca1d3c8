import time

from django.db import connection


def let_others_write(since: float) -> None:
    """Call it between a job's transactions, with the time at which the last one began.

    SQLite has no queue of writers, so others can write only while the job pauses.
    """
    if connection.vendor == "sqlite":
        time.sleep((time.monotonic() - since) / 2)
