"""Looking names up in outside lists, by the W3C Reconciliation Service API, version 0.2.

Only the hosts of the services that the site's settings name are called. Whatever they reply is untrusted.
"""

import hashlib
import json
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

import requests
import urllib3
from django.conf import settings
from django.core.cache import cache

from annotations.authorities.descriptions import LONGEST_ENTITY_NAME, LONGEST_OUTSIDE_ID

SECONDS_TO_ANSWER = 8
MAX_REPLY_BYTES = 2**20
_MOST_CANDIDATES = 10
_MOST_TYPES = 30
_MOST_REDIRECTS = 3
_LONGEST_DESCRIPTION = 500
_MANIFEST_SECONDS = 3600
_WEB_ADDRESS = re.compile(r"https?://[^\s\\]+", re.IGNORECASE)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

# The server has eight threads. Only so many of them may wait for outside services, so that labelling never does.
_waiting_requests = threading.BoundedSemaphore(3)
_callers = ThreadPoolExecutor(max_workers=12, thread_name_prefix="reconciliation")


class ServiceError(Exception):
    """Its message goes on from the service's name."""


@dataclass
class OutsideType:
    id: str
    name: str


@dataclass
class OutsideCandidate:
    outside_id: str  # the URI to store among an entity's outside ids
    name: str
    description: str
    types: list[str]
    url: str  # of its page at the service; empty if there is none


@dataclass
class OutsideResult:
    service: int  # its place in the site's setting, from 0
    name: str
    types: list[OutsideType] = field(default_factory=list)  # that the service offers to search by
    candidates: list[OutsideCandidate] = field(default_factory=list)  # best first
    error: str = ""


@dataclass
class _Manifest:
    name: str
    identifier_space: str
    view_template: str
    types: list[OutsideType]


def look_up(words: str, service: int | None = None, type_id: str = "") -> list[OutsideResult]:
    """Ask one service, or all at once. With no words, the services only describe themselves."""
    urls = {number: url for number, url in enumerate(settings.RECONCILIATION_SERVICES) if service in (None, number)}
    if not urls:
        return []
    if not _waiting_requests.acquire(blocking=False):
        return [_failure(number, url, "is busy with other look-ups. Try again shortly") for number, url in urls.items()]
    try:
        deadline = time.monotonic() + SECONDS_TO_ANSWER
        calls = {number: _callers.submit(_ask, number, url, words, type_id, deadline) for number, url in urls.items()}
        wait(calls.values(), SECONDS_TO_ANSWER)
    finally:
        _waiting_requests.release()
    return [
        call.result() if call.done() else _failure(number, urls[number], _too_slow()) for number, call in calls.items()
    ]


def _too_slow() -> str:
    return f"did not answer within {SECONDS_TO_ANSWER} seconds"


def _failure(number: int, url: str, cause: str) -> OutsideResult:
    manifest = cache.get(_cache_key(url)) or _read_manifest(url, {})
    return OutsideResult(number, manifest.name, manifest.types, error=f"{manifest.name} {cause}.")


def _cache_key(*parts: str) -> str:
    return "reconciliation/" + hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _ask(number: int, url: str, words: str, type_id: str, deadline: float) -> OutsideResult:
    try:
        manifest = cache.get(_cache_key(url))
        if manifest is None:
            manifest = _read_manifest(url, _call(url, None, deadline))
            cache.set(_cache_key(url), manifest, _MANIFEST_SECONDS)
        candidates = _candidates(url, manifest, words, type_id, deadline) if words else []
    except ServiceError as error:
        return _failure(number, url, str(error))
    return OutsideResult(number, manifest.name, manifest.types, candidates)


def _read_manifest(url: str, reply: dict[str, Any]) -> _Manifest:
    view = reply.get("view")
    return _Manifest(
        name=_text(reply.get("name"), 80) or str(urlsplit(url).hostname),
        identifier_space=_text(reply.get("identifierSpace"), LONGEST_OUTSIDE_ID),
        view_template=_text(view.get("url"), LONGEST_OUTSIDE_ID) if isinstance(view, dict) else "",
        types=_types(reply.get("defaultTypes")),
    )


def _candidates(url: str, manifest: _Manifest, words: str, type_id: str, deadline: float) -> list[OutsideCandidate]:
    """Results are not cached, since a quick reply would tell one annotator what another has looked up."""
    query = {"query": words, "limit": _MOST_CANDIDATES} | ({"type": type_id} if type_id else {})
    answer = _call(url, {"queries": json.dumps({"q0": query})}, deadline).get("q0")
    found = answer.get("result") if isinstance(answer, dict) else None
    if not isinstance(found, list):
        raise ServiceError("did not reply as a reconciliation service does")
    candidates = (_candidate(manifest, each) for each in found[:_MOST_CANDIDATES] if isinstance(each, dict))
    return [each for each in candidates if each]


