"""Reading settings from the environment. A malformed one ends the command with a line that names it.

Addresses that may hold a password are never quoted.
"""

import os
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
