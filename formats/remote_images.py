"""A page's image that stays on a library's server."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RemoteImage:
    """It is stored with its page as JSON, so the names of its fields are stored data."""

    url: str  # of the whole image. It may be empty if there is a service
    service: str = ""  # the base address of its IIIF image service, if it has one
    version: int = 0  # of that service's Image API: 1, 2 or 3
    level: int = 0  # of its compliance: 0, 1 or 2
