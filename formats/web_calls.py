"""Calling an outside service, within limits on time, on the size of the reply, and on where it may redirect to."""

import re
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from urllib.parse import urljoin, urlsplit

import requests
import urllib3

_MOST_REDIRECTS = 6
_SECONDS_TO_CONNECT = 10
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class CallFailed(Exception):
    """Its message goes on from the service's name."""


class TooSlow(CallFailed):
    def __init__(self) -> None:
        super().__init__("did not answer in time")


class Unreachable(CallFailed):
    """The connection could not be made, or it broke."""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytes
    url: str  # after any redirects


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Requests would read all of a redirect's body, and turn a POST into a GET. So `call` follows them."""


def call(
    url: str,
    body: bytes | dict[str, str] | None,
    *,
    purpose: str,
    deadline: float,
    most_bytes: int,
    check_redirect: Callable[[str], None],
    headers: Mapping[str, str] | None = None,
    auth: requests.auth.AuthBase | None = None,
) -> Reply:
    """POST the body, or GET if there is none. `check_redirect` gets each new address, and raises to refuse it."""
    try:
        with _Session() as session:
            session.headers["User-Agent"] = f"Scansion/{version('scansion')} ({purpose})"
            session.headers["Accept"] = "application/json"
            session.headers.update(headers or {})
            session.auth = auth
            for _ in range(_MOST_REDIRECTS + 1):
                method = "GET" if body is None else "POST"
                seconds = _seconds_left(deadline)
                timeout = min(seconds, _SECONDS_TO_CONNECT), seconds
                with session.request(method, url, data=body, timeout=timeout, stream=True) as response:
                    if not response.is_redirect:
                        content = _body(response, deadline, most_bytes)
                        return Reply(response.status_code, response.headers, content, url)
                    url = _redirected(url, response.headers["Location"])
                    check_redirect(url)
                    if response.status_code == 303:
                        body = None
    except requests.ConnectTimeout:
        raise Unreachable("could not be reached") from None
    except (requests.Timeout, urllib3.exceptions.TimeoutError):
        raise TooSlow from None
    except urllib3.exceptions.ProtocolError:
        raise Unreachable("broke off its reply") from None
    except (requests.RequestException, urllib3.exceptions.HTTPError):
        raise Unreachable("could not be reached") from None
    raise CallFailed("redirected too often")


def printable(value: object, longest: int) -> str:
    """A service's text or number, on one line and fit to show. Any other value gives nothing."""
    text = str(value) if isinstance(value, str | int) else ""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())[:longest]


def only_to_hosts_of(allowed: Collection[str]) -> Callable[[str], None]:
    """A check for redirects. The port must be the same too, but a service may move from HTTP to HTTPS."""

    def check(url: str) -> None:
        wanted = urlsplit(url)
        for each in map(urlsplit, allowed):
            if wanted.netloc.lower() == each.netloc.lower() and wanted.scheme in (each.scheme, "https"):
                return
        raise CallFailed(f"redirected to {printable(wanted.netloc, 80)}, which this site does not call")

    return check


def _redirected(url: str, location: str) -> str:
    try:
        return urljoin(url, location)
    except ValueError:
        raise CallFailed("redirected to something that is no address") from None


def _seconds_left(deadline: float) -> float:
    left = deadline - time.monotonic()
    if left <= 0:
        raise TooSlow
    return left


def _body(response: requests.Response, deadline: float, most_bytes: int) -> bytes:
    body = bytearray()
    while chunk := response.raw.read1(2**16, decode_content=True):
        _seconds_left(deadline)
        body += chunk
        if len(body) > most_bytes:
            raise CallFailed(f"sent more than the limit of {most_bytes // 2**20} MB")
    return bytes(body)
