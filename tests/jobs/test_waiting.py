import threading

import pytest

from jobs.progress import Stopped
from jobs.waiting import wait_for


def stop():
    raise Stopped


def test_it_gives_the_calls_result_or_its_error():
    assert wait_for(lambda: 7, lambda: None) == 7
    with pytest.raises(ZeroDivisionError):
        wait_for(lambda: 1 / 0, lambda: None)


def test_a_cancelled_job_does_not_wait_for_a_call_that_hangs():
    never = threading.Event()
    with pytest.raises(Stopped):
        wait_for(never.wait, stop)
    never.set()
