"""The servers that the site's settings name. Nothing else is ever called, and only their names are stored or shown."""

from base64 import b64encode
from urllib.parse import unquote, urlsplit

from django.conf import settings

from suggesters.base import SuggesterFailed
from suggesters.servers import Server

ML_BACKEND = "ml-backend"
CHAT = "chat"
_HIDDEN = "[hidden]"
_SHORTEST_SECRET = 6  # a shorter part of a key or an address, such as a version, would hide ordinary words


def server_names(protocol: str) -> list[str]:
    return [name for name, server in settings.SUGGESTER_SERVERS.items() if server["protocol"] == protocol]


def server_named(name: str, protocol: str) -> Server:
    if name not in server_names(protocol):
        raise SuggesterFailed(f"This site's settings no longer name {name}.")
    server = settings.SUGGESTER_SERVERS[name]
    return Server(name, server["url"], server["key"])


def without_secrets(message: str) -> str:
    """A library's error may quote an address, and a server's error may quote the key that it was sent."""
    secrets = {secret for server in settings.SUGGESTER_SERVERS.values() for secret in _secrets_of(server) if secret}
    for secret in sorted(secrets, key=len, reverse=True):
        message = message.replace(secret, _HIDDEN)
    return message


def _secrets_of(server: dict[str, str]) -> list[str]:
    key = server["key"]
    query = urlsplit(server["url"]).query
    values = [pair.partition("=")[2] for pair in query.split("&")]
    parts = [each for each in (key.partition(":")[2], *values, *map(unquote, values)) if len(each) >= _SHORTEST_SECRET]
    return [key, b64encode(key.encode()).decode(), query, *parts]
