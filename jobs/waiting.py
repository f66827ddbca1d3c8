"""Waiting for a call that may hang, such as a download, in a job that can still be cancelled."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

Result = TypeVar("Result")
_REPORT_EVERY_SECONDS = 0.5


def wait_for(call: Callable[[], Result], report: Callable[[], None]) -> Result:
    """Makes the call in another thread, so it must not use the database, and calls `report` meanwhile.

    If `report` raises, as it does once the job is cancelled, the call is left to end by itself.
    """
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()  # not an executor's, which the process would wait for
    while not wait([outcome], _REPORT_EVERY_SECONDS).done:
        report()
    return outcome.result()
