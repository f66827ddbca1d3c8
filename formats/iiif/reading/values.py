"""The values in IIIF's JSON, which versions 2 and 3 spell differently, and libraries in more ways still."""

import json
import re
from collections import defaultdict
from typing import Any
from urllib.parse import urljoin

from bs4 import BeautifulSoup

from formats.errors import FormatError
from formats.json_ld import is_web_address, listed
from formats.web_calls import printable

Node = dict[str, Any]

_LONGEST_TEXT = 5000
_LONGEST_MARKUP = 500_000  # a logo may be written out in it
_LONGEST_SIDE = 10**8
# Not any angle bracket, since catalogues write "Verein <Berlin>".
_MARKUP = re.compile(r"</[a-z]\w*\s*>|<(?:br|hr|img|p|a)(?:\s[^<>]*)?/?>|&#?\w+;", re.IGNORECASE)
_BLOCKS = ["br", "hr", "p", "div", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6"]


def parse_json(content: bytes) -> Node:
    try:
        document = json.loads(content)
    except UnicodeDecodeError:
        raise FormatError("it is not JSON in UTF-8, as IIIF must be") from None
    except RecursionError:
        raise FormatError("its JSON is nested too deeply") from None
    except ValueError as error:
        if content.lstrip().startswith(b"<"):
            raise FormatError(
                "it is a web page or XML, not IIIF; a library's page usually has the right address behind a IIIF logo"
            ) from None
        raise FormatError(f"its JSON is damaged or cut short ({error})") from None
    if not isinstance(document, dict):
        raise FormatError("it is JSON, but not IIIF")
    return document


def nodes(value: object) -> list[Node]:
    """One resource or several. A bare address stands for a resource with that id."""
    return [{"id": each} if isinstance(each, str) else each for each in listed(value) if isinstance(each, str | dict)]


def type_of(node: Node) -> str:
    """In lower case and without its prefix, so that `sc:Manifest` and `Manifest` are both `manifest`."""
    types = listed(node.get("type") or node.get("@type"))
    return str(types[0]).rpartition(":")[2].lower() if types else ""


def id_of(node: Node) -> str:
    return printable(node.get("id") or node.get("@id"), _LONGEST_TEXT)


def address_of(node: Node, base: str) -> str:
    """The node's id as a web address, or "" if it is none. `base` is the address of the document that holds it."""
    if not id_of(node):
        return ""
    try:
        address = urljoin(base, id_of(node))
    except ValueError:
        return ""
    return address if is_web_address(address) else ""


def pixels(value: object) -> int:
    """A width or a height, or 0 if none is stated. Some libraries put it in quotes."""
    try:
        number = float(value) if isinstance(value, str | int | float) else 0
    except (ValueError, OverflowError):
        return 0
    return round(number) if 1 <= number <= _LONGEST_SIDE else 0


def size_of(node: Node) -> tuple[int, int] | None:
    size = pixels(node.get("width")), pixels(node.get("height"))
    return size if all(size) else None


def without_markup(text: str) -> str:
    """The words of a value that may be HTML. Its blocks become lines."""
    if "<" not in text and "&" not in text:
        return text
    soup = BeautifulSoup(f"<div>{text}</div>", "lxml")
    for hidden in soup.find_all(["script", "style"]):
        hidden.decompose()
    for link in soup.find_all("a", href=True):
        if not link.get_text().strip():  # a licence is often a link round its logo
            link.append(f" {link['href']} ")
    for block in soup.find_all(_BLOCKS):
        block.insert_before("\n")
        block.insert_after("\n")
    return soup.get_text()


def _plain(value: object) -> str:
    text = printable(value, _LONGEST_MARKUP)
    return printable(without_markup(text) if _MARKUP.search(text) else text, _LONGEST_TEXT)


def texts_by_language(value: object) -> dict[str, list[str]]:
    """From a language map, from values tagged with `@language`, or from plain strings, whose language is `none`."""
    found: dict[str, list[str]] = defaultdict(list)
    for each in listed(value):
        if not isinstance(each, dict):
            by_language = {"none": each}
        elif "@value" in each:
            by_language = {str(each.get("@language") or "none"): each["@value"]}
        else:
            by_language = each
        for language, texts in by_language.items():
            for text in filter(None, map(_plain, listed(texts))):
                found[language.lstrip("@").lower().partition("-")[0]].append(text)
    return found


def all_texts(value: object) -> list[str]:
    return [text for texts in texts_by_language(value).values() for text in texts]


def text_of(value: object, between: str = "; ") -> str:
    """As plain text, in one language: English, or else no particular one, or else the first."""
    found = texts_by_language(value)
    texts: list[str] = found.get("en") or found.get("none") or next(iter(found.values()), [])
    return between.join(dict.fromkeys(texts))
