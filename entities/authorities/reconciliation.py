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
from typing import Any
from urllib.parse import quote, urlsplit

from django.conf import settings
from django.core.cache import cache

from annotations.authorities.descriptions import LONGEST_ENTITY_NAME, LONGEST_OUTSIDE_ID
from formats.web_calls import CallFailed, TooSlow, call, only_to_hosts_of, printable

SECONDS_TO_ANSWER = 8
MAX_REPLY_BYTES = 2**20
_MOST_CANDIDATES = 10
_MOST_TYPES = 30
_LONGEST_DESCRIPTION = 500
_MANIFEST_SECONDS = 3600
_WEB_ADDRESS = re.compile(r"https?://[^\s\\]+", re.IGNORECASE)

# The server has eight threads. Only so many of them may wait for outside services, so that labelling never does.
_waiting_requests = threading.BoundedSemaphore(3)
_callers = ThreadPoolExecutor(max_workers=12, thread_name_prefix="reconciliation")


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
        each.result() if each.done() else _failure(number, urls[number], _too_slow()) for number, each in calls.items()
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
    except TooSlow:
        return _failure(number, url, _too_slow())
    except CallFailed as error:
        return _failure(number, url, str(error))
    return OutsideResult(number, manifest.name, manifest.types, candidates)


def _read_manifest(url: str, reply: dict[str, Any]) -> _Manifest:
    view = reply.get("view")
    return _Manifest(
        name=printable(reply.get("name"), 80) or str(urlsplit(url).hostname),
        identifier_space=printable(reply.get("identifierSpace"), LONGEST_OUTSIDE_ID),
        view_template=printable(view.get("url"), LONGEST_OUTSIDE_ID) if isinstance(view, dict) else "",
        types=_types(reply.get("defaultTypes")),
    )


def _candidates(url: str, manifest: _Manifest, words: str, type_id: str, deadline: float) -> list[OutsideCandidate]:
    """Results are not cached, since a quick reply would tell one annotator what another has looked up."""
    query = {"query": words, "limit": _MOST_CANDIDATES} | ({"type": type_id} if type_id else {})
    answer = _call(url, {"queries": json.dumps({"q0": query})}, deadline).get("q0")
    found = answer.get("result") if isinstance(answer, dict) else None
    if not isinstance(found, list):
        raise CallFailed("did not reply as a reconciliation service does")
    candidates = (_candidate(manifest, each) for each in found[:_MOST_CANDIDATES] if isinstance(each, dict))
    return [each for each in candidates if each]


def _candidate(manifest: _Manifest, found: dict[str, Any]) -> OutsideCandidate | None:
    identifier = printable(found.get("id"), LONGEST_OUTSIDE_ID + 1)
    name = printable(found.get("name"), LONGEST_ENTITY_NAME)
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
    return OutsideCandidate(outside_id, name, printable(found.get("description"), _LONGEST_DESCRIPTION), types, url)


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
        if identifier := printable(fields.get("id"), LONGEST_OUTSIDE_ID):
            types.append(OutsideType(identifier, printable(fields.get("name"), 80) or identifier))
    return types


def _call(url: str, form: dict[str, str] | None, deadline: float) -> dict[str, Any]:
    reply = call(
        url,
        form,
        purpose="linking names in scanned books",
        deadline=deadline,
        most_bytes=MAX_REPLY_BYTES,
        check_redirect=only_to_hosts_of(settings.RECONCILIATION_SERVICES),
    )
    if reply.status != 200:
        raise CallFailed(f"answered with the error {reply.status}")
    try:
        content = json.loads(reply.body)
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict):
        raise CallFailed("did not reply as a reconciliation service does")
    return content
