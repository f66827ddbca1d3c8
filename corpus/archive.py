"""The Internet Archive: an item's OCR and metadata at import, and its page images when first looked at."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path
from urllib.parse import quote, urlsplit

import requests
from django.conf import settings
from requests.adapters import BaseAdapter, HTTPAdapter, Retry

from formats.errors import Busy, FormatError
from formats.limits import MAX_TEXT_BYTES
from formats.metadata import Metadata, from_fields

NAME = "the Internet Archive"
PREFIX = "ia:"
_IDENTIFIER = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")
_DETAILS_PAGE = re.compile(r"https?://(?:www\.)?archive\.org/details/([^/?#]+).*")
_MAX_IMAGE_BYTES = 50 * 2**20
_BUSY = (429, 500, 502, 503, 504)


@dataclass(frozen=True)
class Item:
    identifier: str
    ocr_file: str
    metadata: Metadata
    number_files: list[str]  # those that may state its printed page numbers


def identifier_in(text: str) -> str:
    """Take the identifier from `ia:ID`, the bare ID, or the address of the item's page."""
    text = text.strip().removeprefix(PREFIX).strip()
    address = _DETAILS_PAGE.fullmatch(text)
    identifier = address[1] if address else text
    if not _IDENTIFIER.fullmatch(identifier):
        raise FormatError("it is no Internet Archive identifier: those have letters, digits, '.', '-' and '_'")
    return identifier


class _Session(requests.Session):
    def get_adapter(self, url: str) -> BaseAdapter:
        """Refuse any host but the Archive's own. Requests calls this for each redirect too."""
        wanted = urlsplit(url)
        allowed = urlsplit(settings.ARCHIVE_URL)
        if not f".{wanted.hostname}".endswith(f".{allowed.hostname}") or "\\" in wanted.netloc:
            raise FormatError(
                f"the Internet Archive redirected to {wanted.netloc}, which this site does not fetch from"
            )
        return super().get_adapter(url)


@contextmanager
def _get(path: str, patient: bool) -> Iterator[requests.Response]:
    """With `patient`, retry while the Archive is busy. A job can wait; a person's request for an image cannot."""
    retry = Retry(
        total=4 if patient else 0, connect=1, status_forcelist=_BUSY, backoff_factor=0.5, raise_on_status=False
    )
    try:
        with _Session() as session:
            for scheme in ("http://", "https://"):  # downloads are redirected to other hosts
                session.mount(scheme, HTTPAdapter(max_retries=retry))
            session.headers["User-Agent"] = f"Scansion/{version('scansion')} (labelling scanned books for research)"
            with session.get(f"{settings.ARCHIVE_URL}/{quote(path)}", timeout=(5, 30), stream=True) as response:
                if response.status_code == 429:
                    raise Busy(NAME, retry.get_retry_after(response.raw) or 30)
                if response.status_code != 200:
                    raise FormatError(f"the Internet Archive answered {response.status_code} {response.reason}")
                yield response
    except requests.JSONDecodeError:
        raise FormatError("the Internet Archive's answer was not the item's metadata") from None
    except requests.RequestException as error:
        raise FormatError(f"the Internet Archive could not be reached ({type(error).__name__})") from error


def _chunks(response: requests.Response, limit: int) -> Iterator[bytes]:
    for chunk in response.iter_content(2**16):
        limit -= len(chunk)
        if limit < 0:
            raise FormatError("the Internet Archive's file is larger than the limit")
        yield chunk


def look_up(identifier: str) -> Item:
    with _get(f"metadata/{identifier}", patient=True) as response:
        record = response.json()
    # Errors and unknown items arrive as HTTP 200.
    if isinstance(record, dict) and record.get("error"):
        raise FormatError(f"the Internet Archive says: {record['error']}")
    if not isinstance(record, dict) or not record.get("files"):
        raise FormatError("the Internet Archive has no such item, or has withdrawn it")
    ocr_files = [file["name"] for file in record["files"] if file.get("name", "").endswith("_djvu.xml")]
    if not ocr_files:
        raise FormatError("the item has no OCR (no _djvu.xml file)")
    if len(ocr_files) > 1:
        raise FormatError(f"the item holds {len(ocr_files)} books; download them and import the files")
    names = {file.get("name") for file in record["files"]}
    prefix = ocr_files[0].removesuffix("_djvu.xml")
    wanted = (f"{prefix}_scandata.xml", "scandata.xml", f"{prefix}_page_numbers.json")
    number_files = [name for name in wanted if name in names]
    return Item(identifier, ocr_files[0], from_fields(record.get("metadata") or {}), number_files)


def download(item: Item, name: str, target: Path) -> None:
    """The download stops early if `target` is deleted, which happens when its import is cancelled."""
    with _get(f"download/{item.identifier}/{name}", patient=True) as response, target.open("wb") as file:
        file.writelines(takewhile(lambda _: target.exists(), _chunks(response, MAX_TEXT_BYTES)))


def fetch_page_image(identifier: str, index: int) -> bytes:
    """The Archive counts images by their place in the OCR, not by leaf."""
    with _get(f"download/{identifier}/page/n{index}.jpg", patient=False) as response:
        return b"".join(_chunks(response, _MAX_IMAGE_BYTES))
