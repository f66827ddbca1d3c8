"""Fetching from a library politely: few requests at once, waiting when asked, and trying again after a failure."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from corpus.iiif.host_limits import pause, turn_at
from corpus.iiif.hosts import check_allowed, host_of
from formats.errors import Busy, FormatError
from formats.iiif.reading.values import parse_json
from formats.web_calls import CallFailed, Reply, TooSlow, Unreachable, call
from jobs.waiting import wait_for

MOST_BYTES = 100 * 2**20
ACCEPT_JSON = "application/ld+json, application/json, */*;q=0.1"
_PASSING_FAILURES = (408, 429, 500, 502, 503, 504)
_FIRST_BACKOFF_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 24 * 3600
_PAUSE_AFTER_SILENCE_SECONDS = 10


class Missing(FormatError):
    """The library will not give this file, so asking again is no use."""


class Interrupted(FormatError):
    """A failure that may pass."""


@dataclass(frozen=True)
class RetryPolicy:
    tries: int
    seconds_to_answer: float
    seconds_to_wait: float  # in all, when the library asks for time


IN_A_JOB = RetryPolicy(tries=5, seconds_to_answer=120, seconds_to_wait=900)
FOR_A_READER = RetryPolicy(tries=2, seconds_to_answer=25, seconds_to_wait=3)


@dataclass(frozen=True)
class Fetcher:
    """In a job, `report` is called while it waits, with the reason or with "", and may raise to stop it."""

    policy: RetryPolicy
    report: Callable[[str], None] | None = None

    def get(self, url: str, accept: str = "*/*", is_whole: Callable[[bytes], bool] | None = None) -> Reply:
        """`is_whole` is asked about a reply of no stated length, which may have been cut unnoticed."""
        check_allowed(url)
        failures = 0
        waited = 0.0
        while True:
            try:
                reply = self._once(url, accept)
                is_last_try = failures + 1 == self.policy.tries
                if is_last_try or not is_whole or _states_its_end(reply) or is_whole(reply.body):
                    return reply
                raise Interrupted("the reply was cut short")
            except Busy as busy:
                waited += busy.seconds
                if waited > self.policy.seconds_to_wait:
                    raise
                self._sleep(busy.seconds, f"waiting, as {host_of(url)} is busy")
            except Interrupted:
                failures += 1
                if failures == self.policy.tries:
                    raise
                self._sleep(_FIRST_BACKOFF_SECONDS * 2 ** (failures - 1), "trying again")

    def _once(self, url: str, accept: str) -> Reply:
        request = partial(_request, url, accept, self.policy.seconds_to_answer)
        if self.report:
            return wait_for(request, partial(self.report, ""))
        try:
            return request()
        except Interrupted as error:
            if not isinstance(error.__cause__, TooSlow):
                raise
            # Otherwise a library that hangs would hold all of the web server's threads.
            pause(host_of(url), _PAUSE_AFTER_SILENCE_SECONDS)
            raise Busy(host_of(url), _PAUSE_AFTER_SILENCE_SECONDS) from error

    def _sleep(self, seconds: float, why: str) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            if self.report:
                self.report(why)
            time.sleep(min(left, 0.5))


def _request(url: str, accept: str, seconds: float) -> Reply:
    host = host_of(url)
    with turn_at(host, time.monotonic() + seconds / 2):
        try:
            reply = call(
                url,
                None,
                purpose="labelling scanned books for research",
                deadline=time.monotonic() + seconds,
                most_bytes=MOST_BYTES,
                check_redirect=lambda target: check_allowed(target, f"{host} redirects to it"),
                headers={"Accept": accept},
            )
        except (TooSlow, Unreachable) as error:
            raise Interrupted(f"{host} {error}") from error
        except CallFailed as error:
            raise Missing(f"{host} {error}") from error
        if reply.status in _PASSING_FAILURES and (asked := _seconds_asked(reply)):
            pause(host, asked)
            raise Busy(host, asked)
    if reply.status in _PASSING_FAILURES:
        raise Interrupted(f"{host} answered with error {reply.status}")
    if reply.status in (401, 403):
        raise Missing(f"{host} refuses it (error {reply.status}); it may be only for readers who sign in there")
    if reply.status != 200:
        raise Missing(f"{host} answered with error {reply.status}")
    return reply


def _seconds_asked(reply: Reply) -> float:
    """Retry-After is a number of seconds or a date."""
    try:
        return min(Retry().parse_retry_after(reply.headers.get("Retry-After", "0")), _LONGEST_PAUSE_SECONDS)
    except (InvalidHeader, ValueError, OverflowError):
        return 0


def _states_its_end(reply: Reply) -> bool:
    return "Content-Length" in reply.headers or "chunked" in reply.headers.get("Transfer-Encoding", "").lower()


def is_whole_json(content: bytes) -> bool:
    """A web page counts as whole, and is left for the reader to refuse."""
    try:
        parse_json(content)
    except FormatError:
        return content.lstrip().startswith(b"<")
    return True
