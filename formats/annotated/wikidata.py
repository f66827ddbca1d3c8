"""Wikidata's ids, in the ways that files spell them."""

import re

_ITEM = re.compile(r"(?i:https?://(?:www\.)?wikidata\.org/(?:entity|wiki)/|wikidata:|wd:)?(Q[1-9][0-9]*)")


def wikidata_id(link: str) -> str:
    """Such as Q42. It is empty if the link is not Wikidata's."""
    found = _ITEM.fullmatch(link)
    return found[1] if found else ""


def wikidata_uri(item: str) -> str:
    return f"http://www.wikidata.org/entity/{item}"
