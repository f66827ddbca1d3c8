"""A page's image, from its library."""

from contextlib import suppress

from PIL import Image

from corpus.iiif.fetching import ACCEPT_JSON, Fetcher, Missing, is_whole_json
from corpus.iiif.hosts import is_allowed
from formats.errors import FormatError
from formats.iiif.reading.image_requests import image_addresses
from formats.iiif.reading.values import Node, parse_json
from formats.images import load_picture
from formats.remote_images import RemoteImage

LONGEST_SIDE = 5000  # for zooming, and for Tesseract. It is enough for a newspaper's small print


def fetch_picture(image: RemoteImage, longest_side: int, fetcher: Fetcher) -> Image.Image:
    """Raises Missing if the library has no usable image at any of its addresses."""
    longest_side = min(longest_side, LONGEST_SIDE)
    addresses = [image.url]
    if image.service:
        addresses = image_addresses(image, _info(image, fetcher), longest_side)
        if image.url and image.url not in addresses and is_allowed(image.url):
            addresses.append(image.url)
    for address in addresses[:-1]:
        with suppress(Missing):
            return _picture(address, longest_side, fetcher)
    return _picture(addresses[-1], longest_side, fetcher)


def _info(image: RemoteImage, fetcher: Fetcher) -> Node:
    """Empty if the service has none, since it may still give the whole image."""
    try:
        reply = fetcher.get(f"{image.service}/info.json", ACCEPT_JSON, is_whole_json)
    except Missing:
        return {}
    try:
        return parse_json(reply.body)
    except FormatError:
        return {}


def _picture(address: str, longest_side: int, fetcher: Fetcher) -> Image.Image:
    content = fetcher.get(address, "image/jpeg, image/png, */*;q=0.1", _is_picture).body
    try:
        return load_picture(content, longest_side)
    except FormatError as error:  # an error page can arrive as HTTP 200
        raise Missing(error.cause) from error


def _is_picture(content: bytes) -> bool:
    try:
        load_picture(content, 64)
    except FormatError:
        return False
    return True
