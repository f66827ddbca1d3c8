"""Requests to one site. A request is sent again only if that cannot make it act twice."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from requests.auth import AuthBase

from scansion_client.errors import OutcomeUnknown, Refused, ScansionError, Unavailable

Row = dict[str, Any]

_CONNECT_SECONDS = 10
_FIRST_PAUSE = 0.5  # seconds; each later one is twice as long
_LONGEST_PAUSE = 30
_LONGEST_RETRY_AFTER = 600
_TOO_MANY_REQUESTS = 429
_ROWS_PER_PAGE = 200


class _Token(AuthBase):
    """Unlike a plain header, it is not replaced by a password from ~/.netrc."""

    def __init__(self, token: str) -> None:
        self._token = token.strip()
        if not (self._token.isascii() and self._token.isprintable()):
            raise ValueError("The token has characters that no token has. Copy it again.")

    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Token {self._token}"
        return request


class _Failure(Exception):
    """One try went wrong, and another might not."""

    def __init__(self, cause: str, may_have_acted: bool, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.may_have_acted = may_have_acted
        self.retry_after = retry_after


def site_address(typed: str) -> str:
    """Check an address, and give it in one form. An error never quotes it, since it may be a misplaced token."""
    parts = urlsplit(typed.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("The site's address must start with https:// or http://.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError("Give only the site's own address, such as https://poems.example.org.")
    folder = parts.path.rstrip("/").removesuffix("/api")
    return f"{parts.scheme}://{parts.netloc.lower()}{folder}"


class Connection:
    def __init__(self, address: str, token: str, retries: int, timeout: float, progress: bool) -> None:
        self.address = address
        self.shows_progress = progress
        self._retries = retries
        self._timeout = timeout
        self._session = requests.Session()
        self._session.auth = _Token(token)
        # Over plain HTTP, a proxy that the environment names could read the token.
        self._session.trust_env = address.startswith("https:")

    def get(self, path: str, **query: Any) -> Any:
        return _parsed(self.send("GET", path, query=query))

    def post(self, path: str, body: Row | None = None, repeatable: bool = False) -> Any:
        return self.request("POST", path, body, repeatable)

    def request(self, method: str, path: str, body: Row | None = None, repeatable: bool = False) -> Any:
        return _parsed(self.send(method, path, body=body, repeatable=repeatable))

    def json_lines(self, path: str, **query: Any) -> list[Row]:
        return [_parsed(line) for line in self.send("GET", path, query=query).splitlines()]

    def paged(self, path: str, key: str, **query: Any) -> Iterator[Row]:
        """Yield the rows of a list that the site gives a page at a time, under `key`."""
        for offset in count(step=_ROWS_PER_PAGE):
            page = self.get(path, **query, offset=offset, limit=_ROWS_PER_PAGE)
            yield from page[key]
            if offset + _ROWS_PER_PAGE >= page["total"]:
                return

    def send(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any] | None = None,
        body: Row | None = None,
        file: Path | bytes | None = None,
        repeatable: bool = False,
    ) -> bytes:
        """Return the whole of the reply. `repeatable` says that the site does the same whether asked once or twice."""
        repeatable = repeatable or method == "GET"
        tries = 0
        while True:
            try:
                return self._try(method, path, query, body, file)
            except _Failure as caught:
                failure = caught
            if failure.may_have_acted and not repeatable:
                raise OutcomeUnknown(f"{failure} The change may have been made, so look before you ask for it again.")
            if tries >= self._retries:
                raise Unavailable(str(failure))
            pause = max(failure.retry_after or 0, min(_FIRST_PAUSE * 2**tries, _LONGEST_PAUSE))
            if pause > _LONGEST_RETRY_AFTER:
                raise Unavailable(f"{failure} The site asks you to wait {pause / 60:.0f} minutes.")
            time.sleep(pause)
            tries += 1

    def _try(
        self, method: str, path: str, query: Mapping[str, Any] | None, body: Row | None, file: Path | bytes | None
    ) -> bytes:
        headers = {} if file is None else {"Content-Type": "application/octet-stream"}
        if body is not None:
            headers = {"Content-Type": "application/json"}
            file = as_json(body)
        with file.open("rb") if isinstance(file, Path) else nullcontext(file) as content:
            try:
                reply = self._session.request(
                    method,
                    f"{self.address}/api/{path.removeprefix('/').removeprefix('api/')}",
                    params=query,
                    data=content,
                    headers=headers,
                    timeout=(_CONNECT_SECONDS, self._timeout),
                    allow_redirects=False,
                )
            except requests.exceptions.SSLError as error:
                raise _Failure(f"No secure connection to {self.address}: {error}.", may_have_acted=True) from None
            except requests.RequestException as error:
                if _never_connected(error):
                    raise _Failure(f"Nothing answers at {self.address}.", may_have_acted=False) from None
                raise _Failure(f"The reply from {self.address} was lost or cut short.", may_have_acted=True) from None
        _check_status(reply)
        return reply.content


def as_json(value: object) -> bytes:
    return json.dumps(value, default=_plain, allow_nan=False).encode()


def _plain(value: Any) -> object:
    """The form that JSON takes of NumPy's numbers and arrays, pandas's series, and dates."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "isoformat"):
        return value.isoformat()
    raise TypeError(f"A value of the type {type(value).__name__} cannot be sent to the site.")


def _parsed(content: bytes) -> Any:
    try:
        return json.loads(content) if content else None
    except ValueError:
        raise ScansionError("The reply is not JSON. Check that the address is that of the site's home page.") from None


def _never_connected(error: requests.RequestException) -> bool:
    reason = getattr(error.args[0], "reason", None) if error.args else None
    return isinstance(reason, urllib3.exceptions.NewConnectionError | urllib3.exceptions.ConnectTimeoutError)


def _check_status(reply: requests.Response) -> None:
    status = reply.status_code
    if status < 300:
        return
    if status < 400:
        target = reply.headers.get("Location", "another address")
        raise Refused(f"The site redirects to {target}. If you trust that host, connect to it instead.", status)
    if status == _TOO_MANY_REQUESTS:
        raise _Failure(_sentence(reply), may_have_acted=False, retry_after=_retry_after(reply))
    # Even a 503 may come after a change was saved, as when the database is busy for a later step.
    if status >= 500:
        raise _Failure(_sentence(reply), may_have_acted=True, retry_after=_retry_after(reply))
    raise Refused(_sentence(reply), status)


def _sentence(reply: requests.Response) -> str:
    """The site's own, unless something in front of it has replied."""
    try:
        return str(reply.json()["detail"])
    except (ValueError, LookupError, TypeError):
        return f"The site replied {reply.status_code} {reply.reason}."


def _retry_after(reply: requests.Response) -> float | None:
    try:
        return urllib3.Retry().parse_retry_after(reply.headers.get("Retry-After", ""))
    except urllib3.exceptions.InvalidHeader:
        return None
