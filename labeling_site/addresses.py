"""The address that `serve` gives people, where no public one is set."""

_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "*": "127.0.0.1", "": "127.0.0.1", "::": "::1"}


def host_in_links(listening_on: str) -> str:
    """A server that listens on every interface, as in a container, is reached at a loopback name."""
    host = listening_on.strip("[]")
    host = _EVERY_INTERFACE.get(host, host)
    return f"[{host}]" if ":" in host else host
