"""A collection: adding books to it, and reading its pages and poems."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

import pandas as pd

from scansion_client import columns
from scansion_client.connection import Connection, Row
from scansion_client.errors import warn
from scansion_client.frames import frame
from scansion_client.jobs import Job, JobStatus, import_job
from scansion_client.lookup import as_list, book_id
from scansion_client.uploads import FilePath, files_at, upload


class Collection:
    """Get one from `Site.collection` or `Site.create_collection`."""

    def __init__(self, connection: Connection, info: Row) -> None:
        self.id: int = info["id"]
        self.name: str = info["name"]
        self._connection = connection
        self._path = f"collections/{self.id}"

    def __repr__(self) -> str:
        return f"<Collection {self.id}: {self.name!r}>"

    def add_books(self, *sources: FilePath | Iterable[FilePath], wait: bool = True, **options: Any) -> Job:
        """Import files, folders, ZIPs, Internet Archive items ("ia:IDENTIFIER") and the addresses of IIIF manifests.

        The `options` are `encoding`, `ocr_language` and `new_version`. Adding the same book again changes nothing.
        """
        paths = []
        body = dict(options)
        for source in (each for given in sources for each in as_list(given)):
            if field := _field_for(source):
                body.setdefault(field, []).append(source.removeprefix("ia:"))
            else:
                paths.append(source)
        if paths:
            body["upload"] = upload(self._connection, files_at(paths))
        started = self._connection.post(f"{self._path}/imports/", body)
        return import_job(self._connection, "Adding books", started, wait)

    def books(self) -> pd.DataFrame:
        """A row for each book. Other frames name a book by what is in the column `book`."""
        books = {each["book"]["id"]: each["book"] for each in self._connection.paged(f"{self._path}/books/", "books")}
        rows = (book | {"book": book["identifier"]} for book in books.values())
        return frame(rows, columns.BOOKS)[list(columns.BOOKS)]

    def pages(self) -> pd.DataFrame:
        """A row for each page, with its present text."""
        return frame(self._connection.json_lines(f"{self._path}/pages.jsonl"), columns.PAGES)

    def poems(self, *, wait: bool = True, **filters: Any) -> pd.DataFrame:
        """A row for each poem found. It first waits for the site to read any new books, unless `wait` is false.

        The `filters` are those of the API, such as `book`, `author`, `year_from` and `year_to`.
        """
        if "book" in filters:
            filters["book"] = book_id(self._connection, [self.id], filters["book"])
        if wait:
            Job(self._connection, "Finding poems", self._finding_status).wait()
        if unread := self._connection.get(f"{self._path}/poems/", limit=1)["unsearched"]:
            warn(f"Books that have not been searched for poems: {unread:,}.")
        return frame(self._connection.json_lines(f"{self._path}/export/poems.jsonl", **filters), columns.POEMS)

    def _finding_status(self) -> JobStatus:
        poems = self._connection.get(f"{self._path}/poems/", limit=1)
        if job := poems["job"]:
            return JobStatus("running", message=f"Books left: {poems['unsearched']:,}", no_worker=job["no_worker"])
        if poems["grouping"]:
            return JobStatus("running", progress=0.9, message="Looking for reprints")
        return JobStatus("done", progress=1)


def _field_for(source: FilePath) -> str | None:
    """The field of an import that takes this source, or None for a file or a folder."""
    if not isinstance(source, str):
        return None
    if source.startswith("ia:"):
        return "archive_items"
    if not source.lower().startswith(("http://", "https://")):
        return None
    address = urlsplit(source)
    is_an_item = address.hostname in ("archive.org", "www.archive.org") and address.path.startswith("/details/")
    return "archive_items" if is_an_item else "iiif_urls"
