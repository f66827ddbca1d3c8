"""Finding a project, a collection, a book, a member or a label by what the user calls it."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from scansion_client.connection import Connection, Row


def find(listed: list[Row], wanted: str | int, what: str, key: str = "name") -> Row:
    """A text is a name, in any case. A number is an id."""
    if not isinstance(wanted, str):
        for each in listed:
            if each["id"] == wanted:
                return each
        raise LookupError(f"You have no {what} with the id {wanted}.")
    exact = [each for each in listed if each[key] == wanted]
    found = exact or [each for each in listed if each[key].casefold() == wanted.casefold()]
    if len(found) > 1:
        raise LookupError(f"More than one {what} is called {wanted!r}. Give its id instead.")
    if not found:
        close = get_close_matches(wanted, [each[key] for each in listed], n=1)
        advice = f" Did you mean {close[0]!r}?" if close else ""
        raise LookupError(f"You have no {what} called {wanted!r}.{advice}")
    return found[0]


def book_id(connection: Connection, collection_ids: list[int], wanted: str | int) -> int:
    """A text is what frames have in their column `book`."""
    if not isinstance(wanted, str):
        return wanted
    routes = (f"collections/{collection}/books/" for collection in collection_ids)
    books = [each["book"] for route in routes for each in connection.paged(route, "books")]
    return int(find(books, wanted, "book", key="identifier")["id"])


def as_list(given: object) -> list[Any]:
    """One name stands for a list of one, rather than for its letters."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
