"""Calling a server that suggests. Whatever it replies is untrusted, and its key appears in no message."""

import json
import re
import time
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit, urlunsplit

import requests
import urllib3

from formats.web_calls import CallFailed, Reply, TooSlow, call, only_to_hosts_of, printable
from suggesters.base import SuggesterFailed

SECONDS_TO_ANSWER = 120
MAX_REPLY_BYTES = 8 * 2**20
_LONGEST_EXPLANATION = 300
_KEY = re.compile(r"[ -~]*")


@dataclass(frozen=True)
class Server:
    """A wrong address or key raises ValueError, with a message that repeats neither."""

    name: str
    url: str = field(repr=False)  # to which paths such as "predict" are added
    key: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        try:
            address = urlsplit(self.url)
            is_address = address.scheme in ("http", "https") and address.hostname and address.port != 0
        except ValueError:
            is_address = False
        if not is_address:
            raise ValueError("a server's address must be like http://localhost:9090")
        if "@" in address.netloc:
            raise ValueError("a server's address must hold no password; give it as the server's key")
        if not _KEY.fullmatch(self.key):
            raise ValueError("a server's key must be on one line, in ASCII")


class ServerRefused(SuggesterFailed):
    """The server answered with an HTTP error."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class ServerBusy(ServerRefused):
    """It answered 429 or 503, so the same request may be sent again later."""

    def __init__(self, message: str, status: int, seconds: float | None) -> None:
        super().__init__(message, status)
        self.seconds = seconds  # from Retry-After; None if the server did not say


class _Key(requests.auth.AuthBase):
    """Unlike a plain header, this is not replaced by a password from the account's .netrc file."""

    def __init__(self, key: str, basic_auth: bool) -> None:
        self.sent = b64encode(key.encode()).decode() if basic_auth else key
        self._scheme = "Basic" if basic_auth else "Bearer"
        secrets = {key, self.sent, key.partition(":")[2] if basic_auth else ""}
        self._secrets = sorted(filter(None, secrets), key=len, reverse=True)

    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self.sent:
            request.headers["Authorization"] = f"{self._scheme} {self.sent}"
        return request

    def hidden_in(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "(the key)")
        return text


def post_json(
    server: Server, path: str, body: Mapping[str, Any], *, seconds: float = SECONDS_TO_ANSWER, basic_auth: bool = False
) -> dict[str, Any]:
    """The key is sent as a bearer token, or with `basic_auth` as a user's name and password."""
    return _content(server, _call(server, path, json.dumps(body).encode(), seconds, basic_auth))


def get(server: Server, path: str, *, seconds: float = SECONDS_TO_ANSWER, basic_auth: bool = False) -> bytes:
    return _call(server, path, None, seconds, basic_auth)


def _call(server: Server, path: str, body: bytes | None, seconds: float, basic_auth: bool) -> bytes:
    address = urlsplit(server.url)
    url = urlunsplit(address._replace(path=f"{address.path.rstrip('/')}/{path.lstrip('/')}"))
    key = _Key(server.key, basic_auth)
    try:
        reply = call(
            url,
            body,
            purpose="suggesting labels for scanned books",
            deadline=time.monotonic() + seconds,
            most_bytes=MAX_REPLY_BYTES,
            check_redirect=only_to_hosts_of([server.url]),
            headers={} if body is None else {"Content-Type": "application/json"},
            auth=key,
        )
    except TooSlow:
        raise SuggesterFailed(f"{server.name} did not answer within {seconds:g} seconds.") from None
    except CallFailed as error:
        raise SuggesterFailed(f"{server.name} {key.hidden_in(str(error))}.") from None
    if not 200 <= reply.status < 300:
        raise _refusal(server, reply, key)
    return reply.body


def _content(server: Server, body: bytes) -> dict[str, Any]:
    content = _json_object(body)
    if content is None:
        raise SuggesterFailed(f"{server.name} did not reply with a JSON object. Check its address.")
    return content


def _json_object(body: bytes) -> dict[str, Any] | None:
    try:
        content = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return content if isinstance(content, dict) else None


def _refusal(server: Server, reply: Reply, key: _Key) -> ServerRefused:
    if reply.status in (401, 403):  # some servers quote a part of the key here
        cause = "refused the key" if server.key else "asks for a key"
        return ServerRefused(f"{server.name} {cause} (error {reply.status}).", reply.status)
    explanation = printable(key.hidden_in(_explanation(reply.body)), _LONGEST_EXPLANATION).rstrip(".")
    said = f": {explanation}" if explanation else ""
    if reply.status in (429, 503):
        return ServerBusy(f"{server.name} is busy (error {reply.status}){said}.", reply.status, _retry_after(reply))
    return ServerRefused(f"{server.name} answered with the error {reply.status}{said}.", reply.status)


def _explanation(body: bytes) -> str:
    """The message in an error of OpenAI's, Ollama's, FastAPI's or Label Studio's shape."""
    content = _json_object(body) or {}
    error = content.get("error")
    given = [error.get("message") if isinstance(error, dict) else error, content.get("message"), content.get("detail")]
    return next((each for each in given if isinstance(each, str)), "")


def _retry_after(reply: Reply) -> float | None:
    """The header holds a number of seconds, or a date."""
    try:
        return urllib3.Retry().parse_retry_after(reply.headers.get("Retry-After", ""))
    except (urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        return None