def _candidate(manifest: _Manifest, found: dict[str, Any]) -> OutsideCandidate | None:
    identifier = _text(found.get("id"), LONGEST_OUTSIDE_ID + 1)
    name = _text(found.get("name"), LONGEST_ENTITY_NAME)
    if _WEB_ADDRESS.fullmatch(identifier) and manifest.view_template in ("", "{{id}}"):
        url = identifier
    else:
        url = manifest.view_template.replace("{{id}}", quote(identifier, safe=""))
    if not _WEB_ADDRESS.fullmatch(url):
        url = ""
    outside_id = _outside_id(manifest.identifier_space, identifier, url)
    if not (identifier and name) or len(outside_id) > LONGEST_OUTSIDE_ID:
        return None
    types = [each.name for each in _types(found.get("type"))]
    return OutsideCandidate(outside_id, name, _text(found.get("description"), _LONGEST_DESCRIPTION), types, url)


def _outside_id(space: str, identifier: str, url: str) -> str:
    """The identifier space should be a prefix of URIs, but some services give the address of a page about them."""
    if _WEB_ADDRESS.fullmatch(identifier):
        return identifier
    if space.endswith(("/", "#", ":", "=")):
        return space + identifier
    return url or f"{space}/{identifier}".lstrip("/")


def _types(listed: object) -> list[OutsideType]:
    """A type is an object. Older services give only its id."""
    types = []
    for each in listed[:_MOST_TYPES] if isinstance(listed, list) else ():
        fields = each if isinstance(each, dict) else {"id": each}
        if identifier := _text(fields.get("id"), LONGEST_OUTSIDE_ID):
            types.append(OutsideType(identifier, _text(fields.get("name"), 80) or identifier))
    return types


def _text(value: object, longest: int) -> str:
    text = str(value) if isinstance(value, str | int) else ""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())[:longest]


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Requests would read all of a redirect's body, and turn a POST into a GET. So `_fetch` follows them."""


def _call(url: str, form: dict[str, str] | None, deadline: float) -> dict[str, Any]:
    try:
        reply = json.loads(_fetch(url, form, deadline))
    except (requests.Timeout, urllib3.exceptions.TimeoutError):
        raise ServiceError(_too_slow()) from None
    except (requests.RequestException, urllib3.exceptions.HTTPError):
        raise ServiceError("could not be reached") from None
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        raise ServiceError("did not reply as a reconciliation service does")
    return reply


def _fetch(url: str, form: dict[str, str] | None, deadline: float) -> bytes:
    with _Session() as session:
        session.headers["User-Agent"] = f"Scansion/{version('scansion')} (linking names in scanned books)"
        session.headers["Accept"] = "application/json"
        for _ in range(_MOST_REDIRECTS + 1):
            method = "POST" if form else "GET"
            with session.request(method, url, data=form, timeout=_seconds_left(deadline), stream=True) as response:
                if not response.is_redirect:
                    return _body(response, deadline)
                url = urljoin(url, response.headers["Location"])
                if response.status_code == 303:
                    form = None
            if not _is_named_host(url):
                raise ServiceError(f"redirected to {_text(urlsplit(url).netloc, 80)}, which this site does not call")
    raise ServiceError("redirected too often")


def _is_named_host(url: str) -> bool:
    """The port must be the same too, but a service may move from HTTP to HTTPS."""
    wanted = urlsplit(url)
    named = map(urlsplit, settings.RECONCILIATION_SERVICES)
    return any(
        wanted.netloc.lower() == each.netloc.lower() and wanted.scheme in (each.scheme, "https") for each in named
    )


def _seconds_left(deadline: float) -> float:
    left = deadline - time.monotonic()
    if left <= 0:
        raise ServiceError(_too_slow())
    return left


def _body(response: requests.Response, deadline: float) -> bytes:
    if response.status_code != 200:
        raise ServiceError(f"answered with the error {response.status_code}")
    body = b""
    while chunk := response.raw.read1(2**16, decode_content=True):
        _seconds_left(deadline)
        body += chunk
        if len(body) > MAX_REPLY_BYTES:
            raise ServiceError(f"sent more than the limit of {MAX_REPLY_BYTES // 2**20} MB")
    return body
