"""The hosts that `SCANSION_IIIF_HOSTS` lets this site fetch from."""

from collections.abc import Mapping

from django.conf import settings
from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

from formats.errors import FormatError
from formats.web_calls import printable

_USUAL_PORTS = {"http": 80, "https": 443}


class HostsRefused(FormatError):
    """`uses` says, by host, what would be fetched from it."""

    def __init__(self, uses: Mapping[str, str]) -> None:
        named = ", ".join(f"{host} ({use})" if use else host for host, use in uses.items())
        them = "it" if len(uses) == 1 else "them"
        super().__init__(
            f"this site may not fetch from {named}; to allow {them}, add {','.join(uses)} to SCANSION_IIIF_HOSTS"
        )
        self.uses = uses


def _host_and_port(url: str) -> tuple[str, int]:
    """Parsed as Requests does, so that the host that is checked is the one that is called."""
    try:
        parts = parse_url(url)
    except LocationParseError:
        parts = None
    if not parts or parts.scheme not in _USUAL_PORTS or not parts.host or "\\" in url or not url.isprintable():
        raise FormatError(f"“{printable(url, 100)}” is not a web address that starts with https:// or http://")
    if parts.auth:
        raise FormatError("an address may not hold a name or a password")
    return parts.host, _USUAL_PORTS[parts.scheme] if parts.port is None else parts.port


def host_of(url: str) -> str:
    """As it is written in the setting."""
    host, port = _host_and_port(url)
    return host if port in _USUAL_PORTS.values() else f"{host}:{port}"


def is_allowed(url: str) -> bool:
    """A host that is listed with no port is allowed on the two usual ports only."""
    host, port = _host_and_port(url)
    return host_of(url) in settings.IIIF_HOSTS or f"{host}:{port}" in settings.IIIF_HOSTS


def check_allowed(url: str, use: str = "") -> None:
    if not is_allowed(url):
        raise HostsRefused({host_of(url): use})
