"""Reading settings from the environment. A malformed one ends the command with a line that names it.

Addresses that may hold a password are never quoted.
"""

import os
import re
from collections.abc import Collection
from typing import Any, NoReturn
from urllib.parse import urlsplit

import dj_database_url
from kombu.utils.url import parse_url


def _refuse(name: str, cause: str) -> NoReturn:
    raise SystemExit(f"{name}: {cause}")


def _is_address(url: str, schemes: Collection[str]) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in schemes and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def whole_number(name: str, default: int) -> int:
    typed = os.environ.get(name, "").strip() or str(default)
    if not typed.isdecimal() or not 1 <= int(typed) <= 10**6:
        _refuse(name, f"{typed!r} must be a whole number from 1 to 1000000")
    return int(typed)


def names(name: str, default: str = "") -> list[str]:
    return [each.strip() for each in os.environ.get(name, default).split(",") if each.strip()]


def web_address(name: str, default: str = "") -> str:
    url = (os.environ.get(name) or default).rstrip("/")
    if url and not _is_address(url, ("http", "https")):
        _refuse(name, f"{url!r} must start with http:// or https://, and name a host")
    return url


def web_addresses(name: str) -> list[str]:
    urls = names(name)
    if not all(_is_address(url, ("http", "https")) for url in urls):
        _refuse(name, "each address must start with http:// or https://, and name a host. Put commas between them")
    return urls


def hosts(name: str) -> list[str]:
    found = [host.lower() for host in names(name)]
    for number, host in enumerate(found, 1):
        if not re.fullmatch(r"([a-z0-9_][a-z0-9._-]*|\[[0-9a-f:.]+\])(:[1-9][0-9]{0,4})?", host):
            _refuse(
                name, f"entry {number} must be HOST or HOST:PORT, with no https:// or path. Put commas between them"
            )
    return found


def servers(name: str, key_prefix: str, protocols: Collection[str]) -> dict[str, dict[str, str]]:
    """Each is written NAME PROTOCOL ADDRESS. Its key is in the variable that has that prefix and its name."""
    found: dict[str, dict[str, str]] = {}
    key_variables = set()
    for number, entry in enumerate(names(name), 1):
        if len(entry.split()) != 3:
            _refuse(name, f"server {number} must be NAME PROTOCOL ADDRESS. Put commas between servers")
        server, protocol, url = entry.split()
        key_variable = key_prefix + server.upper().replace("-", "_")
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}", server) or key_variable in key_variables:
            _refuse(name, f"server {number} needs a name of its own, of up to 40 letters, digits and hyphens")
        if protocol.lower() not in protocols:
            _refuse(name, f"the protocol of {server} must be {' or '.join(protocols)}")
        if not _is_address(url, ("http", "https")):
            _refuse(name, f"the address of {server} must start with http:// or https://, and name a host")
        if "@" in urlsplit(url).netloc:
            _refuse(name, f"the address of {server} must hold no password. Put USER:PASSWORD in {key_variable}")
        key = os.environ.get(key_variable, "").strip()
        if not (key.isascii() and key.isprintable()):
            _refuse(key_variable, "it must be on one line, in ASCII")
        key_variables.add(key_variable)
        found[server] = {"protocol": protocol.lower(), "url": url, "key": key}
    return found


def redis_url(name: str) -> str:
    url = os.environ.get(name, "")
    if not url or url.startswith("redis+socket://"):
        return url
    try:
        parts = parse_url(url)
        is_sound = parts["transport"] in ("redis", "rediss") and (parts["virtual_host"] or "0").isdecimal()
    except (ValueError, KeyError):
        is_sound = False
    if not is_sound:
        _refuse(name, "it must be like redis://HOST:6379/0, or rediss://HOST:6379/0 for TLS")
    return url


def database(name: str) -> dict[str, Any] | None:
    url = os.environ.get(name)
    if not url:
        return None
    try:
        parsed = dict(dj_database_url.parse(url))
    except ValueError:
        parsed = {}
    if not str(parsed.get("ENGINE")).endswith(("postgresql", "sqlite3")):
        _refuse(name, "it must be like postgres://USER:PASSWORD@HOST/NAME, with any @, / or # in the password escaped")
    return parsed


def bucket(name: str) -> tuple[str, str] | None:
    """The S3 bucket's name, and the prefix within it."""
    url = os.environ.get(name)
    if not url:
        return None
    if not _is_address(url, ("s3",)):
        _refuse(name, f"{url!r} must be s3://BUCKET or s3://BUCKET/PREFIX")
    web_address("AWS_ENDPOINT_URL")  # boto3 reads it, but would find a fault only at the first file
    parts = urlsplit(url)
    return parts.netloc, parts.path.strip("/")
