"""The addresses at which an image service gives its image in about the size that is wanted."""

import math

from formats.iiif.reading.paintings import api_of
from formats.iiif.reading.values import Node, nodes, pixels, size_of
from formats.json_ld import listed
from formats.remote_images import RemoteImage


def image_addresses(image: RemoteImage, info: Node, longest_side: int) -> list[str]:
    """The best comes first. `info` is the service's `info.json`, which outranks what the manifest says of it."""
    version, level = api_of(info)
    if not version:
        version, level = image.version, image.level
    whole = "max" if version == 3 else "full"
    quality = "native" if version == 1 else "default"
    sizes = _sizes(info, version, level, longest_side, whole)
    return [f"{image.service}/full/{size}/0/{quality}.jpg" for size in dict.fromkeys(sizes)]


def _sizes(info: Node, version: int, level: int, longest_side: int, whole: str) -> list[str]:
    size = size_of(info)
    if not size:
        return [whole]
    # Version 2 has its limits and features in the profile.
    details = [info, *(each for each in listed(info.get("profile")) if isinstance(each, dict))]
    features = [each for part in details for key in ("supports", "extraFeatures") for each in listed(part.get(key))]
    scale = min(1, longest_side / max(size), *(_largest_scale(part, size) for part in details))
    width = max(1, math.floor(size[0] * scale + 1e-9))

    offered = sorted(filter(None, map(size_of, nodes(info.get("sizes")))))
    large_enough = [each for each in offered if each[0] >= width]
    sizes = [f"{width},"] if scale < 1 and (level or "sizeByW" in features) else []
    if large_enough:
        sizes += _spellings(large_enough[0], version)
    sizes.append(whole)
    if offered:
        sizes += _spellings(offered[-1], version)
    return sizes


def _largest_scale(limits: Node, size: tuple[int, int]) -> float:
    width, height = size
    most_width = pixels(limits.get("maxWidth"))
    most_height = pixels(limits.get("maxHeight")) or most_width
    most_area = pixels(limits.get("maxArea"))
    scales = [most_width / width, most_height / height, math.sqrt(most_area / (width * height))]
    return min(filter(None, scales), default=1)


def _spellings(size: tuple[int, int], version: int) -> list[str]:
    """A server of static files has only one of them, usually the one that its version calls canonical."""
    spellings = [f"{size[0]},{size[1]}", f"{size[0]},"]
    return spellings if version == 3 else spellings[::-1]
