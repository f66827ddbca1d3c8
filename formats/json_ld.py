"""What IIIF and Web Annotations share, as JSON-LD."""

from typing import Any


def listed(value: object) -> list[Any]:
    """JSON-LD lets one value stand for a list of one."""
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def is_web_address(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))
